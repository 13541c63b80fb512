"""What the speed benchmarks share."""

import json
import os
import platform
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

HERE = Path(__file__).resolve().parent
SENTIZOO = Path(os.environ.get("SENTIZOO", HERE.parent / "bin" / "sentizoo"))


def clocked(*command: str | Path, output: IO[bytes] | None = None) -> tuple[float, int, list[tuple[float, str]]]:
    """Run a command, and return its seconds, its peak memory in MB, and each line of its standard error with its time."""
    with tempfile.NamedTemporaryFile() as peak:
        start = time.perf_counter()
        # A child of this process would start with its memory counted, so GNU time stands between.
        with subprocess.Popen(["time", "-f%M", "-o", peak.name, *command], stdout=output, stderr=subprocess.PIPE, env=os.environ | {"SENTIZOO_CACHE": ""}) as run:
            lines = [(time.perf_counter() - start, line.decode()) for line in run.stderr or []]
        if run.returncode:
            raise RuntimeError(f"{command} failed:\n" + "".join(line for _, line in lines))
        return time.perf_counter() - start, round(int(peak.read()) * 1024 / 1e6), lines


def timed(*command: str | Path) -> tuple[float, int, bytes]:
    """Run a command, and return its seconds, its peak memory in MB, and the end of its output."""
    with tempfile.TemporaryFile() as output:
        seconds, memory, _ = clocked(*command, output=output)
        output.seek(max(0, output.tell() - 2_000_000))
        return seconds, memory, output.read()


def printed_json(*command: str | Path) -> dict[str, Any]:
    """Run a command, and return the object on its last line."""
    result: dict[str, Any] = json.loads(timed(*command)[2].splitlines()[-1])
    return result


def build_driver(folder: Path, plain: bool = False) -> Path:
    """Build the Go driver: as `make` would, or with no cgo and no vector code."""
    program = folder / ("plain" if plain else "drive")
    settings = {"GOEXPERIMENT": "", "CGO_ENABLED": "0"} if plain else {"GOEXPERIMENT": "simd"}
    subprocess.run(["go", "build", "-o", program, "./drive"], cwd=HERE, check=True, env=os.environ | settings)
    return program


@contextmanager
def serving(*command: str | Path) -> Iterator[str]:
    """Run a server, and give the URL that it prints."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        assert process.stderr
        try:
            yield next(line.split()[-1] for line in process.stderr if "http://" in line)
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def server(model: str | Path) -> list[str | Path]:
    """Return the command that serves a model."""
    return [SENTIZOO, "serve", "--model", model, "--addr", "127.0.0.1:0"]


def write(path: Path, texts: list[str]) -> Path:
    """Write a text on each line."""
    path.write_text("".join(" ".join(text.split()) + "\n" for text in texts))
    return path


def write_labelled(path: Path, rows: list[dict[str, str]]) -> Path:
    """Write the `label<TAB>text` lines that the peers train on."""
    path.write_text("".join(f"{int(row['label'] == 'positive')}\t{' '.join(row['text'].split())}\n" for row in rows))
    return path


def read(data: str) -> list[dict[str, str]]:
    """Return a data set's rows, shuffled."""
    model = HERE.parent / "testdata" / "format-1" / "ngrams"
    printed = subprocess.check_output([SENTIZOO, "predict", "--model", model, data, "--aspect-column", "none", "--format", "jsonl", "--backend", "go"])
    rows = [json.loads(line)["input"] for line in printed.splitlines()]
    random.Random(0).shuffle(rows)
    return rows


def write_reviews(folder: Path, rows: int | None) -> int:
    """Write the same reviews for both sides, and return how many."""
    reviews = read("fdu-mtl:train")[:rows]
    (folder / "peer.tsv").write_text("".join(f"{int(r['label'] == 'positive')}\t{r['text']}\n" for r in reviews))
    (folder / "reviews.jsonl").write_text("".join(json.dumps(r) + "\n" for r in reviews))
    return len(reviews)


def record(name: str, result: dict[str, Any]) -> None:
    """Write results/speed-NAME.json, with the command and the machine."""
    processor = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name"))
    result = {
        "command": " ".join([f"benchmarks/{Path(sys.argv[0]).name}", *(Path(word).name if word.startswith("/") else word for word in sys.argv[1:])]),
        "machine": f"{processor.split(': ')[1]}, {os.cpu_count()} cores, {platform.machine()}",
    } | result
    (HERE / "results" / f"speed-{name}.json").write_text(json.dumps(result, indent=1) + "\n")
