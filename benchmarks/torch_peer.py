#!/usr/bin/env python3
"""The PyTorch yardstick: texts per second, tokenising included, on a `label<TAB>text` file.

  torch_peer.py textcnn|dam|HUB_MODEL_ID train|predict FILE [--tuned] [--rows N]

Without --tuned it is written the usual way: batches in file order (shuffled for training),
padded to their longest text, fused Adam. --tuned is what an expert would do: batches of
similar length; on the CPU, sparse updates for word embeddings and an allocator that keeps its
pages; on a GPU, bfloat16 and few distinct shapes. Prints one JSON object.
"""
import argparse
import collections
import ctypes
import json
import random
import time

import torch
from torch import nn

DIM = 300


class TextCNN(nn.Module):
    """Widths 3, 4 and 5, 256 filters each, masked max over time."""

    def __init__(self, vocab: int, sparse: bool) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocab, DIM, padding_idx=0, sparse=sparse)
        self.convs = nn.ModuleList(nn.Conv1d(DIM, 256, k, padding="same") for k in (3, 4, 5))
        self.out = nn.Sequential(nn.Dropout(0.5), nn.Linear(768, 2))

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        x, hide = self.embed(ids).transpose(1, 2), (~mask)[:, None] * -1e9
        return self.out(torch.cat([(c(x) + hide).max(2).values for c in self.convs], 1).relu())


class SLSTM(nn.Module):
    """One sLSTM layer with a full recurrent matrix and the stabiliser state."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.w, self.r = nn.Linear(inputs, 4 * DIM), nn.Linear(DIM, 4 * DIM, bias=False)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        h = c = n = torch.zeros(len(x), DIM, device=x.device)
        m, states = h - 1e9, []
        for step in self.w(x).unbind(1):
            i, f, z, o = (step + self.r(h)).chunk(4, 1)
            f = nn.functional.logsigmoid(f) + m
            m = torch.maximum(f, i).detach()
            i, f = (i - m).exp(), (f - m).exp()
            c, n = f * c + i * z.tanh(), f * n + i
            h = o.sigmoid() * c / n
            states.append(h)
        return torch.stack(states, 1)


class DAM(nn.Module):
    """DAMA's base model: a domain sLSTM, a sentiment sLSTM and domain attention."""

    def __init__(self, vocab: int, sparse: bool) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocab, DIM, padding_idx=0, sparse=sparse)
        self.domain, self.sentiment, self.score = SLSTM(DIM), SLSTM(2 * DIM), nn.Linear(2 * DIM, 1)
        self.out = nn.Sequential(nn.Linear(DIM, 64), nn.ReLU(), nn.Dropout(0.5), nn.Linear(64, 2))

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        x, keep = self.embed(ids), mask[..., None]
        d = self.domain(x)
        s = self.sentiment(torch.cat([d, x], 2))
        query = ((d * keep).sum(1) / keep.sum(1))[:, None].expand_as(s)
        weights = self.score(torch.cat([query, s], 2)).relu().masked_fill(~keep, -1e9).softmax(1)
        return self.out((weights * s).sum(1))


class Pretrained(nn.Module):
    def __init__(self, name: str) -> None:
        from transformers import AutoModelForSequenceClassification

        super().__init__()
        self.net = AutoModelForSequenceClassification.from_pretrained(name)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.net(input_ids=ids, attention_mask=mask).logits


def main() -> None:
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    p.add_argument("model")
    p.add_argument("job", choices=["train", "predict"])
    p.add_argument("file")
    p.add_argument("--tuned", action="store_true")
    p.add_argument("--rows", type=int, help="time only the first N rows")
    p.add_argument("--batch", type=int, default=64)
    p.add_argument("--epochs", type=int, default=1)
    p.add_argument("--max-len", type=int, default=512)
    p.add_argument("--device", default="cpu")
    a = p.parse_args()
    random.seed(0)
    with open(a.file, encoding="utf8", errors="replace", newline="\n") as f:
        rows = [line.rstrip("\n").split("\t", 1) for line in f]

    tuned_cpu, tuned_gpu = a.tuned and a.device == "cpu", a.tuned and a.device != "cpu"
    if tuned_cpu:
        mallopt = ctypes.CDLL("libc.so.6").mallopt
        mallopt(-4, 0)  # M_MMAP_MAX
        mallopt(-1, 2**31 - 1)  # M_TRIM_THRESHOLD
    net: nn.Module
    sparse, pad = tuned_cpu and a.model in ("textcnn", "dam"), 0
    if a.model in ("textcnn", "dam"):
        common = collections.Counter(w for _, t in rows for w in t.lower().split()).most_common(30000)
        index = {w: i + 2 for i, (w, _) in enumerate(common)}
        net = (TextCNN if a.model == "textcnn" else DAM)(len(index) + 2, sparse)

        def encode(texts: list[str]) -> list[list[int]]:
            return [[index.get(w, 1) for w in t.lower().split()[: a.max_len]] or [1] for t in texts]
    else:
        from transformers import AutoTokenizer

        tokenizer, net = AutoTokenizer.from_pretrained(a.model), Pretrained(a.model)
        pad = tokenizer.pad_token_id

        def encode(texts: list[str]) -> list[list[int]]:
            return tokenizer(texts, truncation=True, max_length=a.max_len)["input_ids"]

    training = a.job == "train"
    net.to(a.device).train(training)
    dense = [v for k, v in net.named_parameters() if not (sparse and k == "embed.weight")]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(dense, 1e-4, fused=True)]
    if sparse:
        optimizers.append(torch.optim.SparseAdam([net.embed.weight], 1e-4))

    rows = rows[: a.rows]
    start = time.perf_counter()
    data = list(zip(encode([t for _, t in rows]), (int(y) for y, _ in rows), strict=True))
    if training:
        random.shuffle(data)
    if a.tuned:
        data.sort(key=lambda r: len(r[0]))
    for at in [*range(0, len(data), a.batch)] * a.epochs:
        texts, labels = zip(*data[at : at + a.batch], strict=True)
        ids = nn.utils.rnn.pad_sequence([torch.tensor(t) for t in texts], True, pad).to(a.device)
        if tuned_gpu:
            ids = nn.functional.pad(ids, (0, -ids.shape[1] % 32), value=pad)
        with torch.inference_mode(not training), torch.autocast("cuda", torch.bfloat16, tuned_gpu):
            logits = net(ids, ids != pad).float()
        if training:
            net.zero_grad()
            nn.functional.cross_entropy(logits, torch.tensor(labels, device=a.device)).backward()
            for o in optimizers:
                o.step()
    logits.sum().item()  # waits for the device
    seconds = time.perf_counter() - start
    print(json.dumps({"model": a.model, "job": a.job, "tuned": a.tuned, "rows": len(rows),
                      "seconds": round(seconds, 2), "texts_per_second": round(a.epochs * len(rows) / seconds, 1)}))


if __name__ == "__main__":
    main()
