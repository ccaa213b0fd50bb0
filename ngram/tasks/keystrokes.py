"""A simulated typist, who takes the wanted word as soon as it is among three suggestions."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ngram.errors import NgramError
from ngram.lm.memory import WINDOW
from ngram.progress import Progress, silent
from ngram.tasks.engine import Engine
from ngram.tasks.suggest import suggest
from ngram.tasks.transcript import Transcript

WORD = re.compile(r"\w+(?:['’]\w+)*")


class Savings(NamedTuple):
    top1: float
    top3: float
    keystrokes_saved: float


def plain(word: str) -> str:
    return word.casefold().replace("’", "'")


def with_history(engine: Engine, lines: Iterable[str]) -> Iterator[tuple[str, Transcript]]:
    """Each line, and a transcript of its document's earlier lines."""
    earlier = Transcript(engine)
    recent: deque[list[str]] = deque(maxlen=WINDOW // 2)  # a sentence is at least two tokens
    for line in lines:
        sentences = engine.tables.reading.sentences(line)
        if not sentences:
            recent.clear()
        else:
            yield line, earlier
            recent += sentences
        if not sentences or len(earlier.seen) > 20 * WINDOW:
            earlier, sentences = Transcript(engine), list(recent)
        if engine.predictor.remembers:
            earlier.add([*sentences, []])


def simulate(engine: Engine, lines: list[str], progress: Progress = silent) -> Savings:
    words = first = among = cost = full = 0
    for done, (line, earlier) in enumerate(with_history(engine, lines)):
        progress("Typing", done / len(lines))
        for match in WORD.finditer(line):
            wanted, letters = plain(match[0]), len(match[0])
            spent = letters + 1
            for typed in range(letters):
                found = suggest(earlier.fork(), line[: match.start() + typed], 3).suggestions
                offered = [plain(suggestion.word) for suggestion in found]
                if wanted in offered:
                    spent = typed + 1
                    first += typed == 0 and offered[0] == wanted
                    break
            words, among = words + 1, among + (spent == 1)
            cost, full = cost + spent, full + letters + 1
    if not words:
        raise NgramError("There are no words to type in this text.")
    return Savings(first / words, among / words, 1 - cost / full)
