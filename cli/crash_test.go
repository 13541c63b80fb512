//go:build unix

package cli_test

import (
	"bufio"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/zoo"
)

// shell runs a line in a folder, with its own cache.
func shell(t *testing.T, dir, line string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SENTIZOO_CACHE=cache", "REVIEWS="+check.Must(filepath.Abs("../examples/reviews.csv")))
	return cmd
}

// killAtRandom runs a line again and again, kills it somewhere in the time that it takes, and calls after.
func killAtRandom(t *testing.T, dir, line string, takes time.Duration, after func()) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		cmd := shell(t, dir, "exec "+line)
		check.OK(t, cmd.Start())
		time.Sleep(time.Duration(r.Float64() * float64(takes)))
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended by itself
		after()
	}
}

func timed(t *testing.T, cmd *exec.Cmd) (time.Duration, string) {
	start := time.Now()
	printed, err := cmd.Output()
	check.OK(t, err)
	return time.Since(start), string(printed)
}

func TestKillingTrainOrFillingTheDiskDamagesNoModel(t *testing.T) {
	const train = `sentizoo train ngrams --data "$REVIEWS" --backend go --set model.bag.buckets=500000 --out model --overwrite`
	dir := t.TempDir()
	takes, _ := timed(t, shell(t, dir, train))
	weights := func() string {
		check.OK(t, check.Must(zoo.Load(t.Context(), filepath.Join(dir, "model"))).Close())
		return string(check.Must(os.ReadFile(filepath.Join(dir, "model", "model.safetensors"))))
	}
	want := weights()
	unchanged := func() { check.Equal(t, "whether the weights are the same", weights() == want, true) }
	killAtRandom(t, dir, train+" --fresh", takes, unchanged)

	printed, err := shell(t, dir, "ulimit -f 1000; "+train+" --seed 2").CombinedOutput()
	check.Fails(t, err, "exit status 1")
	check.Holds(t, string(printed), "could not write to the cache", "file too large")
	unchanged()
}

func TestCtrlCLeavesACheckpointThatEndsInTheSameWeights(t *testing.T) {
	const train = `sentizoo train textcnn --data "$REVIEWS" --backend go --set model.cnn.filters=8 --set stages.fit.batch=8 --epochs 30 --out `
	dir := t.TempDir()
	cmd := shell(t, dir, "exec "+train+"broken")
	notes := bufio.NewScanner(check.Must(cmd.StderrPipe()))
	check.OK(t, cmd.Start())
	last := ""
	for notes.Scan() {
		if last = notes.Text(); strings.Contains(last, "epoch 1:") {
			check.OK(t, cmd.Process.Signal(os.Interrupt))
		}
	}
	check.Fails(t, cmd.Wait(), "exit status 130")
	check.Holds(t, last, "a checkpoint of step")
	check.Holds(t, string(check.Must(shell(t, dir, train+"broken").CombinedOutput())), "resuming after step")
	check.OK(t, shell(t, dir, train+"whole --fresh && cmp whole/model.safetensors broken/model.safetensors").Run())
}

func TestAKilledBenchEndsWithTheSameTable(t *testing.T) {
	const bench = "sentizoo bench quick --methods tfidf,textcnn,dann --seeds 2 --jobs 2 --out "
	dir := t.TempDir()
	takes, want := timed(t, shell(t, dir, bench+"whole"))
	killAtRandom(t, dir, bench+"broken", takes/2, func() {})
	_, got := timed(t, shell(t, dir, bench+"broken"))
	check.Equal(t, "tables", got, want)
	check.Equal(t, "lines with two seeds", strings.Count(got, " ± "), 3)
}
