#!/usr/bin/env python3
"""Time an encoder with and without int8 and its early exit, beside ONNX Runtime, and write results/speed-int8.json.

  speed_int8.py ENCODER EARLY_EXIT [--rows 1000]

Both are saved models: those of the runs best-fdu and early-exit-fdu. The texts are FDU-MTL's test reviews. sentizoo is timed
as a whole process, and ONNX Runtime once it is warm, on at most 512 tokens of a text.
"""

import argparse
import json
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from peer_onnx import export, quantize
from peer_predict import keep_pages, load, seconds_of
from peer_train import build
from timing import SENTIZOO, clocked, read, record, write


def ours(model: Path, file: Path, *flags: str) -> tuple[dict[str, Any], list[str]]:
    """Return the command's speed and memory, and its labels."""
    with tempfile.TemporaryFile() as output:
        seconds, memory, _ = clocked(SENTIZOO, "predict", "--model", model, file, "--input-format", "lines", "--format", "jsonl", *flags, output=output)
        output.seek(0)
        labels = [json.loads(line)["label"] for line in output]
    return {"speed": round(len(labels) / seconds, 1), "peak_mb": memory}, labels


def peer(model: Path, texts: list[str]) -> dict[str, Any]:
    """Return ONNX Runtime's speed."""
    predict = load(model)
    predict(texts[:8])
    return {"speed": round(len(texts) / seconds_of(predict, texts), 1)}


def main() -> None:
    """Measure, and record."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("encoder", type=Path)
    parser.add_argument("early_exit", type=Path)
    parser.add_argument("--rows", type=int, default=1000)
    o = parser.parse_args()
    keep_pages()
    with tempfile.TemporaryDirectory() as name:
        folder, texts = Path(name), [row["text"] for row in read("fdu-mtl:test")[: o.rows]]
        subprocess.run([SENTIZOO, "export", "--model", o.encoder, "--out", folder / "exported"], check=True)
        export(build(str(folder / "exported"), folder, []), folder / "float32")
        quantize(folder / "float32", folder / "int8")
        file, runs = write(folder / "texts.txt", texts), {f"onnx_{kind}": peer(folder / kind, texts) for kind in ("float32", "int8")}
        runs["float32"], exact = ours(o.encoder, file)
        runs["int8"], rounded = ours(o.encoder, file, "--int8")
        runs["exit"], runs["exit_int8"] = ours(o.early_exit, file)[0], ours(o.early_exit, file, "--int8")[0]
    record("int8", {
        "onnxruntime": version("onnxruntime"), "rows": o.rows, "changed": sum(a != b for a, b in zip(exact, rounded, strict=True)),
        **{name: run | {"ratio": round(run["speed"] / runs["onnx_int8"]["speed"], 2)} for name, run in runs.items()},
    })


if __name__ == "__main__":
    main()
