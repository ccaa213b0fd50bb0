"""An ARPA file's lines in, columns of numbers out. Errors give the line."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter
from typing import IO, Any, NamedTuple

import numpy as np

from ngram.arrays import Array
from ngram.errors import NgramError
from ngram.store.arpa_out import LOG_ZERO, READING_NOTE
from ngram.text.reading import Reading

HIGHEST_ORDER = 20
_LONGEST_PREAMBLE = 1 << 20
_BLOCK = 1 << 18
_LARGEST_LOG = 30  # a back-off may exceed 1, but not by this much
_COUNT = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")
_HEADING = re.compile(rb"[ \t]*\\(?:(\d+)-grams:|end\\)[ \t]*(?:\n|\Z)")


class Entries(NamedTuple):
    """Lines of one order."""

    tokens: Array  # a row per position
    log_probability: Array
    log_backoff: Array


@dataclass
class Parser:
    name: str
    text: IO[str]
    tick: Callable[[], None]
    reading: Reading = Reading.TOKENIZED
    line: int = 0  # how many have been read
    words: defaultdict[bytes, int] = field(default_factory=lambda: defaultdict(count().__next__))

    def error(self, problem: str, ahead: int = 0) -> NgramError:
        return NgramError(f"Line {self.line + ahead} of {self.name}: {problem}")

    def parse(self) -> list[Entries]:
        """The entries of each order from 1."""
        expected = self._header()
        sections, pending = list[Entries](), list[Entries]()
        for block, heading in self._blocks():
            n = len(sections) + 1
            pending.append(self._entries(block, n))
            self.line += block.count(b"\n")
            if heading is None:
                continue
            self.line += 1
            sections.append(Entries(*(np.concatenate(c, -1) for c in zip(*pending, strict=True))))
            pending, found = [], len(sections[-1].log_probability)
            if found != expected[n - 1]:
                raise self.error(
                    f"{found} {n}-grams end here, but the header says {expected[n - 1]}."
                )
            # Some tools leave out the heading of an order that has no entries.
            if not heading[1] and not any(expected[n:]):
                return sections
            if n == len(expected) or int(heading[1] or 0) != n + 1:
                wanted = "\\end\\" if n == len(expected) else f"\\{n + 1}-grams:"
                raise self.error(f"expected {wanted}, as the header has {len(expected)} orders.")
            self.words.default_factory = None
        raise self.error("the file ends before \\end\\, so it was cut short.")

    def _header(self) -> list[int]:
        expected: list[int] | None = None
        budget = _LONGEST_PREAMBLE
        while budget > 0 and (raw := self.text.readline(budget)):
            self.line, budget, line = self.line + 1, budget - len(raw), raw.strip()
            if line == "\\data\\":
                expected = []
            elif expected is None:
                if (reading := line.removeprefix(READING_NOTE)) != line and reading in list(
                    Reading
                ):
                    self.reading = Reading(reading)
            elif (size := _COUNT.fullmatch(line)) and int(size[1]) == len(expected) + 1:
                expected.append(int(size[2]))
            elif line == "\\1-grams:" and 0 < len(expected) <= HIGHEST_ORDER:
                return expected
            elif line and expected:
                raise self.error(
                    f"expected 'ngram N=count', up to order {HIGHEST_ORDER}, or \\1-grams:."
                )
            elif line:
                expected = None  # that was prose about the format
        if expected is None:
            raise NgramError(
                f"{self.name} is neither a model file nor an ARPA file. "
                "To make a model from text, use train."
            )
        raise self.error("the file ends in its header, so it was cut short.")

    def _blocks(self) -> Iterator[tuple[bytes, re.Match[bytes] | None]]:
        """Runs of whole lines, each with the heading that ends it, if one does."""
        while block := (self.text.read(_BLOCK) + self.text.readline()).encode():
            start = place = 0
            while (slash := block.find(b"\\", place)) >= 0:
                heading = _HEADING.match(block, block.rfind(b"\n", 0, slash) + 1)
                place = heading.end() if heading else block.find(b"\n", slash) + 1 or len(block)
                if heading:
                    yield block[start : heading.start()], heading
                    start = place
            yield block[start:], None
            self.tick()

    def _entries(self, block: bytes, n: int) -> Entries:
        lines, firsts, widths = _filled_lines(block)
        if len(wrong := lines[(widths <= n) | (widths > n + 2)]):
            raise self.error(
                f"expected a log probability, {n} tokens and perhaps a back-off. "
                "The file may be cut short.",
                wrong[0] + 1,
            )
        fields = block.split()
        regular = len(widths) and widths.min() == widths.max()

        def column(offset: int, dtype: type, convert: Callable[[list[bytes]], Array]) -> Array:
            rows = np.flatnonzero(widths > offset)
            values: Array = np.zeros(len(lines), dtype)
            if not len(rows):
                return values
            cells = (
                fields[offset :: widths[0]]
                if regular
                else list(_pick(fields, (firsts[rows] + offset).tolist()))
            )
            try:
                values[rows] = convert(cells)
            except (KeyError, ValueError):
                problem = "is not a number" if convert is _logs else "is not among the 1-grams"
                bad = next(i for i, cell in enumerate(cells) if _fails(convert, cell))
                shown = cells[bad].decode()[:40]
                raise self.error(f"{shown!r} {problem}.", lines[rows[bad]] + 1) from None
            return values

        logs = [column(offset, np.float32, _logs) for offset in (0, n + 1)]
        if len(odd := lines[~(np.maximum(*logs) < _LARGEST_LOG)]):
            raise self.error("this is no log10 of a probability or a back-off.", odd[0] + 1)
        tokens = np.array([column(i + 1, np.uint32, self._ids) for i in range(n)])
        return Entries(tokens, *(np.where(log == -np.inf, LOG_ZERO, log) for log in logs))

    def _ids(self, cells: list[bytes]) -> Array:
        return np.frombuffer(array("I", _pick(self.words, cells)), np.uint32)


def _pick(source: Any, keys: list[Any]) -> tuple[Any, ...]:
    """The quickest way to look up many keys. With one key, itemgetter would return no tuple."""
    return itemgetter(*keys)(source) if len(keys) > 1 else (source[keys[0]],)


def _logs(cells: list[bytes]) -> Array:
    with np.errstate(over="ignore"):
        return np.fromiter(map(float, cells), np.float32, len(cells))


def _fails(convert: Callable[[list[bytes]], Array], cell: bytes) -> bool:
    try:
        convert([cell])
    except (KeyError, ValueError):
        return True
    return False


def _filled_lines(block: bytes) -> tuple[Array, Array, Array]:
    """For each line that is not blank: its number, its first field and its number of fields."""
    raw = np.frombuffer(b"\n" + block + b"\n", np.uint8)
    space = (raw == ord(" ")) | (raw - np.uint8(ord("\t")) < 5)
    firsts = np.flatnonzero(space[:-1] > space[1:]).searchsorted(np.flatnonzero(raw == ord("\n")))
    lines = np.flatnonzero(widths := np.diff(firsts))
    return lines, firsts[lines], widths[lines]
