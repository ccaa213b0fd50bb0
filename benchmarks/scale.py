"""About 100M words, and text of awkward shapes."""

import random
from collections import Counter
from pathlib import Path

import ngram
from benchmarks.data import Data
from benchmarks.measure import milliseconds, ours, percentile, row, table

_COPIES = 11
_COMMON_WORDS = 100


def run(data: Data) -> None:
    sample = data.file("swiftkey", "train")
    words = sample.read_text("utf-8").split()
    shapes = {
        "one line of 10 MB, with no full stop": " ".join(filter(str.isalpha, words))[:10_000_000],
        "a million one-word lines": "\n".join(words[:1_000_000]),
        "a million words, each new": " ".join(
            f"w{i:x}" + "\n" * (i % 10 == 9) for i in range(10**6)
        ),
    }
    suggesting = "suggest: median ms", "p99", "p99 just opened", "as a command, s"
    table("Training at order 5", "text", "words", "n-grams", "s", "MB", *suggesting)
    _train(data, "SwiftKey", sample)
    _train(data, f"{_COPIES} shuffled copies of it", _copies(sample, data.scratch / "copies.txt"))
    for shape, text in shapes.items():
        (data.scratch / "shape.txt").write_text(text, "utf-8")
        _train(data, shape, data.scratch / "shape.txt")


def _copies(sample: Path, target: Path) -> Path:
    """In each copy all but the commonest words trade places, so that n-grams stay distinct."""
    words = sample.read_text("utf-8").replace("\n", " \n ").split(" ")
    rarer = [word for word, _ in Counter(words).most_common()[_COMMON_WORDS:] if word.strip()]
    with target.open("w", encoding="utf-8") as file:
        for copy in range(_COPIES):
            swapped = dict(zip(rarer, random.Random(copy).sample(rarer, len(rarer)), strict=True))
            file.write(" ".join(map(swapped.get, words, words) if copy else words))
    return target


def _train(data: Data, title: str, text: Path) -> None:
    path = data.scratch / "scale.ngram"
    cost, model = ours("train", text, "-o", path), ngram.load(path)
    drafts = data.keystrokes("swiftkey", 8000)
    cold, warm = (milliseconds(model.suggest, half) for half in (drafts[::2], drafts[1::2]))
    whole = min(ours("suggest", "thank y", "--model", path).seconds for _ in range(3))
    suggesting = percentile(warm), percentile(warm, 99), percentile(cold, 99), whole
    size = model.info.words, sum(model.info.ngrams)
    row(title, *size, cost.seconds, cost.megabytes, *suggesting)
    path.unlink()
