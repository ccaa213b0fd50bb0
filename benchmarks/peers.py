"""Speed and size beside KenLM, Presage and markovify. Their programs must be on PATH."""

import heapq
import random
from collections import Counter
from functools import partial
from pathlib import Path

import kenlm
import markovify

import ngram
from benchmarks.data import Data
from benchmarks.measure import Cost, in_turns, milliseconds, ours, percentile, process, row, table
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

    def full_scores(file: Path) -> float:
        with file.open(encoding="utf-8") as lines:
            return float(sum(log for line in lines for log, _, _ in peer.full_scores(line)))

    found = model.evaluate(text)
    if abs(found.log10 / full_scores(text) - 1) > 1e-4:
        raise RuntimeError("The two models disagree.")
    own, theirs = in_turns([model.evaluate, full_scores], [text] * 7, 1)
    work = f"evaluate {found.tokens:,} tokens with {name}, median ms (KenLM)"
    _compare(work, percentile(own), percentile(theirs))


def _as_you_type(data: Data) -> None:
    model, peer = ngram.load(data.model("chat")), Presage(data.file("chat", "train"), data.scratch)
    scattered = data.keystrokes("chat", 2000)
    in_turns([model.suggest, peer.suggest], scattered[::2])  # warms each one's files
    lines = [line[:60] for line in data.lines("chat", "typing")[:100]]
    for work, drafts in [
        ("as you type", [line[:end] for line in lines for end in range(len(line))][:2000]),
        ("at unrelated keystrokes", scattered[1::2]),
    ]:
        own, theirs = map(percentile, in_turns([model.suggest, peer.suggest], drafts))
        _compare(f"top 3 {work} on chat, median ms (Presage)", own, theirs)


def _generation(data: Data) -> None:
    peer = markovify.NewlineText(data.file("chat", "train").read_text("utf-8"), well_formed=False)
    model, words = ngram.load(data.model("chat")), Counter[str]()

    def write(writer: str, seed: int) -> None:
        is_peer = writer == "markovify"
        text = peer.make_sentence() if is_peer else model.generate(seed=seed, method=writer).text
        words[writer] += len((text or "").split())

    random.seed(0)
    writers = ["markovify", "mixture", "kneser-ney", "backoff"]
    rivals = [partial(write, writer) for writer in writers]
    in_turns(rivals, range(1000, 1500))  # brings the mapped model into memory, where the peer's is
    words.clear()
    times = in_turns(rivals, range(1000))
    theirs, *own = (sum(spent) / words[w] for w, spent in zip(writers, times, strict=True))
    for method, cost in zip(writers[1:], own, strict=True):
        _compare(f"generation on chat by {method}, ms a word (markovify)", cost, theirs)
