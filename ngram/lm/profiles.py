"""N-grams with their counts in; a table of the different profiles, and each one's row, out."""

from typing import NamedTuple

import numpy as np

from ngram.arrays import Array, run_starts, sort_with_order
from ngram.lm.counts import Profile
from ngram.spool import Spool, converted

_FIELDS = len(Profile._fields)
_SMALL_BITS = 4  # the nine counts of a rare n-gram fit one integer at this width
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Grams(NamedTuple):
    """The n-grams of one order in one range, with nodes numbered from 0."""

    prefix: Array
    last: Array
    seen: Array
    adjusted: Array


def of(grams: Grams, followers: Grams | None) -> tuple[Array, Array]:
    """Each n-gram's row, and the table of the different profiles."""
    columns = np.zeros((_FIELDS - 1, len(grams.seen)), np.uint32)
    columns[0], columns[1] = grams.seen, grams.adjusted
    if followers is not None:
        first = np.flatnonzero(run_starts(followers.prefix))
        histories = followers.prefix[first]
        sums = [followers.seen > 0]
        for counts in (followers.seen, followers.adjusted):
            sums += [counts, counts == 1, counts == 2]
        for column, values in zip(columns[2:], sums, strict=True):
            column[histories] = np.add.reduceat(values, first, dtype=np.uint32)

    signature = np.zeros(len(grams.seen), np.int64)
    for column in columns:
        signature <<= _SMALL_BITS
        signature |= column
    common = np.flatnonzero((columns[0] | columns[3]) >> _SMALL_BITS)
    signature[common] = common + (1 << _SMALL_BITS * len(columns))
    ordered, moved = sort_with_order(signature)
    starts = run_starts(ordered)
    rows = np.empty(len(signature), np.uint32)
    rows[moved] = starts.cumsum() - 1
    first = np.flatnonzero(starts)
    sharers = np.diff(first, append=len(rows)).astype(np.uint32)
    return rows, np.vstack([columns[:, moved[first]], sharers])


def of_root(rows: Array, table: Array) -> tuple[Array, Array]:
    """The same for the empty history, given those of the unigrams."""
    seen, adjusted = table[:2, rows[:-1]].astype(np.int64)
    unigrams, one = Grams(np.zeros(len(seen), np.int64), seen, seen, adjusted), np.ones(1, np.int64)
    root = of(Grams(one, one, one * seen.sum(), one), unigrams)[1]
    return np.array([1, 0], np.uint16), np.hstack([np.zeros_like(root), root])


class Gathered:
    """One order's rows and profiles, from range after range."""

    def __init__(self) -> None:
        self.rows, self.tables, self.size = Spool(np.uint32), [np.zeros((_FIELDS, 1), np.uint32)], 1

    def add(self, rows: Array, table: Array) -> None:
        self.rows.append(rows + self.size)
        self.tables.append(table)
        self.size += table.shape[1]

    def finish(self) -> tuple[Array, Array]:
        """Merge the profiles that several ranges have: a method is worked out once for each."""
        table, self.tables = np.hstack(self.tables), []
        hashes = np.zeros(self.size, np.uint64)
        for column in table[:-1]:
            hashes = (hashes + column) * _MIXER
        # Equal profiles become neighbours. Those of rare n-grams, which are read most, come first.
        order = (table[0].astype(np.uint64) << 32 | hashes >> 32).argsort(kind="stable")
        table = table.take(order, axis=1)
        starts = np.logical_or.reduce([run_starts(column) for column in table[:-1]])
        first = np.flatnonzero(starts)
        merged = table.take(first, axis=1)
        merged[-1] = np.add.reduceat(table[-1], first)
        new_row = np.empty(self.size, np.uint16 if len(first) <= 1 << 16 else np.uint32)
        new_row[order] = starts.cumsum() - 1
        self.rows.append(np.zeros(1))
        return converted(self.rows.finish(), new_row.dtype, new_row.take), merged
