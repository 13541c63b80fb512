#!/usr/bin/env python3
"""Compare word2vec and the reading of vector files with gensim, and write the result file.

  speed_vectors.py                      # training
  speed_vectors.py FILE.vec FILE.bin    # loading

Both sides train on FDU-MTL's training and unlabelled reviews, with the same tokens, settings and cores.
gensim reads a corpus file, which is its fastest way. Each side's vectors are loaded by gensim, and their
mean over a text feeds a logistic regression that is scored on FDU-MTL's test set.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors, Word2Vec
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from timing import HERE, SENTIZOO, read, record, timed


def tokenised(folder: Path) -> dict[str, list[tuple[list[str], str]]]:
    """Return each split's texts as sentizoo's tokens, with their labels."""
    splits = {name: read(f"fdu-mtl:{name}") for name in ["train", "unlabelled", "test"]}
    for name, rows in splits.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    model = folder / "model"
    timed(SENTIZOO, "train", "naive-bayes", "--data", folder / "train.jsonl", "--target", folder / "unlabelled.jsonl", "--set", "data.target.vocabulary=true", "--out", model)
    words = (model / "tokenizers" / "words" / "vocabulary.txt").read_text().split("\n")
    texts = {}
    for name, rows in splits.items():
        lines = subprocess.check_output([SENTIZOO, "tokenize", "--model", model, folder / f"{name}.jsonl"]).splitlines()
        texts[name] = [([words[i] for i in json.loads(line)["ids"] if i > 0], row.get("label", "")) for line, row in zip(lines, rows, strict=True)]
    return texts


def accuracy(path: Path, texts: dict[str, list[tuple[list[str], str]]]) -> float:
    """Score a classifier on the mean of a file's vectors."""
    vectors = KeyedVectors.load_word2vec_format(path, binary=True)

    def features(split: str) -> tuple[list[Any], list[str]]:
        return [vectors[[w for w in words if w in vectors] or ["."]].mean(0) for words, _ in texts[split]], [label for _, label in texts[split]]

    classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(*features("train"))
    return round(100 * float(classifier.score(*features("test"))), 2)


def training(method: str, corpus: Path, texts: dict[str, list[tuple[list[str], str]]]) -> dict[str, Any]:
    """Time and score one method on both sides, from reading the corpus to writing the vectors."""
    ours, theirs = corpus.with_name(f"ours-{method}.bin"), corpus.with_name(f"theirs-{method}.bin")
    epochs = {"cbow": 5, "skipgram": 2}[method]
    seconds, _, _ = timed(SENTIZOO, "vectors", "train", corpus, "--input-format", "lines", "--method", method, "--epochs", str(epochs), "--out", ours)
    start = time.perf_counter()
    model = Word2Vec(corpus_file=str(corpus), sg=int(method == "skipgram"), epochs=epochs, workers=os.cpu_count())
    model.wv.save_word2vec_format(theirs, binary=True)
    peer = time.perf_counter() - start
    return {
        "epochs": epochs,
        "sentizoo": {"seconds": round(seconds, 1), "accuracy": accuracy(ours, texts)},
        "gensim": {"seconds": round(peer, 1), "accuracy": accuracy(theirs, texts)},
        "ratio": round(peer / seconds, 2),
    }


def loading(path: Path, folder: Path) -> dict[str, Any]:
    """Time the loading of the vectors that 3,000 reviews need: a run of `rank`, less one with a file of one word."""
    (folder / "test.jsonl").write_text("".join(json.dumps(row) + "\n" for row in read("fdu-mtl:test")[:3000]))
    (folder / "one.vec").write_text("the 1 2\n")
    rank: list[str | Path] = [SENTIZOO, "rank", "--target", folder / "test.jsonl", "--rows", "3000", HERE.parent / "examples" / "reviews.csv"]
    whole, rest = (statistics.median(timed(*rank, "--vectors", file)[0] for _ in range(3)) for file in [path, folder / "one.vec"])
    start = time.perf_counter()
    words = len(KeyedVectors.load_word2vec_format(path, binary=path.suffix == ".bin"))
    peer = time.perf_counter() - start
    return {"words": words, "sentizoo": round(whole - rest, 2), "gensim": round(peer, 2), "ratio": round(peer / (whole - rest), 1)}


def main() -> None:
    """Run one of the comparisons, and record it."""
    with tempfile.TemporaryDirectory() as name:
        folder, peer = Path(name), {"gensim": version("gensim")}
        if sys.argv[1:]:
            record("vector-files", peer | {"binary" if path.endswith(".bin") else "text": loading(Path(path), folder) for path in sys.argv[1:]})
            return
        texts, corpus = tokenised(folder), folder / "corpus.txt"
        corpus.write_text("".join(" ".join(words) + "\n" for words, _ in texts["train"] + texts["unlabelled"]))
        record("vectors", peer | {method: training(method, corpus, texts) for method in ["cbow", "skipgram"]})


if __name__ == "__main__":
    main()
