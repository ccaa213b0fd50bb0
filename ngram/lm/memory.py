"""The conversation so far, counted with recent words weighing more. Nothing here is stored."""

import numpy as np

from ngram.arrays import Array, ranges, sort_with_order
from ngram.lm.predictor import Passage
from ngram.markers import BOS, EOS

WINDOW = 2000  # tokens
HALF_WEIGHT_DISTANCE = 30
# WEIGHTS[d] is what an occurrence d tokens back counts for.
WEIGHTS = 1 / (1 + np.arange(WINDOW + 1) / HALF_WEIGHT_DISTANCE)
WEIGHTS[0] = 0
_TOTALS = WEIGHTS.cumsum()
_PAIRS_AT_ONCE = 1 << 18


def _with_histories(tokens: Array) -> tuple[Array, Array, Array, Array]:
    """The predicted tokens' positions, those tokens, and the first and second token before each."""
    places = (tokens != BOS).nonzero()[0]
    padded = np.concatenate(((EOS, EOS), tokens))
    return places, tokens[places], padded[1:][places], padded[places]


class Recent:
    """The memory at one point."""

    def __init__(self, seen: list[int]) -> None:
        # The placeholder at the end stands for the token to come, which gives its history.
        _, words, first, second = _with_histories(np.array([*seen[-2 * WINDOW - 2 :], EOS]))
        past = slice(max(0, len(words) - 1 - WINDOW), -1)
        self.words = words[past]
        self.weights = WEIGHTS[len(self.words) : 0 : -1]
        after_one = self.weights * (first[past] == first[-1])
        # By order: each remembered token's weight if it followed the present history, else 0.
        after_two = after_one * (second[past] == second[-1])
        self.matching = np.array([self.weights, after_one, after_two])


class Replay:
    """The memory before each token of a passage. Results have 0 at each <s>."""

    def __init__(self, passage: Passage) -> None:
        # Small local ids let three of them share one key.
        tokens = np.unique(np.append((0, 1, 2), passage.tokens), return_inverse=True)[1][3:]
        places, words, first, second = _with_histories(tokens)
        self.tokens = passage.tokens[places]
        self._scored = passage.tokens[passage.first :]
        self._first = int(places.searchsorted(passage.first))
        self._slots = places[self._first :] - passage.first
        self._length = len(tokens) - passage.first
        self._targets = np.arange(self._first, len(places))
        documents = places.searchsorted(passage.documents)
        starts = documents[documents.searchsorted(self._targets, "right") - 1]
        self._oldest = np.maximum(starts, self._targets - WINDOW)

        size = len(tokens) + 3
        history = second * size + first
        total = np.zeros(self._length)
        total[self._slots] = _TOTALS[self._targets - self._oldest]
        # By order: the weighted count of the n-gram, and of its history.
        self.counts = [self.recall(keys * size + words) for keys in (0, first, history)]
        self.totals = [total, self.recall(first), self.recall(history)]

    def is_trained(self, size: int) -> Array:
        """False for a word that only the memory has: it is a word of its own, no longer <unk>."""
        trained: Array = (self._scored < size) | (self.counts[0] == 0)
        return trained

    def recall(self, keys: Array) -> Array:
        """For each token, the summed weight of the earlier ones that have the same key."""
        ordered, origin = sort_with_order(keys)
        here = (origin >= self._first).nonzero()[0]
        target = origin[here] - self._first
        base = ordered * len(keys)
        oldest = (base + origin).searchsorted(base[here] + self._oldest[target])
        lengths = here - oldest
        sums = np.zeros(self._length)
        batches = int(lengths.sum()) // _PAIRS_AT_ONCE + 1
        step = len(here) // batches + 1
        for start in range(0, len(here), step):
            part = slice(start, start + step)
            owner = np.arange(len(here[part])).repeat(lengths[part])
            distance = origin[here[part]][owner] - origin[ranges(oldest[part], lengths[part])]
            sums[self._slots[target[part]]] = np.bincount(owner, WEIGHTS[distance], len(here[part]))
        return sums
