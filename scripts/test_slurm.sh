#!/usr/bin/env bash
# Runs a suite on a private one-node Slurm, kills a task, and checks that a second run finishes the table.
# Needs Debian's slurmctld, slurmd, slurm-client and munge, and root.
set -euo pipefail
sentizoo=$PWD/bin/sentizoo
dir=$(mktemp -d)
chmod 755 "$dir"
cd "$dir"
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$dir"' EXIT

mungekey --create --keyfile="$dir/munge.key"
munged --foreground --force --key-file="$dir/munge.key" --socket="$dir/munge.socket" --pid-file="$dir/munge.pid" --seed-file="$dir/munge.seed" 2>munge.log &

read -r controller node < <(python3 -c 'import socket; print(*(s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in "ab"]))')
export SLURM_CONF=$dir/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$controller
SlurmdPort=$node
SlurmUser=root
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
NodeName=node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
CONF
mkdir state spool
until [ -S munge.socket ]; do sleep 0.1; done
slurmctld -D 2>slurmctld.log &
slurmd -D -N node 2>slurmd.log &

await() { # waits a minute at most for a command to print something
	for _ in $(seq 600); do
		found=$("$@" 2>/dev/null || true)
		[ -z "$found" ] || return 0
		sleep 0.1
	done
	tail ./*.log
	return 1
}
await sinfo --noheader --states=idle --format=%n

cat >suite.yaml <<SUITE
toy: true
seeds: 2
tasks: {protocol: pairs, only: ["books:kitchen"]}
methods:
  - {name: slow, config: textcnn, sweep: [{path: stages.fit.epochs, values: [400]}], set: [stages.fit.select=last]}
  - {name: tfidf}
SUITE
bench=("$sentizoo" bench suite.yaml --out "it's 100%" --executor slurm)
"${bench[@]}" >first.txt 2>&1 &
run=$!
await squeue --noheader --array --states=running --format=%i --sort=i
scancel --signal=KILL --full "$(head -1 <<<"$found")"
wait $run && { echo "a killed task must fail the run"; exit 1; }
cat first.txt
grep -q '^Failed: slow .* was killed' first.txt
grep -Eq '^tfidf +[0-9.]+ ± ' first.txt

"${bench[@]}" 2>&1 | tee second.txt
grep -q '1 cells to run, and 3 already done' second.txt
grep -Eq '^slow \(epochs=400\) +[0-9.]+ ± ' second.txt
echo "ok: the killed task was reported, and run again"
