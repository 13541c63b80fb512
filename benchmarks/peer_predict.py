#!/usr/bin/env python3
"""Time one peer's predictions with a model that peer_train.py wrote, tokenising included.

  peer_predict.py FOLDER/PEER SECONDS FILE...

A FILE has a text on each line. Prints one JSON object: the seconds that it took to import the peer, load the model and answer
once and, for each file, the rows that it does in about SECONDS and its warm texts per second on them.
"""

import ctypes
import json
import multiprocessing
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

Predict = Callable[[list[str]], Any]
SINGLE_THREADED = ("fastText", "scikit-learn")
WORDS_IN_BATCH, PIECES_IN_BATCH = 8192, 512  # an encoder was a quarter slower with 4,096


def keep_pages() -> None:
    """Tune glibc's allocator as torch_peer.py does."""
    mallopt = ctypes.CDLL("libc.so.6").mallopt
    mallopt(-4, 0)  # M_MMAP_MAX
    mallopt(-1, 2**31 - 1)  # M_TRIM_THRESHOLD


class Tokenizer:
    """Words split at spaces, characters, or a checkpoint's pieces. It cuts a long text, where sentizoo reads all of it."""

    def __init__(self, folder: Path) -> None:
        self.settings = json.loads((folder / "tokens.json").read_text())
        self.pad, self.index = self.settings.get("pad", 0), {token: i + 2 for i, token in enumerate(self.settings.get("tokens", []))}
        if not self.index:
            import tokenizers

            self.pieces = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.pieces.no_padding()
            self.pieces.enable_truncation(self.settings["length"])

    def encode(self, texts: list[str]) -> list[list[int]]:
        """Return each text's ids."""
        if not self.index:
            return [encoding.ids for encoding in self.pieces.encode_batch_fast(texts)]
        split, length = list if self.settings["characters"] else str.split, self.settings["length"]
        return [[self.index.get(token, 1) for token in split(text.lower())[:length]] or [1] for text in texts]

    def batches(self, texts: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield ids and masks of texts of similar length, in batches that fit the cache."""
        rest = sorted(self.encode(texts), key=len, reverse=True)
        at, tokens = 0, WORDS_IN_BATCH if self.index else PIECES_IN_BATCH
        while at < len(rest):
            size = min(max(tokens // len(rest[at]), 1), max(len(rest) // 8, 1))
            yield padded(rest[at : at + size], self.pad)
            at += size


def padded(texts: Sequence[list[int]], pad: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the ids as an array, and its mask."""
    ids = np.full((len(texts), max(map(len, texts))), pad, np.int64)
    for row, text in zip(ids, texts, strict=True):
        row[: len(text)] = text
    return ids, ids != pad


def rows_for(run: Callable[[int], float], seconds: float, unit: int, most: int) -> int:
    """Return how many rows take about that long. run gives the seconds of some, and is warm afterwards."""
    rows = min(unit, most)
    while (took := run(rows)) < seconds / 4 and rows < most:
        rows = min(4 * rows, most)
    return min(max(round(rows * seconds / took / unit), 1) * unit, most)


def load(model: Path) -> Predict:
    """Import a peer, and load its model."""
    if model.name == "fastText":
        import fasttext

        bag = fasttext.load_model(str(model))
        return lambda texts: bag.f.multilinePredict([text + "\n" for text in texts], 1, 0.0, "strict")
    if model.name == "scikit-learn":
        predict: Predict = pickle.loads(model.read_bytes()).predict_proba
        return predict
    tokenizer = Tokenizer(model.parent)
    if model.name == "PyTorch":
        import torch

        torch.set_grad_enabled(False)
        net = torch.load(model, weights_only=False)
        return lambda texts: [net(*map(torch.from_numpy, batch)) for batch in tokenizer.batches(texts)]
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()
    session = onnxruntime.InferenceSession(model, options)
    return lambda texts: [session.run(None, {"ids": ids, "mask": mask}) for ids, mask in tokenizer.batches(texts)]


def seconds_of(predict: Predict, texts: list[str]) -> float:
    """Return the mean time of a call, over a tenth of a second or more."""
    start, calls = time.perf_counter(), 0
    while (took := time.perf_counter() - start) < 0.1:
        predict(texts)
        calls += 1
    return took / calls


def on_every_core(predict: Predict, texts: list[str]) -> float:
    """Return the seconds that a peer with one thread takes, as a process on each core."""
    fork, cores = multiprocessing.get_context("fork"), os.cpu_count() or 1
    results = fork.SimpleQueue()
    for core in range(cores):
        fork.Process(target=lambda own: results.put(seconds_of(predict, own)), args=(texts[core::cores],)).start()
    return float(max(results.get() for _ in range(cores)))


def measure(predict: Predict, texts: list[str], seconds: float, threaded: bool) -> dict[str, float]:
    """Return the rows that were timed, and the speed."""
    rows = rows_for(lambda n: seconds_of(predict, texts[:n]), seconds, 8, len(texts))
    return {"rows": rows, "speed": rows / (seconds_of if threaded or rows == 1 else on_every_core)(predict, texts[:rows])}


def main() -> None:
    """Time each file."""
    start, model = time.perf_counter(), Path(sys.argv[1])
    keep_pages()
    predict = load(model)
    predict(["Stopped working after a week."])
    result: dict[str, Any] = {"start": time.perf_counter() - start}
    for file in map(Path, sys.argv[3:]):
        result[file.stem] = measure(predict, file.read_text().splitlines(), float(sys.argv[2]), model.name not in SINGLE_THREADED)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
