"""What the speed benchmarks share."""

import json
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SENTIZOO = Path(os.environ.get("SENTIZOO", HERE.parent / "bin" / "sentizoo"))


def timed(*command: str | Path) -> tuple[float, int, bytes]:
    """Run a command, and return its seconds, its peak memory in MB, and the end of its output."""
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile() as peak:
        start = time.perf_counter()
        # A child of this process would start with its memory counted, so GNU time stands between.
        subprocess.run(["time", "-f%M", "-o", peak.name, *command], stdout=output, env=os.environ | {"SENTIZOO_CACHE": ""}, check=True)
        seconds = time.perf_counter() - start
        output.seek(max(0, output.tell() - 1000))
        return seconds, round(int(peak.read()) * 1024 / 1e6), output.read()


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
    print(json.dumps(result))
    (HERE / "results" / f"speed-{name}.json").write_text(json.dumps(result, indent=1) + "\n")
