#!/usr/bin/env python3
"""Time what the methods add to a TextCNN or a DAM, and write results/speed-stages.json.

A step's time is the median over the epochs after the first, so that compiling drops out.
"""

import itertools
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import SENTIZOO, record, timed


def main() -> None:
    """Measure, and record."""
    with tempfile.TemporaryDirectory() as folder:
        model, other = Path(folder) / "model", Path(folder) / "other"

        def step(*arguments: str) -> float:
            """Return the milliseconds of a step on 64 of MR's sentences, of which 100 make an epoch."""
            run = ["train", *arguments, "--data", "mr", "--target", "cr", "--set", "data.train={sample: 6400, validation: 0}", "--overwrite"]
            printed = subprocess.run([SENTIZOO, *run, "--out", model, "--epochs", "6", "--fresh"], check=True, capture_output=True, text=True).stderr
            ends = [6400 * int(epoch) / float(speed) for epoch, speed in re.findall(r"epoch (\d+): .* (\d+) texts/s", printed)]
            return round(10 * statistics.median(after - before for before, after in itertools.pairwise(ends)), 2)

        textcnn, sda = step("sda-source", "--set", "model={can: null, label: {in: [cnn]}}"), step("sda")
        timed(SENTIZOO, "train", "cnn-ft-zh", "--data", "online-shopping-10-cats/book", "--target", "online-shopping-10-cats/hotel",
              "--epochs", "1", "--set", "stages.tune.step.k=0", "--set", "model.embed.learn_epochs=1", "--out", model, "--overwrite")
        tuning, _, _ = timed(SENTIZOO, "train", "cnn-ft", "--from", model, "--data", "online-shopping-10-cats/hotel",
                             "--set", "data.target={sample: 2000, balanced: true}", "--out", other)
        _, memory, _ = timed(SENTIZOO, "train", "bs-pcgrad-16", "--data", "fdu-mtl:train", "--epochs", "1",
                             "--set", "data.train={sample: 640, validation: 0}", "--out", other, "--overwrite")
    record("stages", {
        "textcnn_step_ms": textcnn, "sda_step_ms": sda, "sda_in_textcnn_steps": round(sda / textcnn, 2),
        "cnn_ft_seconds": round(tuning, 1), "pcgrad_16_peak_mb": memory,
    })


if __name__ == "__main__":
    main()
