#!/usr/bin/env python3
"""Train and score runs from runs.toml, and write each result to results/NAME.json.

  measure.py [--vectors FILE] [--models DIR] PATTERN...

A run that has a result is skipped, and one that was stopped resumes. Data sets come from
$SENTIZOO_DATA_DIR, or are downloaded.
"""

import argparse
import fnmatch
import json
import re
import shlex
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

from timing import HERE, SENTIZOO, read

KEPT = ("rows", "accuracy", "macro_f1", "overlap", "unseen", "domains", "calibration_error")


def score(model: str | Path, test: str, rows: int | None, sentizoo: str) -> dict[str, Any]:
    """Score a model on a test set, or on some of its rows."""
    data, *flags = shlex.split(test)
    sample = "".join(json.dumps(row) + "\n" for row in read(data)[:rows]) if rows else None
    start = time.perf_counter()
    printed = subprocess.check_output([sentizoo, "eval", "--json", "--model", model, "-" if rows else data, *flags], input=sample, text=True)
    return {key: value for key, value in json.loads(printed).items() if key in KEPT} | {"seconds": round(time.perf_counter() - start, 1)}


def train(name: str, runs: dict[str, Any], options: argparse.Namespace) -> str:
    """Train a run's model, after any missing one that it needs, and return its command."""
    command = " ".join(runs[name]["train"].split())
    for needed in re.findall(r"MODELS/(\S+)", command):
        if not (Path(options.models) / needed).exists():
            train(needed, runs, options)
    arguments = [word.replace("VECTORS", options.vectors).replace("MODELS", str(options.models)) for word in shlex.split(command)]
    subprocess.run([options.sentizoo, "train", *arguments, "--out", Path(options.models) / name, "--overwrite"], check=True)
    return f"sentizoo train {command}"


def measure(name: str, runs: dict[str, Any], options: argparse.Namespace) -> dict[str, Any]:
    """Train one run, unless it names a model, and score it on each of its test sets."""
    run = runs[name]
    result: dict[str, Any] = {}
    model = run.get("model", Path(options.models) / name)
    if "train" in run:
        result["command"] = train(name, runs, options)
        manifest = json.loads((model / "manifest.json").read_text())
        result |= {key: manifest.get(key) for key in ("data", "stages", "calibration")}
    return result | {"tests": {test: score(model, test, run.get("rows"), options.sentizoo) for test in run["test"]}}


def main() -> None:
    """Run whatever matches the patterns, in their order."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("patterns", nargs="+")
    parser.add_argument("--vectors", default="glove.840B.300d", help="the word vectors that runs call VECTORS")
    parser.add_argument("--models", default=Path(tempfile.gettempdir()) / "sentizoo-models", help="the folder that runs call MODELS")
    parser.add_argument("--sentizoo", default=SENTIZOO)
    options = parser.parse_args()
    for pattern in options.patterns:
        runs = tomllib.loads((HERE / "runs.toml").read_text())
        names = fnmatch.filter(runs, pattern)
        if not names:
            parser.error(f"no run matches {pattern}; there are: {', '.join(runs)}")
        for name in names:
            path = HERE / "results" / f"{name}.json"
            if not path.exists():
                result = measure(name, runs, options)
                path.write_text(json.dumps(result, indent=1, ensure_ascii=False) + "\n")
            for test, scores in json.loads(path.read_text())["tests"].items():
                print(f"{name}\t{test}\t{100 * scores['accuracy']:.2f}", flush=True)


if __name__ == "__main__":
    main()
