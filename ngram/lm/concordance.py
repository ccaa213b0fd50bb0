"""The training text itself, searchable: where does this run of tokens occur?"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram.arrays import Array
from ngram.markers import BOS, EOS

_USUAL_MATCHES = 16


@dataclass(frozen=True)
class Concordance:
    tokens: Array
    breaks: Array  # what stands before each sentence
    index: Array  # every position, sorted by the `depth` tokens from there, up to a </s>
    depth: int

    @cached_property
    def sentence_starts(self) -> Array:
        return np.sort(self.find([BOS]))

    def find(self, phrase: list[int]) -> Array:
        """The positions at which a part of one sentence starts."""
        tokens, index = self.tokens.data, self.index.data
        # The end of a phrase is searched for, because its start is often a plain <s>.
        skipped = max(0, len(phrase) - self.depth)
        end, length = phrase[skipped:], len(phrase) - skipped

        def opening(place: int) -> list[int]:
            return tokens[place : place + length].tolist()

        first = bisect_left(index, end, key=opening)
        if first == len(index) or opening(index[first]) != end:
            return np.zeros(0, np.int64)
        near = min(first + _USUAL_MATCHES, len(index) - 1)
        stop = near if opening(index[near]) != end else len(index)
        last = bisect_right(index, end, first, stop, key=opening)
        places = self.index[first:last].astype(np.int64) - skipped
        for offset in range(skipped - 1, -1, -1):
            places = places[self.tokens[places + offset] == phrase[offset]]
        return places

    def longest_match(self, sentence: list[int], shortest: int = 1) -> tuple[int, Array]:
        """The longest ending of some tokens that occurs: its length, and where each match ends.

        It may give up, with length 0, once that cannot reach `shortest`.
        """
        length, shortest = min(self.depth, len(sentence)), min(self.depth, shortest)
        while length >= shortest and not len(places := self.find(sentence[-length:])):
            length -= 1
        if length < shortest:
            return 0, np.zeros(0, np.int64)
        while length < len(sentence):
            longer = places[self.tokens[places - 1] == sentence[-length - 1]] - 1
            if not len(longer):
                break
            places, length = longer, length + 1
        return length, places + length

    def around(self, start: int, stop: int, reach: int) -> tuple[list[int], list[int]]:
        """Up to `reach` tokens before and after a stretch, within its sentence, with markers."""
        before = self.tokens[max(0, start - reach) : start + 1].tolist()
        after = self.tokens[stop - 1 : stop + reach].tolist()
        if BOS in before:
            before = before[len(before) - 1 - before[::-1].index(BOS) :]
        if EOS in after:
            after = after[: after.index(EOS) + 1]
        return before[:-1], after[1:]
