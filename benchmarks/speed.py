#!/usr/bin/env python3
"""Time sentizoo beside torch_peer.py on FDU-MTL's training reviews, and write results/speed-MODEL.json.

  speed.py textcnn|dam|start|HUB_MODEL_ID [--rows N] [--usual-rows N]

Run it on an idle machine, with a Python that has torch and transformers. sentizoo is timed as a whole
process: starting, loading, tokenising, compiling, and saving or printing. The peer is timed by its own
clock, which leaves out its imports and the building of its model and vocabulary.
"""

import argparse
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SENTIZOO = HERE.parent / "bin" / "sentizoo"


def timed(*command: str | Path) -> tuple[float, int, bytes]:
    """Run a command, and return its seconds, its peak memory in MB, and the end of its output."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=os.environ | {"SENTIZOO_CACHE": ""})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"failed: {command}")
        output.seek(max(0, output.tell() - 1000))
        return seconds, round(usage.ru_maxrss * 1024 / 1e6), output.read()


def write_reviews(folder: Path, rows: int | None) -> int:
    """Write the same shuffled reviews for both sides, and return how many."""
    printed = subprocess.check_output([SENTIZOO, "predict", "fdu-mtl:train", "--format", "jsonl"])
    reviews = [json.loads(line)["input"] for line in printed.splitlines()]
    random.Random(0).shuffle(reviews)
    reviews = reviews[:rows]
    (folder / "peer.tsv").write_text("".join(f"{int(r['label'] == 'positive')}\t{r['text']}\n" for r in reviews))
    (folder / "reviews.jsonl").write_text("".join(json.dumps(r) + "\n" for r in reviews))
    return len(reviews)


def compare(model: str, job: str, rows: int | None, usual_rows: int, folder: Path) -> dict[str, Any]:
    """Time one job on both sides. Predicting uses the model that training left in the folder."""
    count = write_reviews(folder, rows)
    data, saved = folder / "reviews.jsonl", folder / "model"
    command: list[str | Path] = ["predict", "--model", saved, data, "--format", "jsonl"]
    batch = "16" if job == "train" and "/" in model else "64"  # as in the configs
    if job == "train":
        command = ["train", model, "--data", data, "--out", saved, "--epochs", "1", "--set", "data.train.validation=0"]
        command += ["--set", f"stages.fit.batch={batch}"]
        if "/" in model:  # like the peer, it then reads at most 512 tokens of a text
            command[1:2] = ["roberta", "--set", f"checkpoint={model}", "--set", "inputs.pieces.windows=1"]
    seconds, memory, _ = timed(SENTIZOO, *command, "--backend", "cpu")
    result: dict[str, Any] = {"sentizoo": {"rows": count, "texts_per_second": round(count / seconds, 1), "peak_mb": memory}}
    if job == "predict":
        result["tokenize_share"] = round(timed(SENTIZOO, "tokenize", "--model", saved, data)[0] / seconds, 3)
    for name, flags in {"tuned": ["--tuned"], "usual": ["--rows", str(usual_rows)]}.items():
        if name == "tuned" or usual_rows:
            peer_command = [str(HERE / "torch_peer.py"), model, job, str(folder / "peer.tsv"), "--batch", batch]
            _, memory, output = timed(sys.executable, *peer_command, *flags)
            peer = json.loads(output.splitlines()[-1])
            result[name] = {"rows": peer["rows"], "texts_per_second": peer["texts_per_second"], "peak_mb": memory}
            result[name]["ratio"] = round(count / seconds / peer["texts_per_second"], 2)
    print(job, json.dumps(result), flush=True)
    return result


def main() -> None:
    """Run one comparison, and record it."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--rows", type=int, nargs=2, default=[None, None], metavar=("TRAIN", "PREDICT"), help="default: all")
    parser.add_argument("--usual-rows", type=int, nargs=2, default=[0, 0], metavar=("TRAIN", "PREDICT"), help="for the untuned peer")
    options = parser.parse_args()
    processor = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name"))
    result: dict[str, Any] = {
        "command": " ".join(["benchmarks/speed.py", *sys.argv[1:]]),
        "machine": f"{processor.split(': ')[1]}, {os.cpu_count()} cores, {platform.machine()}",
    }
    if options.model == "start":
        times = [1000 * timed(SENTIZOO, "predict", "--text", "Stopped working after a week.")[0] for _ in range(21)]
        result["milliseconds"] = {"median": round(statistics.median(times)), "slowest": round(max(times))}
        print(result["milliseconds"])
    else:
        result["torch"] = version("torch")
        with tempfile.TemporaryDirectory() as folder:
            for job, rows, usual_rows in zip(["train", "predict"], options.rows, options.usual_rows, strict=True):
                result[job] = compare(options.model, job, rows, usual_rows, Path(folder))
    (HERE / "results" / f"speed-{Path(options.model).name}.json").write_text(json.dumps(result, indent=1) + "\n")


if __name__ == "__main__":
    main()
