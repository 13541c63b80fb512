#!/usr/bin/env python3
"""Time the peers' training of one network, and leave the network in a folder for peer_predict.py.

  peer_train.py NETWORK FOLDER SECONDS FILE...

NETWORK is a key of NETWORKS or BAGS, or a Hugging Face id, which may end in a key of PARTS. A FILE has `label<TAB>text`
lines. PyTorch is tuned as in torch_peer.py, and timed, once it is warm, on about as many rows as it does in SECONDS. A bag of
n-grams is timed for one pass over every row, with reading. Prints one JSON object: for each file, those rows and each peer's texts
per second.
"""

import argparse
import collections
import json
import os
import pickle
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fasttext
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline
from torch import nn

from peer_onnx import export
from peer_predict import Tokenizer, keep_pages, padded, rows_for
from torch_peer import DAM, DIM, SLSTM, Pretrained

VOCABULARY = 30002
POOL = 25600  # rows that a network's batches are drawn from


class Classifier(nn.Module):
    """Embeddings, a reader that gives [texts, tokens, width], pooling over the real tokens, and two logits."""

    def __init__(self, dim: int, reader: nn.Module, width: int) -> None:
        super().__init__()
        self.embed, self.reader, self.out = nn.Embedding(VOCABULARY, dim, padding_idx=0, sparse=True), reader, nn.Linear(width, 2)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        x = self.embed(ids)
        if isinstance(self.reader, nn.ModuleList):
            x, hide = x.transpose(1, 2), (~mask)[:, None] * -1e9
            return self.out(torch.cat([(convolve(x)[:, :, : x.shape[2]] + hide).amax(2) for convolve in self.reader], 1).relu())
        states = self.reader(x)[0] if isinstance(self.reader, nn.LSTM) else self.reader(x)
        return self.out((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


def cnn(dim: int, filters: int, widths: tuple[int, ...] = (3, 4, 5)) -> nn.Module:
    """Return a TextCNN."""
    return Classifier(dim, nn.ModuleList(nn.Conv1d(dim, filters, k, padding=k // 2) for k in widths), filters * len(widths))


def bilstm(dim: int) -> nn.Module:
    """Return a BiLSTM on the fused kernel."""
    return Classifier(dim, nn.LSTM(dim, dim, batch_first=True, bidirectional=True), 2 * dim)


# Each network, with the most tokens that it reads.
NETWORKS: dict[str, tuple[Callable[[], nn.Module], int]] = {
    "cnn-256": (lambda: cnn(DIM, 256), 512),
    "cnn-100": (lambda: cnn(DIM, 100), 256),
    "cnn-student": (lambda: cnn(128, 96, (1, 3, 5)), 512),
    "cnn-narrow": (lambda: cnn(64, 256), 100),
    "cnn-characters": (lambda: cnn(32, 128, (3, 5, 7)), 1024),
    "bilstm-300": (lambda: bilstm(DIM), 512),
    "bilstm-128": (lambda: bilstm(128), 512),
    "slstm": (lambda: Classifier(DIM, SLSTM(DIM), DIM), 512),
    "dam": (lambda: DAM(VOCABULARY, True), 512),
}
LOOPS = ("slstm", "dam")  # whose ONNX form would be fixed to one length
# The weights of an encoder that are trained, and the tokens that it reads. Biases stand in for LoRA, and are a little less work.
PARTS = {"": (".", 512), "half": (r"layer\.([6-9]|1\d)\.|pooler|classifier", 256), "biases": (r"(query|value)\.bias|classifier", 512)}
BAGS = {"bigrams": {"wordNgrams": 2, "dim": 10}, "mean": {"wordNgrams": 1, "dim": DIM}}


def read(file: Path) -> tuple[list[int], list[str]]:
    """Return a file's labels and texts."""
    return [int(line[0]) for line in file.read_text().splitlines()], [line[2:] for line in file.read_text().splitlines()]


def train_bags(name: str, folder: Path, file: Path) -> dict[str, Any]:
    """Time fastText and, for bigrams, scikit-learn."""
    labels, texts = read(file)
    (folder / "fasttext.txt").write_text("".join(f"__label__{label} {text}\n" for label, text in zip(labels, texts, strict=True)))
    start = time.perf_counter()
    bag = fasttext.train_supervised(str(folder / "fasttext.txt"), epoch=1, thread=os.cpu_count(), verbose=0, **BAGS[name])
    speeds = {"rows": list(range(len(texts))), "fastText": len(texts) / (time.perf_counter() - start)}
    bag.save_model(str(folder / "fastText"))
    if name == "bigrams":
        start = time.perf_counter()
        pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), SGDClassifier(loss="log_loss", max_iter=1, tol=None)).fit(texts, labels)
        speeds["scikit-learn"] = len(texts) / (time.perf_counter() - start)
        (folder / "scikit-learn").write_bytes(pickle.dumps(pipeline))
    return speeds


def train_network(net: nn.Module, tokenizer: Tokenizer, file: Path, seconds: float, half: bool) -> dict[str, Any]:
    """Time PyTorch and, if half is set, PyTorch under autocast. Each batch is a run of the rows in order of length."""
    labels, texts = read(file)
    sparse = [module.weight for module in net.modules() if isinstance(module, nn.Embedding) and module.sparse]
    dense = [weight for weight in net.parameters() if all(weight is not table for table in sparse)]
    optimizers = [torch.optim.Adam(dense, 1e-4, fused=True), *([torch.optim.SparseAdam(sparse, 1e-4)] if sparse else [])]
    batch = 64 if sparse else 16

    pool = sorted(enumerate(tokenizer.encode(texts[:POOL])), key=lambda pair: len(pair[1]))

    def batches(rows: int) -> list[list[tuple[int, list[int]]]]:
        n = rows // batch
        return [pool[(2 * i + 1) * len(pool) // (2 * n) - batch // 2 :][:batch] for i in range(n)]

    def epoch(rows: int, half: bool = False) -> float:
        start = time.perf_counter()
        for pairs in batches(rows):
            ids, classes = [ids for _, ids in pairs], [labels[row] for row, _ in pairs]
            with torch.autocast("cpu", torch.bfloat16, half):
                logits = net(*map(torch.from_numpy, padded(ids, tokenizer.pad))).float()
            net.zero_grad()
            nn.functional.cross_entropy(logits, torch.tensor(classes)).backward()
            for optimizer in optimizers:
                optimizer.step()
        return time.perf_counter() - start

    rows = rows_for(epoch, seconds, batch, len(pool) // batch * batch)
    speeds: dict[str, Any] = {"rows": [row for pairs in batches(rows) for row, _ in pairs], "PyTorch": rows / epoch(rows)}
    if not sparse and rows > batch:
        speeds["PyTorch"] = max(speeds["PyTorch"], rows / epoch(rows))
    return speeds | ({"PyTorch in bfloat16": rows / min(epoch(rows, True), epoch(rows, True))} if half else {})


def build(name: str, folder: Path, texts: list[str]) -> nn.Module:
    """Return a network, and write its tokenizer."""
    if name in NETWORKS:
        make, length = NETWORKS[name]
        characters = name.endswith("characters")
        common = collections.Counter(token for text in texts for token in (text.lower() if characters else text.lower().split()))
        settings = {"length": length, "characters": characters, "tokens": [token for token, _ in common.most_common(VOCABULARY - 2)]}
        (folder / "tokens.json").write_text(json.dumps(settings))
        return make()
    from transformers import AutoTokenizer

    checkpoint, _, part = name.partition("+")
    (trained, length), pieces, net = PARTS[part], AutoTokenizer.from_pretrained(checkpoint), Pretrained(checkpoint)
    for key, weight in net.named_parameters():
        weight.requires_grad_(bool(re.search(trained, key)))
    pieces.backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokens.json").write_text(json.dumps({"length": length, "pad": pieces.pad_token_id}))
    return net


def main() -> None:
    """Time each file. The folder gets the model of the last."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("network")
    parser.add_argument("folder", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("files", type=Path, nargs="*")
    o = parser.parse_args()
    keep_pages()
    if o.network in BAGS:
        print(json.dumps({file.stem: train_bags(o.network, o.folder, file) for file in o.files}))
        return
    net = build(o.network, o.folder, [text for file in o.files for text in read(file)[1][:20000]])
    speeds = {file.stem: train_network(net.train(), Tokenizer(o.folder), file, o.seconds, o.network.endswith("+half")) for file in o.files}
    net.zero_grad()
    torch.save(net.eval(), o.folder / "PyTorch")
    if o.network not in LOOPS:
        export(net, o.folder / "ONNX Runtime")
    print(json.dumps(speeds))


if __name__ == "__main__":
    from peer_train import main as imported  # so that the saved networks name this module

    imported()
