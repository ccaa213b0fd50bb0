"""Speed and size beside KenLM, Presage and markovify. Their programs must be on PATH."""

import heapq
import random
from collections.abc import Callable
from pathlib import Path

import kenlm
import markovify

import ngram
from benchmarks.data import Data
from benchmarks.measure import Cost, milliseconds, ours, percentile, process, row, seconds, table
from benchmarks.presage import Presage


def run(data: Data) -> None:
    table("Beside the peers", "work", "ours", "peer", "peer / ours")
    _training(data)
    for name in ("ptb", "chat"):
        _build(data, name)
        _top_three(data, name)
    for name in ("ptb", "chat", "swiftkey"):
        _evaluation(data, name, data.tokenized(name, "test"))
    _evaluation(data, "swiftkey", data.tokenized("chat", "train"))
    _as_you_type(data)
    _generation(data)


def _compare(work: str, own: float, peer: float) -> None:
    row(work, own, peer, peer / own)


def _paths(data: Data, name: str) -> list[Path]:
    return [data.scratch / f"{name}-kn.{ending}" for ending in ("ngram", "arpa", "binary")]


def _build(data: Data, name: str) -> tuple[Cost, Cost, Cost]:
    text, (model, arpa, binary) = data.tokenized(name, "train"), _paths(data, name)
    return (
        ours("train", text, "-o", model, "--tokenized", "--method", "kneser-ney"),
        process("lmplz", "-o", 5, "-S", "1G", "-T", data.scratch, "--text", text, "--arpa", arpa),
        process("build_binary", arpa, binary),
    )


def _training(data: Data) -> None:
    own, estimate, compile_ = _build(data, "swiftkey")
    model, arpa, binary = _paths(data, "swiftkey")
    both = estimate.seconds + compile_.seconds
    _compare("tokenized SwiftKey to a Kneser-Ney file, s (KenLM)", own.seconds, both)
    _compare("its peak memory, MB", own.resident, max(estimate.resident, compile_.resident))
    _compare("its size, MB", model.stat().st_size / 1e6, binary.stat().st_size / 1e6)
    mixture = ours(
        "train", data.file("swiftkey", "train"), "-o", data.scratch / "swiftkey-default.ngram"
    )
    _compare("raw SwiftKey to a mixture file, s (KenLM, as above)", mixture.seconds, both)
    written, read = data.scratch / "out.arpa", data.scratch / "in.ngram"
    _compare("ARPA out, s (lmplz)", ours("convert", model, written).seconds, estimate.seconds)
    _compare("ARPA in, s (build_binary)", ours("convert", arpa, read).seconds, compile_.seconds)
    for path in (written, read, arpa):
        path.unlink()


def _top_three(data: Data, name: str) -> None:
    path, _, binary = _paths(data, name)
    model, peer = ngram.load(path), kenlm.Model(str(binary))
    words = model.tables.vocabulary.keys[model.tables.vocabulary.first_word :]
    chance, lines = random.Random(0), data.tokenized(name, "test").read_text("utf-8").splitlines()
    histories = [s[: chance.randrange(len(s))] for s in map(str.split, chance.sample(lines, 300))]

    def scan(history: list[str]) -> list[str]:
        state, after = kenlm.State(), kenlm.State()
        peer.BeginSentenceWrite(state)
        for word in history:
            peer.BaseScore(state, word, after)
            state, after = after, state
        return heapq.nlargest(3, words, key=lambda word: peer.BaseScore(state, word, after))

    own = milliseconds(model.suggest, [" ".join([*history, ""]) for history in histories])
    work = f"top 3 next words on {name}, median ms (KenLM)"
    _compare(work, percentile(own), percentile(milliseconds(scan, histories)))


def _evaluation(data: Data, name: str, text: Path) -> None:
    path, _, binary = _paths(data, name)
    model, peer = ngram.load(path), kenlm.Model(str(binary))

    def full_scores() -> float:
        with text.open(encoding="utf-8") as lines:
            return float(sum(log for line in lines for log, _, _ in peer.full_scores(line)))

    found = model.evaluate(text)
    if abs(found.log10 / full_scores() - 1) > 1e-4:
        raise RuntimeError("The two models disagree.")
    own = milliseconds(model.evaluate, [text] * 7)
    theirs = milliseconds(lambda _: full_scores(), range(7))
    work = f"evaluate {found.tokens:,} tokens with {name}, median ms (KenLM)"
    _compare(work, percentile(own), percentile(theirs))


def _as_you_type(data: Data) -> None:
    model, drafts = ngram.load(data.model("chat")), data.keystrokes("chat", 2000)
    peer = Presage(data.file("chat", "train"), data.scratch)
    # The first half only warms each one's files.
    own, theirs = (
        milliseconds(s.suggest, drafts[::2] + drafts[1::2])[1000:] for s in (model, peer)
    )
    _compare("top 3 as you type on chat, median ms (Presage)", percentile(own), percentile(theirs))


def _generation(data: Data) -> None:
    def per_word(write: Callable[[int], str | None]) -> float:
        texts: list[str] = []
        spent = seconds(lambda: texts.extend(write(seed) or "" for seed in range(1000)))
        return 1000 * spent / len(" ".join(texts).split())

    peer = markovify.NewlineText(data.file("chat", "train").read_text("utf-8"), well_formed=False)
    random.seed(0)
    theirs, model = per_word(lambda _: peer.make_sentence()), ngram.load(data.model("chat"))
    for method in ("mixture", "kneser-ney", "backoff"):
        own = per_word(lambda seed: model.generate(seed=seed, method=method).text)  # noqa: B023
        _compare(f"generation on chat by {method}, ms a word (markovify)", own, theirs)
