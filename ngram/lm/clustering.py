"""Bigram counts in, a class for each word out.

This is the exchange algorithm (Kneser and Ney 1993), except that most words move at once: one
matrix product scores every word against every class, by the classes of its neighbours.
"""

import numpy as np

from ngram.arrays import Array, slices, sort_with_order
from ngram.lm.counts import Counts
from ngram.markers import BOS, EOS, UNK

RARE = UNK  # the class of words too rare to place, and of unknown words
_MIN_COUNT = 3
_ROUNDS = 9
_MOVING_WORDS = 8_000  # the most frequent words shape the classes; the rest join at the end
_MOVING_SHARE = 0.7  # if all moved at once, pairs of words would swap for ever
_ALONE_SHARE = 0.2  # of the classes, these hold one very frequent word each
_PRIOR = 0.1
_BATCH_CELLS = 1 << 21


class _Neighbours:
    """The bigrams, sorted by the frequency rank of one of their two words."""

    def __init__(self, word: Array, neighbour: Array, count: Array) -> None:
        _, order = sort_with_order(word.astype(np.int64))
        self.word, self.neighbour, self.count = word[order], neighbour[order], count[order]

    def by_class(self, words: slice, classes: Array, size: int) -> Array:
        """How often each word stands beside each class."""
        part = slice(*self.word.searchsorted(np.array([words.start, words.stop], np.int32)))
        cells = (self.word[part] - words.start) * size + classes[self.neighbour[part]]
        table = np.bincount(cells, self.count[part], (words.stop - words.start) * size)
        return table.astype(np.float32).reshape(-1, size)

    def class_pairs(self, classes: Array, size: int) -> Array:
        """How often each class stands beside each class."""
        table = np.zeros(size * size)
        for part in slices(len(self.word), _BATCH_CELLS):
            cells = classes[self.word[part]] * size + classes[self.neighbour[part]]
            table += np.bincount(cells, self.count[part], size * size)
        return table.astype(np.float32).reshape(size, size)


def _sides(counts: Counts, rank: Array) -> tuple[_Neighbours, _Neighbours]:
    """The words after each word, and those before it."""
    keys, rank = counts.trie.keys[2], rank.astype(np.int32)
    first, second, count = (
        rank[keys // len(rank)],
        rank[keys % len(rank)],
        counts.seen(2, slice(0, -1)),
    )
    return _Neighbours(first, second, count), _Neighbours(second, first, count)


def cluster(counts: Counts, size: int) -> Array:
    """At most `size` classes. The markers keep their ids as class ids."""
    seen = counts.seen(1, slice(0, -1)).astype(np.int64)
    seen[[BOS, EOS]], seen[UNK] = seen.max() + _MIN_COUNT, 0
    by_rank = np.argsort(-seen, kind="stable")
    rank = by_rank.argsort()
    placeable = int((seen >= _MIN_COUNT).sum())
    size = min(size, placeable + 1)
    sides = _sides(counts, rank)

    classes = np.full(len(seen), RARE)
    classes[: size - 1] = np.arange(1, size)  # ranks 0 and 1 are <s> and </s>
    alone = max(2, int(size * _ALONE_SHARE))
    random = np.random.default_rng(0)
    for turn in range(_ROUNDS + 1):
        last = turn == _ROUNDS
        start = alone if _ROUNDS // 2 <= turn < _ROUNDS else size - 1  # seeds hold still at first
        stop = placeable if last else min(placeable, _MOVING_WORDS, int(2 * size * 1.8**turn))
        table, moved = sides[0].class_pairs(classes, size), classes.copy()
        for part in slices(stop - start, _BATCH_CELLS // size):
            words = slice(start + part.start, start + part.stop)
            fit = _fit(sides[0].by_class(words, classes, size), table, classes[words])
            fit += _fit(sides[1].by_class(words, classes, size), table.T, classes[words])
            fit[:, 1 : alone + 1] = -np.inf
            moves = last | (random.random(len(fit)) < _MOVING_SHARE)
            moved[words] = np.where(moves, fit.argmax(axis=1), classes[words])
        classes = moved
    return np.unique(classes, return_inverse=True)[1][rank].astype(np.uint16)


def _fit(neighbours: Array, table: Array, own: Array) -> Array:
    """The log-likelihood of each word's neighbours, were it in each class."""
    prior = table.sum(axis=0) / table.sum() * len(table) * _PRIOR + 1e-6
    table = table + prior
    totals = table.sum(axis=1)
    fit: Array = neighbours @ np.log(table / totals[:, None]).T
    # A word's own counts are left out of its class, or it would never leave.
    rest = np.log(np.maximum(table[own] - neighbours, prior))
    sizes = neighbours.sum(axis=1)
    rest_totals = np.maximum(totals[own] - sizes, prior.sum())
    fit[np.arange(len(own)), own] = (neighbours * rest).sum(axis=1) - sizes * np.log(rest_totals)
    return fit
