#!/usr/bin/env python3
"""Time the embedded entries, and write results/speed-entries.json.

The peers are fastText with bigrams, as one process on each core, and MiniLM-L6 in tuned PyTorch. Their clocks
leave out loading. Last, 64 clients ask the server for a minute, one review a request.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

from timing import HERE, SENTIZOO, build_driver, printed_json, read, record, server, serving, timed, write, write_labelled

ENTRIES = HERE.parent / "zoo" / "entries"


def library(driver: Path, entry: str, file: Path) -> int:
    """Return an entry's warm texts per second."""
    model = ENTRIES / entry.replace("-", "") / "model"
    return round(printed_json(driver, "-model", model, "-batch", "5000", "-for", "1500ms", file)["texts_per_second"])


def growth(folder: Path, lines: list[str], rows: int, *command: str | Path) -> dict[str, Any]:
    """Run a command on some rows, and on ten times as many."""
    file = folder / "growth.txt"
    runs = [timed(SENTIZOO, *(write(file, (lines * 20)[:n]) if word == "FILE" else word for word in command)) for n in (rows, 10 * rows)]
    return {"rows": [rows, 10 * rows], "seconds": [round(run[0], 2) for run in runs], "peak_mb": [run[1] for run in runs]}


def fasttext_speed(folder: Path, table: Path, file: Path) -> int:
    """Train fastText, and time it on every core."""
    printed_json(sys.executable, HERE / "peer_train.py", "bigrams", folder, "1", table)
    return round(printed_json(sys.executable, HERE / "peer_predict.py", folder / "fastText", "10", file)[file.stem]["speed"])


def load_test(driver: Path, file: Path) -> dict[str, Any]:
    """Hold 64 clients for a minute, and watch the server's memory."""
    with serving(*server("reviews-en")) as url, subprocess.Popen([driver, "-url", url, "-clients", "64", "-batch", "1", "-for", "1m", file], stdout=subprocess.PIPE) as clients:
        memory = []
        for _ in range(5):
            time.sleep(11.5)
            with urllib.request.urlopen(url + "/metrics") as metrics:
                memory.append(round(float(re.findall(r"\nprocess_resident_memory_bytes (\S+)", metrics.read().decode())[0]) / 1e6))
        result: dict[str, Any] = json.loads(clients.communicate()[0])
    return result | {"resident_mb": memory}


def main() -> None:
    """Measure, and record."""
    with tempfile.TemporaryDirectory() as name:
        folder, reviews = Path(name), read("fdu-mtl:train")
        drivers = {"library": build_driver(folder), "plain": build_driver(folder, plain=True)}
        texts = [row["text"] for row in reviews + read("fdu-mtl:unlabelled")]
        file, table = write(folder / "reviews.txt", (texts * 2)[:100_000]), write_labelled(folder / "peer.tsv", reviews)
        others = {"general-en": "fdu-mtl:test", "reviews-zh": "chnsenticorp-hotel", "reviews-ja": "ja-amazon:test"}
        files = {entry: write(folder / f"{entry}.txt", [row["text"] for row in read(data)]) for entry, data in others.items()}
        files |= {"reviews-en": file, "reviews-en-fast": file}
        result: dict[str, Any] = {entry: {build: library(driver, entry, own) for build, driver in drivers.items()} for entry, own in files.items()}
        result["fasttext"] = fasttext_speed(folder, table, file)
        minilm = "sentence-transformers/all-MiniLM-L6-v2"
        result["minilm"] = printed_json(sys.executable, HERE / "torch_peer.py", minilm, "predict", table, "--tuned", "--rows", "1000")["texts_per_second"]
        labelled = [f"__label__{row['label']} {row['text']}" for row in reviews]
        result["growth"] = {
            "predict reviews-en-fast": growth(folder, texts, 100_000, "predict", "--model", "reviews-en-fast", "FILE", "--input-format", "lines"),
            "predict reviews-en": growth(folder, texts, 6000, "predict", "--model", "reviews-en", "FILE", "--input-format", "lines"),
            "train ngrams": growth(folder, labelled, 20_000, "train", "ngrams", "--data", "FILE", "--epochs", "1", "--out", folder / "model", "--overwrite"),
        }
        result["load"] = load_test(drivers["library"], file)
    result["ratios"] = {
        "minilm": round(result["reviews-en"]["library"] / result["minilm"], 1),
        "minilm_plain": round(result["reviews-en"]["plain"] / result["minilm"], 1),
        "fasttext": round(result["reviews-en-fast"]["library"] / result["fasttext"], 2),
        "load": round(result["load"]["texts_per_second"] / result["reviews-en"]["library"], 2),
    }
    record("entries", result)


if __name__ == "__main__":
    main()
