#!/usr/bin/env python3
"""Time the embedded entries through the library, the command and HTTP, and write results/speed-entries.json.

The peers are fastText with bigrams, as one process on each core, and MiniLM-L6 in tuned PyTorch. Their clocks
leave out loading. Last, 64 clients ask the server for a minute, one review a request.
"""

import json
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import fasttext

from timing import HERE, SENTIZOO, read, record, timed

ENTRIES = HERE.parent / "zoo" / "entries"
peer: Any = None


def write(path: Path, texts: list[str]) -> Path:
    """Write a text on each line."""
    path.write_text("".join(" ".join(text.split()) + "\n" for text in texts))
    return path


def drive(program: Path, *arguments: str | Path) -> dict[str, Any]:
    """Run the Go driver."""
    result: dict[str, Any] = json.loads(timed(program, *arguments)[2])
    return result


@contextmanager
def serving(name: str) -> Iterator[str]:
    """Run a server, and give its URL."""
    with subprocess.Popen([SENTIZOO, "serve", "--model", name, "--addr", "127.0.0.1:0"], stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


def interfaces(name: str, file: Path, drivers: dict[str, Path]) -> dict[str, Any]:
    """Return an entry's texts per second on one input. The command's clock covers its whole process."""
    rows, model = len(file.read_text().splitlines()), ENTRIES / name.replace("-", "") / "model"
    runs = [timed(SENTIZOO, "predict", "--model", name, file, "--input-format", "lines", "--format", "jsonl") for _ in range(5 if rows <= 1000 else 1)]
    result = {"command": round(rows / statistics.median(run[0] for run in runs)), "peak_mb": runs[0][1]}
    duration = "1s" if rows <= 1000 else "3s"
    for build, driver in drivers.items():
        result[build] = round(drive(driver, "-model", model, "-batch", "5000", "-for", duration, file)["texts_per_second"])
    with serving(name) as url:
        result["http"] = round(drive(drivers["library"], "-url", url, "-batch", "1000" if rows <= 1000 else "500", "-clients", "1" if rows == 1 else "2", "-for", duration, file)["texts_per_second"])
    return result


def predict_with_fasttext(texts: list[str]) -> float:
    """Return the seconds that the peer takes, without its wrapper's Python."""
    lines = [text + "\n" for text in texts]
    start = time.perf_counter()
    peer.f.multilinePredict(lines, 1, 0.0, "strict")
    return time.perf_counter() - start


def fasttext_speed(folder: Path, reviews: list[dict[str, str]], texts: list[str]) -> int:
    """Train fastText, and time it on every core."""
    global peer
    labelled = write(folder / "fasttext.txt", [f"__label__{row['label']} {row['text']}" for row in reviews])
    peer, cores = fasttext.train_supervised(str(labelled), wordNgrams=2, dim=10, lr=0.5, verbose=0), os.cpu_count() or 1
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        return round(len(texts) / max(pool.map(predict_with_fasttext, [texts[i::cores] for i in range(cores)])))


def load_test(driver: Path, file: Path) -> dict[str, Any]:
    """Hold 64 clients for a minute, and watch the server's memory."""
    with serving("reviews-en") as url, subprocess.Popen([driver, "-url", url, "-clients", "64", "-batch", "1", "-for", "1m", file], stdout=subprocess.PIPE) as clients:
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
        drivers = {"library": folder / "drive", "plain": folder / "plain"}
        subprocess.run(["go", "build", "-o", drivers["library"], "./drive"], cwd=HERE, check=True)
        subprocess.run(["go", "build", "-o", drivers["plain"], "./drive"], cwd=HERE, check=True, env=os.environ | {"GOEXPERIMENT": "", "CGO_ENABLED": "0"})
        texts = [row["text"] for row in reviews + read("fdu-mtl:unlabelled")]
        inputs = {"one": ["Stopped working after a week."], "tweets": [row["text"] for row in read("twitter-acl14:train")[:1000]], "reviews": (texts * 2)[:100_000]}
        files = {size: write(folder / f"{size}.txt", some) for size, some in inputs.items()}
        result: dict[str, Any] = {entry: {size: interfaces(entry, file, drivers) for size, file in files.items()} for entry in ["reviews-en", "reviews-en-fast"]}
        for entry, data in {"general-en": "fdu-mtl:test", "reviews-zh": "chnsenticorp-hotel", "reviews-ja": "ja-amazon:test"}.items():
            file = write(folder / "own.txt", [row["text"] for row in read(data)])
            result[entry] = round(drive(drivers["library"], "-model", ENTRIES / entry.replace("-", "") / "model", "-batch", "5000", "-for", "1s", file)["texts_per_second"])
        result["fasttext"] = fasttext_speed(folder, reviews, inputs["reviews"])
        (folder / "peer.tsv").write_text("".join(f"0\t{text}\n" for text in files["reviews"].read_text().splitlines()[:1500]))
        printed = timed(sys.executable, HERE / "torch_peer.py", "sentence-transformers/all-MiniLM-L6-v2", "predict", folder / "peer.tsv", "--tuned")[2]
        result["minilm"] = json.loads(printed.splitlines()[-1])["texts_per_second"]
        result["load"] = load_test(drivers["library"], files["reviews"])
    result["ratios"] = {
        "minilm": round(result["reviews-en"]["reviews"]["command"] / result["minilm"], 1),
        "fasttext": round(result["reviews-en-fast"]["reviews"]["library"] / result["fasttext"], 2),
        "fasttext_command": round(result["reviews-en-fast"]["reviews"]["command"] / result["fasttext"], 2),
        "load": round(result["load"]["texts_per_second"] / result["reviews-en"]["reviews"]["library"], 2),
    }
    record("entries", result)


if __name__ == "__main__":
    main()
