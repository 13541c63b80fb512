#!/usr/bin/env python3
"""Time sentizoo beside torch_peer.py on FDU-MTL's training reviews, and write results/speed-MODEL.json.

  speed.py textcnn|dam|start|HUB_MODEL_ID [--rows TRAIN PREDICT] [--device cuda --epochs 5]

Run it on an idle machine, with a Python that has torch and transformers. sentizoo is timed as a whole
process: starting, loading, tokenising, compiling, and saving or printing. The peer is timed by its own
clock, which leaves out its imports and the building of its model and vocabulary.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from timing import HERE, SENTIZOO, record, timed, write_reviews


def compare(o: argparse.Namespace, job: str, rows: int | None, usual_rows: int, folder: Path) -> dict[str, Any]:
    """Time one job on both sides. Predicting uses the model that training left in the folder."""
    count = write_reviews(folder, rows)
    data, saved = folder / "reviews.jsonl", folder / "model"
    command: list[str | Path] = ["predict", "--model", saved, data, "--format", "jsonl"]
    batch = "16" if job == "train" and "/" in o.model and o.device == "cpu" else "64"
    epochs = o.epochs if job == "train" else 1
    if job == "train":
        command = ["train", o.model, "--data", data, "--out", saved, "--epochs", str(epochs), "--set", "data.train.validation=0"]
        command += ["--set", f"stages.fit.batch={batch}", *(f"--set={change}" for change in o.set)]
        if "/" in o.model:  # like the peer, it then reads at most 512 tokens of a text
            command[1:2] = ["roberta", "--set", f"checkpoint={o.model}", "--set", "inputs.pieces.windows=1"]
    seconds, memory, _ = timed(SENTIZOO, *command, "--backend", "go" if (job, o.device) == ("predict", "cpu") else o.device)  # the defaults
    speed = epochs * count / seconds
    result: dict[str, Any] = {"sentizoo": {"rows": count, "texts_per_second": round(speed, 1), "peak_mb": memory}}
    peers = {"tuned": ["--tuned", *(["--rows", str(o.peer_rows)] if o.peer_rows else ["--epochs", str(epochs)])]}
    if usual_rows:
        peers["usual"] = ["--rows", str(usual_rows)]
    for name, flags in peers.items():
        _, memory, output = timed(sys.executable, HERE / "torch_peer.py", o.model, job, folder / "peer.tsv", "--batch", batch, "--device", o.device, *flags)
        peer = json.loads(output.splitlines()[-1])
        ratio = round(speed / peer["texts_per_second"], 2)
        result[name] = {"rows": peer["rows"], "texts_per_second": peer["texts_per_second"], "peak_mb": memory, "ratio": ratio}
    print(job, json.dumps(result), flush=True)
    return result


def main() -> None:
    """Run one comparison, and record it."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--rows", type=int, nargs=2, default=[None, None], metavar=("TRAIN", "PREDICT"), help="default: all; 0 skips predicting")
    parser.add_argument("--peer-rows", type=int, help="times the tuned peer for one epoch on only this many")
    parser.add_argument("--usual-rows", type=int, nargs=2, default=[0, 0], metavar=("TRAIN", "PREDICT"), help="for the untuned peer")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], help="changes sentizoo's config")
    o = parser.parse_args()
    name = Path(o.model).name
    result: dict[str, Any] = {}
    if o.model == "start":
        times = [1000 * timed(SENTIZOO, "predict", "--text", "Stopped working after a week.")[0] for _ in range(21)]
        result["milliseconds"] = {"median": round(statistics.median(times)), "slowest": round(max(times))}
    else:
        result["torch"] = version("torch")
        if o.device == "cuda":
            name, result["gpu"] = f"{name}-cuda", subprocess.check_output(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"], text=True).strip()
        with tempfile.TemporaryDirectory() as folder:
            for job, rows, usual_rows in zip(["train", "predict"], o.rows, o.usual_rows, strict=True):
                if rows != 0:
                    result[job] = compare(o, job, rows, usual_rows, Path(folder))
    record(name, result)


if __name__ == "__main__":
    main()
