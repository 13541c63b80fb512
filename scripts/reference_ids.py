"""Write the ids that transformers' AutoTokenizer gives, for tokenize/subword to be held to.

    reference_ids.py                                  the odd texts on the tiny checkpoints,
                                                      in tokenize/subword/testdata
    reference_ids.py --data DATA --out DIR ID [ID...] those and every distinct text of the data
                                                      sets unpacked in DATA, on real checkpoints

Each file is JSON Lines. The first line names the checkpoint and says how long the reference took;
each further line has a text, its ids and, for a pair, the second text and the number of ids of
token type 1. "cut" holds the ids under truncation, where that changes them. Check them with

    SENTIZOO_REFERENCE_IDS=DIR go test ./tokenize/subword -run Reference -v
"""

import argparse
import csv
import json
import os
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import transformers

ROOT = Path(__file__).resolve().parent.parent
Row = tuple[str, str]  # a text and its second text, or ""

ODD = [
    *["", " ", "   ", "\t\n", "，", "null", "a  b   c ", " 1000 10000000 aaaaaaa", "x" * 101],
    *["a\u200bb", "a\u0085b \u0085", "\ufeffa\ufeffb", "a\x00b\x01c\x7fd\ufffde\x1f", "a\r\n\r\nb"],
    *["ＡＢｃ１２！\u3000ｶﾞｷﾞ", "ﬁne ½ ™ ㍿ …", "cafe\u0301 café İΣ ΟΔΟΣ ẞ", "a\u00a0b\u2028c"],
    *["😀 👍🏽 👨‍👩‍👧 ❤️ 🇯🇵", "한국어 हिन्दी ไทย عَرَبِيّ", "很好，とても良いが高い。", "a▁b ▁▁c"],
    *["it's they'll I'D 'tis ''so'' ``good`` '''", "=1+1 <script> $5 ^_^", "a \u0301b ´ ￣"],
    *["a [MASK] b[SEP][CLS] [mask] [UNK][PAD]", "a <mask> b<s></s>  <mask><mask> <unk>c <pad"],
]


def lines(path: Path) -> list[str]:
    def decode(line: bytes) -> str:
        try:
            return line.decode()
        except UnicodeDecodeError:
            return line.decode("cp1252", "replace")

    return [decode(line) for line in path.read_bytes().splitlines()]


def field(path: Path, separator: str, splits: int, index: int) -> Iterator[Row]:
    return ((line.split(separator, splits)[index], "") for line in lines(path) if line)


def columns(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield from ((row[c], "") for c in ("text", "review", "Text", "Summary") if c in row)


def aspect_records(path: Path) -> Iterator[Row]:
    cells = lines(path)
    for text, aspect in zip(cells[::3], cells[1::3], strict=True):
        yield text.replace("$T$", aspect), aspect


def semeval(path: Path) -> Iterator[Row]:
    for sentence in ElementTree.parse(path).iter("sentence"):
        for aspect in ["", *(term.attrib["term"] for term in sentence.iter("aspectTerm"))]:
            yield sentence.findtext("text", ""), aspect


def chabsa(path: Path) -> Iterator[Row]:
    for sentence in json.loads(path.read_bytes())["sentences"]:
        for aspect in ["", *(opinion["target"] for opinion in sentence["opinions"])]:
            yield sentence["sentence"], aspect


def blitzer(path: Path) -> Iterator[Row]:
    reviews = re.findall(r"(?s)<review>(.*?)</review>", path.read_bytes().decode())
    return ((review, "") for review in reviews)


def yelp(path: Path) -> Iterator[Row]:
    return ((cells[1], cells[2]) for cells in (line.split("\t") for line in lines(path)))


READERS: dict[str, Any] = {
    "*/*.csv": columns,
    "blitzer-amazon/*/*.parsed": blitzer,
    "cr/custrev.all": lambda path: field(path, " ", 1, -1),
    "fdu-mtl/*.task.*": lambda path: field(path, "\t", 1, -1),
    "ja-chabsa/*.tsv": lambda path: field(path, "\t", 1, 0),
    "ja-chabsa/chABSA/*.json": chabsa,
    "ja-knbc/all.tsv": lambda path: field(path, "\t", 2, 1),
    "mr/rt-polarity.*": lambda path: field(path, "\t", 0, 0),
    "semeval14/*.seg": aspect_records,
    "semeval14/*.xml": semeval,
    "sst2/stsa.*": lambda path: field(path, " ", 1, -1),
    "twitter-acl14/*.raw": aspect_records,
    "weibo2018/*.txt": lambda path: field(path, ",", 2, -1),
    "yelp-aspect/*/test.txt": yelp,
}


def data_rows(data: Path) -> list[Row]:
    rows = [
        row for glob, read in READERS.items() for p in sorted(data.glob(glob)) for row in read(p)
    ]
    # The sets' own pairs are short, so these are the ones that truncation cuts.
    return rows + [(text, "battery life") for text, _ in rows if len(text) > 2000][::10]


def odd_rows(mixtures: int) -> list[Row]:
    """Return the odd texts alone, as pairs, and cut up and mixed at random."""
    rows = [(text, "") for text in ODD] + list(zip(ODD, reversed(ODD), strict=True))
    rng = random.Random(1)
    for _ in range(mixtures):
        parts = (text[rng.randint(0, len(text)) :][:7] for text in rng.choices(ODD, k=5))
        rows.append(("".join(parts), ""))
    return rows


def records(tokenizer: Any, rows: list[Row], limit: int) -> tuple[list[str], float]:
    """Return a JSON line for each row, and the processor time that plain encoding took."""
    out, seconds = [], 0.0
    for at in range(0, len(rows), 1000):
        batch = rows[at : at + 1000]
        start = time.process_time()
        encoded = tokenizer(
            [row if row[1] else row[0] for row in batch], return_token_type_ids=True
        )
        seconds += time.process_time() - start
        for (text, second), ids, types in zip(
            batch, encoded["input_ids"], encoded["token_type_ids"], strict=True
        ):
            record: dict[str, Any] = {"text": text, "ids": ids}
            if second:
                record |= {"second": second, "type_1": sum(types)}
            # The default strategy cuts the longer text, which a short aspect never is.
            if len(ids) > limit and len(tokenizer.tokenize(second)) < limit // 3:
                cut = tokenizer(text, second or None, truncation=True, max_length=limit)
                record["cut"] = cut["input_ids"]
            out.append(json.dumps(record, ensure_ascii=False, separators=(",", ":")))
    return out, seconds


def write(checkpoint: str, rows: list[Row], limit: int, out: Path, timed: bool) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    body, seconds = records(tokenizer, list(dict.fromkeys(rows)), limit)
    head = {"checkpoint": checkpoint} | ({"seconds": round(seconds, 2)} if timed else {})
    out.mkdir(parents=True, exist_ok=True)
    path = out / f"{Path(checkpoint).name}.jsonl"
    path.write_text("\n".join([json.dumps(head), *body, ""]), "utf-8")
    print(f"{path}: {len(body)} texts", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkpoints", nargs="*", metavar="ID", help="a Hugging Face id or folder")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--out", type=Path, metavar="DIR")
    args = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # times are for one core
    transformers.logging.set_verbosity_error()
    if not args.checkpoints:
        os.chdir(ROOT / "tokenize" / "subword")  # where the Go test runs
        for family in ("bert", "roberta", "xlm-roberta", "albert", "distilbert"):
            folder = f"../../testdata/checkpoints/{family}"
            write(folder, odd_rows(60), 48, Path("testdata"), timed=False)
        return
    if not args.out:
        parser.error("real checkpoints need --out")
    rows = odd_rows(5000) + (data_rows(args.data) if args.data else [])
    for checkpoint in args.checkpoints:
        write(checkpoint, rows, 512, args.out, timed=True)


if __name__ == "__main__":
    main()
