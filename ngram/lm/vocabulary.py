"""Tokens and their ids: the markers, then punctuation, then words, each sorted."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram.arrays import Array
from ngram.markers import MARKERS, UNK

_LAST_CHARACTER = "\U0010ffff"


def _pack(strings: list[str]) -> Array:
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def _unpack(packed: Array) -> list[str]:
    return str(packed.data, "utf-8").split("\n")


class _Ids(dict[str, int]):
    """Fills as it is used, so a model opens at once. It keeps only the model's own tokens."""

    def __init__(self, search: Callable[[str], int]) -> None:
        super().__init__((marker, i) for i, marker in enumerate(MARKERS))
        self.search = search

    def __missing__(self, key: str) -> int:
        found = self.search(key)
        if found != UNK:
            self[key] = found
        return found


@dataclass(frozen=True)
class Vocabulary:
    packed_keys: Array  # the folded tokens in UTF-8, one a line
    packed_spellings: Array | None  # how each is usually written, if that differs
    size: int
    first_word: int

    @classmethod
    def of(cls, keys: list[str], spellings: list[str], first_word: int) -> "Vocabulary":
        packed = None if spellings == keys else _pack(spellings)
        return cls(_pack(keys), packed, len(keys), first_word)

    @cached_property
    def keys(self) -> list[str]:
        return _unpack(self.packed_keys)

    @cached_property
    def spellings(self) -> list[str]:
        return self.keys if self.packed_spellings is None else _unpack(self.packed_spellings)

    @cached_property
    def ids(self) -> dict[str, int]:
        """`ids[key]` is the id of a folded token, or UNK."""
        keys, sections = self.keys, [(self.first_word, self.size), (len(MARKERS), self.first_word)]

        def search(key: str) -> int:
            for start, stop in sections[: 1 if key.isalnum() else 2]:
                place = bisect_left(keys, key, start, stop)
                if place < stop and keys[place] == key:
                    return place
            return UNK

        return _Ids(search)

    def starting_with(self, prefix: str) -> tuple[int, int]:
        """The range of ids of the words that start with a folded prefix."""
        start = bisect_left(self.keys, prefix, self.first_word)
        return start, bisect_left(self.keys, prefix + _LAST_CHARACTER, start)
