#!/usr/bin/env python3
"""Export models with sentizoo, load them with transformers, and compare the two's scores.

check_export.py MODEL...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

SENTIZOO = Path(__file__).resolve().parent.parent / "bin" / "sentizoo"
TEXTS = ["Stopped working after a week.", "Not bad at all!", "Café, 5 stars"]


def difference(model: str, folder: Path) -> float:
    """Return the largest difference between a model's scores and those of its export."""
    subprocess.run([SENTIZOO, "export", "--model", model, "--out", folder], check=True)
    net, loading = AutoModelForSequenceClassification.from_pretrained(folder, output_loading_info=True)
    if any(loading.values()):
        sys.exit(f"{model}: {loading}")
    with torch.inference_mode():
        theirs = net(**AutoTokenizer.from_pretrained(folder)(TEXTS, padding=True, return_tensors="pt")).logits.softmax(1)
    printed = subprocess.check_output([SENTIZOO, "predict", "--model", model, "--format", "jsonl", *(f"--text={text}" for text in TEXTS)])
    ours = [json.loads(line)["scores"] for line in printed.splitlines()]
    return max(abs(scores[label] - float(row[i])) for scores, row in zip(ours, theirs, strict=True) for i, label in net.config.id2label.items())


def main() -> None:
    """Check each model."""
    for model in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            largest = difference(model, Path(folder) / "exported")
        print(f"{model}: scores differ by at most {largest:.1e}")
        if largest > 1e-4:
            sys.exit("that is too much")


if __name__ == "__main__":
    main()
