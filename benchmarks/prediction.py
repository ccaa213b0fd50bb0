"""How well the mixture predicts, beside Kneser-Ney, which is KenLM's model."""

import random
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import ngram
from benchmarks.data import Data
from benchmarks.measure import row, table
from ngram.lm import fitting, heldout
from ngram.lm.gate import Gate
from ngram.lm.mixture import Breakdown, Mixture
from ngram.markers import BOS, UNK
from ngram.tasks.keystrokes import WORD, plain
from ngram.text.corpus import NEW_DOCUMENT, encode
from ngram.text.files import Reader

_SETS = ("ptb", "chat", "swiftkey")
_METHODS = ("kneser-ney", "mixture")
_TYPED_CHARACTERS = 30_000


def run(data: Data) -> None:
    models = {
        name: ngram.train(
            data.file(name, "train"), valid=data.file(name, "valid"), tokenized=name == "ptb"
        )
        for name in _SETS
    }
    table("Known-word perplexity, as components are added", "components", *_SETS)
    columns = [dict(_ablation(model, data, name)) for name, model in models.items()]
    for step in columns[0]:
        row(step, *(f"{c[step]:.1f} ({c[step] / c['Kneser-Ney']:.2f})" for c in columns))

    headings = "known-word perplexity", "keystrokes saved", "top-1", "top-3"
    table("Kneser-Ney → mixture", "text", *headings)
    for name in _SETS[1:]:
        test, typing = data.file(name, "test"), data.file(name, "typing")
        _gains(f"{name}, default", ngram.load(data.model(name)), test, typing)
        _gains(f"{name}, --valid", models[name], test, typing)
        by_line = ngram.train(data.file(name, "train"), valid=data.file(name, "valid"), lines=True)
        _gains(f"{name}, --valid --lines", by_line, test, typing)
    for text in data.texts:
        _gains(text.name, *_last_tenth(text, data.scratch))

    table("Typing aids", "text", "one typo: in the top 3", "inline text: shown", "exactly right")
    for name in _SETS[1:]:
        model, lines = ngram.load(data.model(name)), data.lines(name, "typing")
        row(name, *(f"{share:.1%}" for share in (_typos(model, lines), *_inline(model, lines))))


def _gains(title: str, model: ngram.Model, test: Path, typing: Path) -> None:
    before, after = (model.evaluate(test, method=m).perplexity_known or 0 for m in _METHODS)
    typed = [model.evaluate(typing, typing=True, method=method) for method in _METHODS]
    figures = (
        " → ".join(f"{getattr(each, name):.1%}" for each in typed)
        for name in ("keystrokes_saved", "top1", "top3")
    )
    row(title, f"{before:.1f} → {after:.1f} ({after / before:.2f})", *figures)


def _last_tenth(text: Path, scratch: Path) -> tuple[ngram.Model, Path, Path]:
    whole = text.read_text("utf-8")
    cut = whole.index("\n", len(whole) * 9 // 10)
    parts = whole[:cut], whole[cut:], whole[cut : whole.index("\n", cut + _TYPED_CHARACTERS)]
    paths = [scratch / f"{name}.txt" for name in ("start", "rest", "typed")]
    for path, part in zip(paths, parts, strict=True):
        path.write_text(part, "utf-8")
    return ngram.train(paths[0]), paths[1], paths[2]


def _ablation(model: ngram.Model, data: Data, name: str) -> Iterator[tuple[str, float]]:
    """Each step's weights are fitted anew on the validation text."""
    tables, test = model.tables, data.file(name, "test")
    assert tables.counts is not None
    yield "Kneser-Ney", model.evaluate(test, method="kneser-ney").perplexity_known or 0

    def known_words(mixture: Mixture, path: Path) -> Breakdown:
        corpus = encode(Reader(tables.reading).blocks(path), tables.reading)
        found = []
        for passage in heldout.passages(
            heldout.in_ids_of(tables, corpus), corpus.breaks == NEW_DOCUMENT, remembers=True
        ):
            known = ~np.isin(passage.known(mixture.size), (UNK, BOS))
            found.append([columns[known] for columns in mixture.breakdown(passage)[0]])
        return Breakdown(*map(np.concatenate, zip(*found, strict=True)))

    for step, classes in [
        ("+ a weight for each order", 0),
        ("+ coarse word classes", 1),
        ("+ fine word classes", 2),
    ]:
        mixture = Mixture(tables.counts, tables.classes[:classes], tables.trie.order)
        static = np.array(["recent" not in part.name for part in mixture.parts])
        static[-len(mixture.others[-1].parts) :] = False
        valid, held = (
            (evidence[:, : -mixture.others[-1].evidence_size], masses[:, static], values[:, static])
            for evidence, masses, values in (
                known_words(mixture, data.file(name, part)) for part in ("valid", "test")
            )
        )
        start = Gate.fixed(np.exp(mixture.gate.bias[static]).tolist(), valid[0].shape[1])
        gate = start.fit(*(columns[: fitting.MOST_TOKENS] for columns in valid))
        yield step, np.exp(-np.log(np.vecdot(gate.scales(*held[:2]), held[2])).mean())
    yield "+ memory: the whole mixture", model.evaluate(test).perplexity_known or 0


def _with_a_slip(word: str, chance: random.Random) -> str:
    """A letter dropped, added, changed or swapped, anywhere in the word."""
    at, letter = chance.randrange(len(word) - 1), chance.choice(string.ascii_lowercase)
    head, here, after = word[:at], word[at], word[at + 1 :]
    middle = chance.choice(
        [after, letter + here + after, letter + after, after[0] + here + after[1:]]
    )
    return head + middle


def _typos(model: ngram.Model, lines: list[str]) -> float:
    chance, hits = random.Random(0), []
    for line in lines:
        for match in WORD.finditer(line):
            word = plain(match[0])
            if len(word) >= 5 and word.isalpha() and model.tables.vocabulary.ids[word]:
                while (typed := _with_a_slip(word, chance)) == word:
                    pass
                found = model.suggest(line[: match.start()] + typed).suggestions
                hits.append(word in [plain(each.word) for each in found])
    return float(np.mean(hits))


def _inline(model: ngram.Model, lines: list[str]) -> tuple[float, float]:
    """At what share of keystrokes grey text shows, and how often all its words are right."""
    keystrokes, right, history = 0, [], list[str]()
    for line in lines:
        for end in range(1, len(line)):
            keystrokes += 1
            if inline := model.suggest(line[:end], inline=True, history=history[-30:]).inline:
                rest = plain(line[end:])
                goes_on = WORD.match(inline[-1] + rest[len(inline) :])
                right.append(rest.startswith(plain(inline)) and not (goes_on and goes_on.end() > 1))
        history = [*history, line] if line else []
    return len(right) / keystrokes, float(np.mean(right))
