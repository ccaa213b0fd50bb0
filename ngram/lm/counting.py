"""Token ids in, Counts out.

Positions are dealt into ranges of their first token. The n-grams of one range need nothing from
another, so ranges are counted on several threads, in bounded memory, and simply laid end to end.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from threading import Lock

import numpy as np

from ngram.arrays import Array, in_parallel, run_starts, slices, sort_with_order
from ngram.lm import profiles
from ngram.lm.counts import Counts
from ngram.lm.profiles import Grams
from ngram.lm.trie import Trie
from ngram.markers import BOS, EOS
from ngram.progress import Progress, silent
from ngram.spool import Spool

RANGE_TOKENS = 1 << 17
_DEAL_TOKENS = 1 << 21
_HUGE_RANGE = 1 << 22  # one very common token; two such ranges at once would double the memory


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
    gathered = [profiles.Gathered() for _ in range(order)]
    total, batches = deal(tokens, size)
    one_at_a_time = Lock()

    def count_batch(batch: tuple[range, Array]) -> tuple[list[tuple[Array, Array, Array]], Array]:
        with one_at_a_time if len(batch[1]) > _HUGE_RANGE else nullcontext():
            return _count_range(tokens, size, order, *batch)

    for done, (tables, positions) in enumerate(in_parallel(count_batch, batches), 1):
        for n in range(order, 0, -1):  # downwards: the order below must not have grown yet
            key, row, profile = tables[n - 1]
            keys[n].append(key + keys[n - 1].length * size)
            gathered[n - 1].add(row, profile)
        if index is not None:
            index.append(positions)
        progress("Counting", done / total)

    keys[0].append(np.zeros(1))
    merged = list(in_parallel(profiles.Gathered.finish, gathered))
    rows, counted = zip(profiles.of_root(*merged[0]), *merged, strict=True)
    return Counts(Trie([spool.finish() for spool in keys], size), list(rows), list(counted))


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
    orders = [Grams(np.zeros_like(seen), np.arange(firsts.start, firsts.stop), seen, adjusted)]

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
        orders.append(Grams(prefix, last[first], seen, adjusted))

    return [
        (grams.prefix * size + grams.last, *profiles.of(grams, followers))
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
