#!/usr/bin/env python3
"""Time every built-in config beside the fastest peer, and write results/speed-table.json.

  speed_table.py [--seconds 120] [CONFIG...]

Each job gets as many rows as its fastest peer does in that time. Rows of the result that are not measured again are kept.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from timing import (
    HERE,
    SENTIZOO,
    build_driver,
    clocked,
    printed_json,
    read,
    record,
    server,
    serving,
    timed,
    write,
    write_labelled,
)

ROBERTA, ALBERT = "FacebookAI/roberta-base", "albert/albert-base-v2"

# For each of the peers' networks, the configs that do at least its work. Those on one line predict alike, so only the first
# is timed predicting.
PEERS = {
    "bigrams": [
        "reviews-en-fast", "ngrams", "tfidf logistic logistic-mi svm naive-bayes", "reviews-zh reviews-ja", "scl scl-mi", "msda",
    ],
    "mean": ["fasttext"],
    "cnn-256": ["textcnn"],
    "cnn-100": ["dann agtg-d", "sda sda-source sda-shared sda-no-mmd sda-no-distribution sda-tuned sda-self"],
    "cnn-student": ["student"],
    "cnn-narrow": ["cnn-ft cnn-ft-zh"],
    "cnn-characters": ["charcnn"],
    "bilstm-128": ["reviews-en general-en"],
    "bilstm-300": ["bilstm bs-single"],
    "slstm": ["xlstm"],
    "dam": ["dam dam-tuned bs-ftg bs-scale bs-pcgrad-2 bs-pcgrad-16", "dama dama-tuned"],
    "intfloat/e5-small-v2+half": ["best adapt early-exit"],
    ROBERTA: ["roberta udalm roberta-multistep roberta-multistep-kl roberta-multistep-mmd roberta-multistep-adversarial"],
    ROBERTA + "+biases": ["roberta-lora"],
    ALBERT: ["albert", "agtg agtg-tuned agtg-g agtg-p agtg-s"],
}  # fmt: skip
RUNTIMES = ["fastText", "scikit-learn", "PyTorch", "ONNX Runtime"]


class Bench:
    """The inputs, and the ways to time a model on them."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder, self.seconds, self.driver = folder, seconds, build_driver(folder)
        tweets = [row | {"domain": "ab"[i % 2]} for i, row in enumerate(read("twitter-acl14:train")) if row["label"] != "neutral"]
        self.rows = {"tweets": tweets[:1000], "reviews": (read("fdu-mtl:train") * 4)[:100_000]}
        self.texts = {"one": ["Stopped working after a week."]} | {size: [row["text"] for row in rows] for size, rows in self.rows.items()}
        self.files = [write(folder / f"{size}.txt", texts) for size, texts in self.texts.items()]
        self.tables = [write_labelled(folder / f"{size}.tsv", rows) for size, rows in self.rows.items()]

    def peers(self, network: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the peers' training by input, and their predicting by peer. For each input, the fastest is also served."""
        with tempfile.TemporaryDirectory() as folder:
            training = printed_json(sys.executable, HERE / "peer_train.py", network, folder, str(self.seconds), *self.tables)
            models = [Path(folder) / runtime for runtime in RUNTIMES if (Path(folder) / runtime).exists()]
            predicting = {model.name: printed_json(sys.executable, HERE / "peer_predict.py", model, str(self.seconds), *self.files) for model in models}
            for model in models:
                if sizes := [size for size in self.texts if fastest(predicting, size) == model.name]:
                    with serving(sys.executable, HERE / "peer_serve.py", model) as url:
                        for size in sizes:
                            predicting[model.name][size]["http"] = self.drive(size, predicting[model.name][size]["rows"], "-url", url)
            return training, predicting

    def file(self, size: str, rows: int) -> Path:
        """Write the first rows of an input."""
        return write(self.folder / "texts.txt", self.texts[size][:rows])

    def drive(self, size: str, rows: int, how: str, what: str | Path) -> float:
        """Return the warm speed of a model in the library, or of a server."""
        load = ["-batch", "1000", "-clients", str(1 + (rows > 1000))] if how == "-url" else ["-batch", "5000"]
        result = printed_json(self.driver, how, what, *load, "-for", "700ms", self.file(size, rows))
        assert not result["failures"]
        return float(result["texts_per_second"])

    def train(self, config: str, size: str, peers: dict[str, Any], whole: bool) -> dict[str, Any]:
        """Time one pass of every stage: as a whole process, or else by each stage's fastest epoch after the first."""
        picked, data = [self.rows[size][row] for row in peers["rows"]], self.folder / "train.jsonl"
        data.write_text("".join(json.dumps({key: row[key] for key in ("text", "label", "domain")}) + "\n" for row in picked))
        layers, printed = subprocess.check_output([SENTIZOO, "check", config, "--print"], text=True).split("\nstages:\n")
        stages = re.findall(r"^  (\w+):$", printed, re.MULTILINE)
        rows, encoder = len(picked), "type: transformer\n" in layers
        epochs = 1 if whole else 3 if encoder and rows > 16 else 2  # an encoder may meet a new size of batch in its second
        changes = [f"--set=stages.{stage}={{epochs: {epochs}, select: last, batches: null}}" for stage in stages]
        changes += ["--set=data.train.validation=0", "--set=data.target.crops=0"]
        if "scale_lambda" in printed:  # which needs validation rows
            changes += ["--dev", str(write(self.folder / "dev.jsonl", data.read_text().splitlines()[:16]))]
        seconds, memory, lines = clocked(SENTIZOO, "train", config, "--data", data, "--target", data, *changes, "--out", self.folder / "model", "--overwrite")
        ends = [at for at, line in lines if re.match(r"stage \w+: epoch", line)]
        passing = seconds if whole else sum(min(b - a for a, b in itertools.pairwise(ends[i : i + epochs])) for i in range(0, len(ends), epochs))
        alike = [name for name in peers if name != "rows" and ("bfloat16" not in name or "bfloat16" in printed)]
        peer = max(alike, key=peers.__getitem__)
        return {"rows": rows, "seconds": seconds, "speed": rows / passing, "peak_mb": memory, "peer": peer, "ratio": rows / passing / peers[peer]}

    def predict(self, size: str, peers: dict[str, Any]) -> dict[str, Any]:
        """Time the model that was trained last, through each interface."""
        peer, model = fastest(peers, size), self.folder / "model"
        rows, theirs = peers[peer][size]["rows"], peers[peer][size]
        seconds, memory, _ = timed(SENTIZOO, "predict", "--model", model, self.file(size, rows), "--input-format", "lines", "--format", "jsonl")
        library = self.drive(size, rows, "-model", model)
        with serving(*server(model)) as url:
            http = self.drive(size, rows, "-url", url)
        result = {"library": {"speed": library, "ratio": library / theirs["speed"]}, "http": {"speed": http, "ratio": http / theirs["http"]}}
        cold = min(times["start"] + (rows > 1) * rows / times[size]["speed"] for times in peers.values())
        return result | {"command": {"speed": rows / seconds, "ratio": cold / seconds}, "rows": rows, "seconds": seconds, "peak_mb": memory, "peer": peer}

    def measure(self, config: str, leader: str, training: dict[str, Any], predicting: dict[str, Any]) -> dict[str, Any]:
        """Return a config's row of the table."""
        sizes = self.rows if config == leader else ["reviews"]
        row: dict[str, Any] = {"train": {size: self.train(config, size, training[size], "PyTorch" not in predicting) for size in sizes}}
        if config != leader:
            return row | {"like": leader}
        return row | {"predict": {size: self.predict(size, predicting) for size in self.texts}}


def fastest(peers: dict[str, Any], size: str) -> str:
    """Name the peer that predicts an input fastest."""
    return max(peers, key=lambda name: peers[name][size]["speed"])


def rounded(value: Any) -> Any:
    """Keep three digits of every float."""
    if isinstance(value, dict):
        return {key: rounded(inner) for key, inner in value.items()}
    return float(f"{value:.3g}") if isinstance(value, float) else value


def main() -> None:
    """Measure, and record after each config."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("configs", nargs="*", help="default: all")
    parser.add_argument("--seconds", type=float, default=120)
    o = parser.parse_args()
    order = " ".join(itertools.chain(*PEERS.values())).split()
    built_in = [line.split()[0] for line in subprocess.check_output([SENTIZOO, "list", "configs"], text=True).splitlines()]
    if odd := set(built_in) ^ set(order) | set(o.configs) - set(order):
        parser.error(f"not both built in and in PEERS: {', '.join(odd)}")
    old = HERE / "results" / "speed-table.json"
    rows: dict[str, Any] = {config: {} for config in order} | (json.loads(old.read_text())["configs"] if old.exists() else {})
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), o.seconds)
        for network, lines in PEERS.items():
            wanted = [(config, line.split()[0]) for line in lines for config in line.split() if config in (o.configs or order)]
            peers = bench.peers(network) if wanted else ({}, {})
            for config, leader in wanted:
                rows[config] = rounded(bench.measure(config, leader, *peers) | {"seconds": o.seconds})
                print(config, json.dumps(rows[config]), file=sys.stderr)
                record("table", {"order": order, "configs": rows})


if __name__ == "__main__":
    main()
