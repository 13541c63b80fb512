"""Write checkpoints and the values that transformers computes from them.

    make_test_checkpoints.py                      tiny random ones, in testdata/checkpoints
    make_test_checkpoints.py --out DIR ID [ID...] real ones, in DIR/<name>

Every folder is a checkpoint with a golden.json, computed with dropout off:

    rows      text, aspect, ids, last hidden states and logits. In a -mlm folder the logits are
              those of position 1, and loss is the mean cross-entropy of every non-template
              token's own id given the unmasked input.
    training  the mean cross-entropy before each of ten full-batch AdamW steps.

Needs torch, transformers, sentencepiece and protobuf.
"""

import argparse
import io
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sentencepiece
import tokenizers
import torch
import transformers
from sentencepiece import sentencepiece_model_pb2
from torch.nn.functional import cross_entropy

TESTDATA = Path(__file__).resolve().parent.parent / "testdata" / "checkpoints"
LABELS = {0: "negative", 1: "positive"}
STEPS = 10

TRAINING = [
    ("The soup was warm and the staff were kind.", 1),
    ("It stopped working after a week.", 0),
    ("Great sound, and the battery lasts.", 1),
    ("A dull film.", 0),
    ("I loved every page of this book!", 1),
    ("The room was cold and the service slow.", 0),
    ("Works well.", 1),
    ("Don't buy it: the screen is awful.", 0),
]
ROWS = [
    ("The battery is great.", ""),
    ("Bad", ""),
    ("The café's soup was cold, and I waited 10 minutes!", ""),
    ("The food was good but the service was slow.", "service"),
    ("很好，とても良い", ""),
]
CORPUS = [text for text, _ in TRAINING + ROWS] + [
    'She said "quite amazing", then he joked (very badly) about the zoo?',
    "We paid 1000 for 2 nights; it's not worth it, and they'll never know.",
    "The best book, the worst film, the next thing: looking, waiting, working.",
]

# A few of SentencePiece's usual rewrites. Its whole table would be 240 kB.
REWRITES = {"，": ",", "！": "!", "Ａ": "A", "ﬁ": "fi", "e\u0301": "é", "\x01": ""} | (
    dict.fromkeys("\t\n\u200b\ufeff\u3000", " ")
)


def wordpiece_vocabulary() -> list[str]:
    """Return the corpus's characters, its commonest words and a few endings."""
    text = tokenizers.normalizers.BertNormalizer().normalize_str(" ".join(CORPUS))
    split = tokenizers.pre_tokenizers.BertPreTokenizer().pre_tokenize_str(text)
    words = Counter(word for word, _ in split)
    characters = sorted(set("".join(words)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    pieces += ["##" + c for c in [*characters, "ing", "ed", "er", "ly"] if c.isalnum()]
    return list(dict.fromkeys(pieces + [word for word, _ in words.most_common(60)]))


def train_unigram() -> tuple[list[tuple[str, float]], bytes]:
    """Return the scored pieces and the character map of a SentencePiece model."""

    def codes(text: str) -> str:
        return " ".join(f"{ord(c):X}" for c in text)

    model = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules.tsv")
        rules.write_text("".join(f"{codes(a)}\t{codes(b)}\n" for a, b in REWRITES.items()))
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS + [text.lower() for text in CORPUS]),
            model_writer=model,
            vocab_size=140,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_tsv=str(rules),
            num_threads=1,
            minloglevel=2,
        )
    messages: Any = sentencepiece_model_pb2  # its classes are made at run time
    proto = messages.ModelProto.FromString(model.getvalue())
    pieces = [(p.piece, p.score) for p in proto.pieces if p.type == p.NORMAL]
    return pieces, proto.normalizer_spec.precompiled_charsmap


def write_bert_tokenizer(folder: Path) -> None:
    vocab = {piece: i for i, piece in enumerate(wordpiece_vocabulary())}
    transformers.BertTokenizer(vocab=vocab).save_pretrained(folder)


def write_distilbert_tokenizer(folder: Path) -> None:
    (folder / "vocab.txt").write_text("\n".join(wordpiece_vocabulary()) + "\n", "utf-8")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}\n')


def write_roberta_tokenizer(folder: Path) -> None:
    trainer = tokenizers.ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trainer.train_from_iterator(CORPUS, 340, special_tokens=specials, show_progress=False)
    model = json.loads(trainer.to_str())["model"]
    settings: dict[str, Any] = {
        "vocab": model["vocab"],
        "merges": [tuple(pair) for pair in model["merges"]],
        "mask_token": tokenizers.AddedToken("<mask>", lstrip=True, special=True),
    }
    transformers.RobertaTokenizer(**settings).save_pretrained(folder)


def unigram_writer(tokenizer_class: Any, specials: list[str]) -> Callable[[Path], None]:
    def write(folder: Path) -> None:
        pieces, charsmap = train_unigram()
        vocab = [(token, 0.0) for token in specials] + pieces
        tokenizer_class(vocab=vocab, _spm_precompiled_charsmap=charsmap).save_pretrained(folder)

    return write


SIZE = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
BERT = SIZE | {"intermediate_size": 32, "max_position_embeddings": 96}
ROBERTA = BERT | {"max_position_embeddings": 98, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
FAMILIES: dict[str, tuple[Callable[[Path], None], dict[str, Any]]] = {
    "bert": (write_bert_tokenizer, BERT),
    "roberta": (write_roberta_tokenizer, ROBERTA),
    "xlm-roberta": (
        unigram_writer(
            transformers.XLMRobertaTokenizer, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        ),
        ROBERTA,
    ),
    "albert": (
        unigram_writer(
            transformers.AlbertTokenizer, ["<pad>", "<unk>", "[CLS]", "[SEP]", "[MASK]"]
        ),
        BERT | {"embedding_size": 8},
    ),
    "distilbert": (
        write_distilbert_tokenizer,
        SIZE | {"hidden_dim": 32, "max_position_embeddings": 96},
    ),
}


def randomise(model: Any) -> None:
    """Draw every weight widely, so that a misplaced bias or gain changes the result."""
    gains = {id(m.weight) for m in model.modules() if isinstance(m, torch.nn.LayerNorm)}
    for weight in model.parameters():
        torch.nn.init.normal_(weight, mean=1.0 if id(weight) in gains else 0.0, std=0.3)


def numbers(tensor: torch.Tensor) -> Any:
    return tensor.double().round(decimals=6).tolist()


@torch.no_grad()
def golden_row(model: Any, tokenizer: Any, text: str, aspect: str, mlm: bool) -> dict[str, Any]:
    # Token types are asked for by name: ALBERT's tokenizer would leave them out.
    inputs = tokenizer(
        text,
        aspect or None,
        return_tensors="pt",
        return_token_type_ids=model.config.model_type != "distilbert",
        return_special_tokens_mask=True,
    )
    own = inputs.pop("special_tokens_mask")[0] == 0
    ids = inputs["input_ids"][0]
    hidden = model.base_model(**inputs).last_hidden_state[0]
    logits = model(**inputs).logits[0]
    row = {"text": text, "aspect": aspect, "ids": ids.tolist(), "hidden": numbers(hidden)}
    if mlm:
        loss = cross_entropy(logits[own], ids[own])
        return row | {"logits": numbers(logits[1]), "loss": numbers(loss)}
    return row | {"logits": numbers(logits)}


def golden_training(model: Any, tokenizer: Any, rate: float) -> dict[str, Any]:
    texts, labels = [text for text, _ in TRAINING], [label for _, label in TRAINING]
    inputs = tokenizer(texts, padding=True, return_tensors="pt", return_token_type_ids=False)
    optimiser = torch.optim.AdamW(model.parameters(), lr=rate, weight_decay=0, fused=True)
    losses = []
    for _ in range(STEPS):
        loss = cross_entropy(model(**inputs).logits, torch.tensor(labels))
        losses.append(numbers(loss.detach()))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return {"texts": texts, "labels": labels, "learning_rate": rate, "losses": losses}


def model_class(mlm: bool) -> Any:
    if mlm:
        return transformers.AutoModelForMaskedLM
    return transformers.AutoModelForSequenceClassification


def write_golden(folder: Path, mlm: bool, rate: float) -> None:
    """Load the folder as any user would, and record what it computes."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = model_class(mlm).from_pretrained(folder, attn_implementation="eager").eval()
    golden: dict[str, Any] = {"rows": [golden_row(model, tokenizer, *row, mlm) for row in ROWS]}
    if not mlm:
        golden["training"] = golden_training(model, tokenizer, rate)
    text = json.dumps(golden, ensure_ascii=False, separators=(",", ":"))
    (folder / "golden.json").write_text(text + "\n", "utf-8")
    print(folder)


def write_tiny(family: str, mlm: bool, out: Path) -> None:
    folder = out / (f"{family}-mlm" if mlm else family)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_tokenizer, settings = FAMILIES[family]
    write_tokenizer(folder)
    config = transformers.AutoConfig.for_model(family, **settings)
    config.vocab_size = len(transformers.AutoTokenizer.from_pretrained(folder, config=config))
    if not mlm:
        name_labels(config)
    torch.manual_seed(1)
    model = model_class(mlm).from_config(config)
    randomise(model)
    model.save_pretrained(folder)
    write_golden(folder, mlm, rate=1e-3)


def write_real(checkpoint: str, out: Path) -> None:
    """Copy a checkpoint as a sequence classifier, with a fresh head where it has none."""
    folder = out / Path(checkpoint).name
    config = transformers.AutoConfig.from_pretrained(checkpoint)
    if not any(name.endswith("ForSequenceClassification") for name in config.architectures or []):
        name_labels(config)
    torch.manual_seed(1)
    model_class(mlm=False).from_pretrained(checkpoint, config=config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(checkpoint).save_pretrained(folder)
    write_golden(folder, mlm=False, rate=2e-5)


def name_labels(config: Any) -> None:
    config.id2label = LABELS
    config.label2id = {label: i for i, label in LABELS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkpoints", nargs="*", metavar="ID", help="a Hugging Face id or folder")
    parser.add_argument("--out", type=Path, metavar="DIR")
    args = parser.parse_args()
    if args.checkpoints and not args.out:
        parser.error("real checkpoints need --out: they do not belong in the repository")
    torch.set_num_threads(1)  # the last digits depend on the number
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    for checkpoint in args.checkpoints:
        write_real(checkpoint, args.out)
    if not args.checkpoints:
        for family in FAMILIES:
            for mlm in (False, True):
                write_tiny(family, mlm, args.out or TESTDATA)


if __name__ == "__main__":
    main()
