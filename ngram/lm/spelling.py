"""Words that are one slip of the fingers away from what was typed."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ngram.arrays import Array, narrow
from ngram.lm.vocabulary import Vocabulary


def _backwards(word: str) -> str:
    return chr(len(word)) + word[::-1]


@dataclass(frozen=True)
class Speller:
    by_ending: Array  # the ids of the words, sorted by length, then by their letters backwards

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Speller":
        backwards = [_backwards(key) for key in vocabulary.keys]
        words = range(vocabulary.first_word, vocabulary.size)
        return cls(narrow(np.array(sorted(words, key=backwards.__getitem__), np.int64)))

    def near(self, vocabulary: Vocabulary, typed: str) -> list[int]:
        """Words with one letter more, less, changed or swapped with the next."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        # One slip leaves the first half or the last half whole.
        keys, middle = vocabulary.keys, len(typed) // 2
        start, stop = vocabulary.starting_with(typed[:middle])
        words, ids = keys[start:stop], self.by_ending.data
        for length in range(len(typed) - 1, len(typed) + 2):
            ending = chr(length) + typed[:middle:-1]
            first, last = (
                bisect_left(ids, bound, key=lambda word: _backwards(keys[word]))
                for bound in (ending, ending + "\U0010ffff")
            )
            words += map(keys.__getitem__, ids[first:last])
        found = process.extract(typed, words, scorer=OSA.distance, score_cutoff=1, limit=None)
        return sorted({vocabulary.ids[word] for word, distance, _ in found if distance})
