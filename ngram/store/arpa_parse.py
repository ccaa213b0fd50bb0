"""The structure of an ARPA file: its header and its sections. Errors give the line."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import IO

import numpy as np

from ngram.errors import NgramError
from ngram.store.arpa_lines import Entries, each, read_entries
from ngram.store.arpa_out import READING_NOTE
from ngram.text.fields import Recalled
from ngram.text.reading import Reading

HIGHEST_ORDER = 20
_LONGEST_PREAMBLE = 1 << 20
_BLOCK = 1 << 19
_COUNT = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")
_HEADING = re.compile(rb"[ \t]*\\(?:(\d+)-grams:|end\\)[ \t]*(?:\n|\Z)")


class Parser:
    def __init__(self, name: str, text: IO[str], tick: Callable[[], None]) -> None:
        self.name, self.text, self.tick = name, text, tick
        self.reading = Reading.TOKENIZED
        self.line = 0  # how many have been read
        self.words: defaultdict[str, int] = defaultdict(count().__next__)
        self._ids = partial(Recalled().numbers, partial(each, self.words.__getitem__, np.int32))

    def error(self, problem: str, ahead: int = 0) -> NgramError:
        return NgramError(f"Line {self.line + ahead} of {self.name}: {problem}")

    def parse(self) -> list[Entries]:
        """The entries of each order from 1."""
        expected = self._header()
        sections, pending = list[Entries](), list[Entries]()
        for block, heading in self._blocks():
            n = len(sections) + 1
            entries, lines = read_entries(block, n, self._ids, self.error)
            pending.append(entries)
            self.line += lines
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
