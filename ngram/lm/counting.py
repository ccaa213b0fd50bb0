"""Token ids in, Counts out.

Positions are dealt into ranges of their first token. The n-grams of one range need nothing from
another, so ranges are counted on several threads, in bounded memory, and simply laid end to end.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from threading import Lock

import numpy as np

from ngram.arrays import Array, in_parallel, run_starts, slices, sort_with_order
from ngram.lm.counts import Counts, Profile
from ngram.lm.trie import Trie
from ngram.markers import BOS, EOS
from ngram.progress import Progress, silent
from ngram.spool import Spool, converted

RANGE_TOKENS = 1 << 17
_DEAL_TOKENS = 1 << 21
_HUGE_RANGE = 1 << 22  # one very common token; two such ranges at once would double the memory
_FIELDS = len(Profile._fields)
_SMALL_BITS = 4  # the nine counts of a rare n-gram fit one integer at this width


@dataclass
class _Order:
    """The n-grams of one order in one range, with nodes numbered from 0."""

    prefix: Array
    last: Array
    seen: Array
    adjusted: Array


def token_counts(tokens: Array, size: int) -> Array:
    parts = (np.bincount(tokens[part], minlength=size) for part in slices(len(tokens), 1 << 22))
    return sum(parts, np.zeros(size, np.int64))


def deal(first: Array, size: int) -> tuple[int, Iterator[tuple[range, Array]]]:
    """Cut the values of `first` into ranges of about equal weight.

    Returns the number of ranges, and for each its values and the positions that hold them.
    """
    running = token_counts(first, size).cumsum()
    cuts = running.searchsorted(np.arange(RANGE_TOKENS, len(first), RANGE_TOKENS))
    bounds = sorted({0, size, *cuts.tolist(), *(cuts + 1).tolist()})

    def sort_part(part: slice) -> tuple[Array, Array]:
        ordered, order = sort_with_order(first[part].astype(np.int64))
        return order + part.start, ordered.searchsorted(bounds) + part.start

    spool, parts = Spool(np.uint32), []
    for positions, at in in_parallel(sort_part, slices(len(first), _DEAL_TOKENS)):
        spool.append(positions)
        parts.append(at)
    dealt = spool.finish()
    return len(bounds) - 1, (
        (range(*bounds[i : i + 2]), np.concatenate([dealt[at[i] : at[i + 1]] for at in parts]))
        for i in range(len(bounds) - 1)
    )


def count(
    tokens: Array, size: int, order: int, progress: Progress = silent, index: Spool | None = None
) -> Counts:
    """Count every n-gram up to `order`. `index` gets all positions, sorted by what follows."""
    keys = [Spool(np.int64) for _ in range(order + 1)]
    rows = [Spool(np.uint32) for _ in range(order + 1)]
    profiles = [[np.zeros((_FIELDS, 1), np.uint32)] for _ in range(order + 1)]
    known_rows = [1] * (order + 1)
    total, batches = deal(tokens, size)
    one_at_a_time = Lock()

    def count_batch(batch: tuple[range, Array]) -> tuple[list[tuple[Array, Array, Array]], Array]:
        with one_at_a_time if len(batch[1]) > _HUGE_RANGE else nullcontext():
            return _count_range(tokens, size, order, *batch)

    for done, (tables, positions) in enumerate(in_parallel(count_batch, batches), 1):
        for n in range(order, 0, -1):  # downwards: the order below must not have grown yet
            key, row, profile = tables[n - 1]
            keys[n].append(key + keys[n - 1].length * size)
            rows[n].append(row + known_rows[n])
            profiles[n].append(profile)
            known_rows[n] += profile.shape[1]
        if index is not None:
            index.append(positions)
        progress("Counting", done / total)

    keys[0].append(np.zeros(1))
    rows[0].append(np.ones(1))
    for spool in rows:
        spool.append(np.zeros(1))
    counts = Counts(
        Trie([spool.finish() for spool in keys], size),
        [_narrow_rows(spool.finish(), most) for spool, most in zip(rows, known_rows, strict=True)],
        [np.hstack(parts) for parts in profiles],
    )
    counts.profiles[0] = _root_profile(counts)
    return counts


def _narrow_rows(rows: Array, most: int) -> Array:
    return rows if most >= 1 << 16 else converted(rows, np.uint16)


def _root_profile(counts: Counts) -> Array:
    seen, adjusted = counts.profiles[1][:2, counts.rows[1][:-1]].astype(np.int64)
    unigrams = _Order(np.zeros(len(seen), np.int64), seen, seen, adjusted)
    one = np.ones(1, np.int64)
    root = _profiles(_Order(one, one, one * seen.sum(), one), unigrams)[1]
    return np.hstack([np.zeros_like(root), root])


def _count_range(
    tokens: Array, size: int, order: int, firsts: range, positions: Array
) -> tuple[list[tuple[Array, Array, Array]], Array]:
    """The keys, rows and profiles of each order for one range, and its sorted positions."""
    node, moved = sort_with_order(tokens[positions].astype(np.int64) - firsts.start)
    index = positions[moved].astype(np.int64)
    places, slots, last = index, np.arange(len(index)), node + firsts.start
    # Each <s> gets a predecessor of its own, so that its n-grams keep their raw counts.
    before = np.where(last == BOS, size + slots, tokens[places - 1])
    seen = np.bincount(node, minlength=len(firsts))
    adjusted = _predecessors(node, before, seen)
    if BOS in firsts:
        seen[BOS - firsts.start] = adjusted[BOS - firsts.start] = 0  # it is never predicted
    orders = [_Order(np.zeros_like(seen), np.arange(firsts.start, firsts.stop), seen, adjusted)]

    for n in range(2, order + 1):
        alive = np.flatnonzero(last != EOS)
        last = tokens[places[alive] + (n - 1)]
        key, moved = sort_with_order(node[alive] * size + last)
        source, slots, last = alive[moved], slots[alive], last[moved]
        places, before = places[source], before[source]
        index[slots] = places
        starts = run_starts(key)
        first = np.flatnonzero(starts)
        prefix = node[source[first]]
        node = starts.cumsum() - 1
        seen = np.diff(first, append=len(key))
        adjusted = seen if n == order else _predecessors(node, before, seen)
        orders.append(_Order(prefix, last[first], seen, adjusted))

    return [
        (grams.prefix * size + grams.last, *_profiles(grams, followers))
        for grams, followers in zip(orders, [*orders[1:], None], strict=True)
    ], index


def _predecessors(node: Array, before: Array, seen: Array) -> Array:
    """The number of different tokens before each node."""
    repeated = np.flatnonzero(seen[node] > 1)
    bits = int(before.max(initial=0)).bit_length()
    pairs = node[repeated] << bits | before[repeated]
    pairs.sort()
    different: Array = np.bincount(pairs[run_starts(pairs)] >> bits, minlength=len(seen))
    different += seen == 1
    return different


def _profiles(grams: _Order, followers: _Order | None) -> tuple[Array, Array]:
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
