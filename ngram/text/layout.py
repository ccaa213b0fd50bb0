"""Undo what a file's layout did to its text: hard wraps, and Project Gutenberg's wrapping."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import IO

from ngram.text.reading import Reading

BLOCK_CHARACTERS = 1 << 20
_LONGEST_WRAPPED_PARAGRAPH = 1000  # lines
_WIDTHS = range(30, 161)
_LINES_A_SENTENCE = 12  # on average, at most
_FULL = 0.85  # of the width; wrapping by hand leaves some room

_GUTENBERG_MARK = re.compile(
    r"^\W*\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG[^*]*\*+"
    r"|^(End) of (?:the )?Project Gutenberg.*",
    re.MULTILINE | re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’)\]_]*$")
_INNER_STOP = re.compile(r"[.!?…][\"'”’)]* |[。！？]")


def blocks(text: IO[str], reading: Reading) -> Iterator[str]:
    """One file in blocks of whole lines, and then a blank line."""
    width, inside = None, True
    for number, block in enumerate(_paragraph_blocks(text)):
        if number == 0:
            block = block.removeprefix("\ufeff")
        if reading is not Reading.TOKENIZED and (not inside or "GUTENBERG" in block):
            block, inside = _without_gutenberg(block, inside and number > 0, number == 0)
        if reading is Reading.PROSE:
            if number == 0:
                width = wrap_width(_lines(block))
            if width:
                block = unwrap(_lines(block), width)
        if block:
            yield block
    yield "\n"


def _paragraph_blocks(text: IO[str]) -> Iterator[str]:
    while block := text.read(BLOCK_CHARACTERS):
        rest = [text.readline()]
        for line in islice(iter(text.readline, ""), _LONGEST_WRAPPED_PARAGRAPH):
            rest.append(line)
            if line.isspace() or len(line) > _WIDTHS.stop:
                break
        yield block + "".join(rest)


def _without_gutenberg(block: str, inside: bool, first: bool) -> tuple[str, bool]:
    """What lies inside a book, and whether the block ends inside one."""
    marks = list(_GUTENBERG_MARK.finditer(block))
    if first:
        inside = not marks or (marks[0][1] or "").upper() != "START"
    kept, start = [], 0
    for mark in marks:
        if inside:
            kept.append(block[start : mark.start()])
        inside, start = (mark[1] or "").upper() == "START", mark.end()
    return "".join(kept) + block[start:] * inside, inside


def _lines(block: str) -> list[str]:
    return [line.rstrip() for line in Reading.PROSE.clean(block).split("\n")]


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next line's first word had no room on this one."""
    return len(line) + 1 + len(following.lstrip().partition(" ")[0]) > _FULL * width


def wrap_width(lines: list[str]) -> int | None:
    """The column at which lines are wrapped, if most that run on mid-sentence are full."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 49 // 50] if lengths else 0
    if width not in _WIDTHS:
        return None
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    open_ended = [pair for pair in breaks if not _SENTENCE_END.search(pair[0])]
    wraps = [following for line, following in open_ended if _is_full(line, following, width)]
    # Verse, lists and logs have lines of like length too. But those start with a capital, a digit
    # or a mark, or hold next to no sentence ends.
    starts = [following.lstrip()[0] for following in wraps]
    fresh = sum(start.isupper() or not start.isalpha() for start in starts)
    stops = sum(bool(_SENTENCE_END.search(line) or _INNER_STOP.search(line)) for line in lines)
    wrapped = len(wraps) > max(0.7 * len(open_ended), 0.2 * len(breaks), 1.3 * fresh)
    return width if wrapped and len(wraps) < _LINES_A_SENTENCE * stops else None


def unwrap(lines: list[str], width: int) -> str:
    pieces: list[str] = []
    for line, following in pairwise(lines):
        runs_on = (
            line and following and len(line) <= width / _FULL and _is_full(line, following, width)
        )
        pieces += (line, " " if runs_on else "\n")
    return "".join(pieces) + lines[-1]
