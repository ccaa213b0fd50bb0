"""NumPy helpers that know nothing of language."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# Some ids: a range with both ends given, or a sorted array.
Ids = slice | Array
T = TypeVar("T")
R = TypeVar("R")

# Each thread holds one batch in memory, so more cores must not mean unbounded memory.
THREADS = min(os.cpu_count() or 1, 4)
_SORTED_AT_ONCE = 1 << 18


def in_parallel(work: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
    """Like `map`, on threads (NumPy releases the GIL), and never far ahead of the consumer."""
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as pool:
        pending: deque[Future[R]] = deque()
        for batch in batches:
            pending.append(pool.submit(work, batch))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def slices(length: int, step: int) -> list[slice]:
    """slices(5, 2) -> 0:2, 2:4, 4:5"""
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def narrow(values: Array) -> Array:
    """Non-negative integers in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(values.max(initial=0)), copy=False)


def sort_with_order(keys: Array) -> tuple[Array, Array]:
    """Non-negative int64 keys, stably sorted, and the place that each came from."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = keys.argsort(kind="stable")
        return keys[order], order
    # A plain sort is several times faster than argsort, so the place rides in the low bits.
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    return packed, order


def run_starts(values: Array) -> Array:
    """[4, 4, 7, 9, 9] -> [True, False, True, True, False]"""
    starts = np.empty(len(values), bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def tally(ordered: Array) -> tuple[Array, Array]:
    """[4, 4, 7] -> [4, 7], [2, 1]"""
    starts = np.flatnonzero(run_starts(ordered))
    return ordered[starts], np.diff(starts, append=len(ordered))


def ranges(starts: Array, lengths: Array) -> Array:
    """Starts [10, 50] and lengths [2, 3] -> [10, 11, 50, 51, 52]"""
    ends = lengths.cumsum()
    places: Array = (starts + lengths - ends).repeat(lengths).astype(np.int64, copy=False)
    places += np.arange(len(places))
    return places


def find(keys: Array, wanted: Array) -> Array:
    """The index of each wanted non-negative value in the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    if len(wanted) < 512:
        places = keys.searchsorted(wanted)
        places[keys.take(places, mode="clip") != wanted] = -1
        return places
    if len(wanted) > _SORTED_AT_ONCE:
        parts = slices(len(wanted), _SORTED_AT_ONCE)
        return np.concatenate([find(keys, wanted[part]) for part in parts])
    # Searching in order stays in the processor's cache, which repays the sort.
    ordered, order = sort_with_order(wanted)
    places, found = _last_at_most(keys, ordered), np.empty_like(order)
    found[order] = (places + 1) * (keys.take(places) == ordered) - 1
    return found


def _last_at_most(keys: Array, ordered: Array) -> Array:
    """Bisects for all values in step, so that their waits for memory overlap."""
    step = 1 << (len(keys) // (len(ordered) + 1)).bit_length()
    places: Array = keys[step::step].copy().searchsorted(ordered, "right") * step
    while step := step >> 1:
        places += (keys[min(step, len(keys) - 1) :].take(places, mode="clip") <= ordered) * step
    return np.minimum(places, len(keys) - 1, out=places)


def meet(ids: Ids, values: Array) -> tuple[Array, Array]:
    """Which of the values are among some ids, and their places among those."""
    if isinstance(ids, slice):
        inside = ((values >= ids.start) & (values < ids.stop)).nonzero()[0]
        return inside, values[inside] - ids.start
    places = ids.searchsorted(values)
    inside = (ids.take(places, mode="clip") == values).nonzero()[0]
    return inside, places.take(inside)


def largest(values: Array, k: int) -> Array:
    """The indices of the k largest positive values, largest first; ties go to the lowest index."""
    lanes = max(256, 4 * k)
    rows = len(values) // lanes
    bound = 0.0
    if rows > 1:
        # k lanes each hold a value this large, so nothing smaller can be among the k largest.
        peaks = values[: rows * lanes].reshape(rows, lanes).max(axis=0)
        peaks.sort()
        bound = peaks[-k]
    candidates = (values >= bound if bound > 0 else values > 0).nonzero()[0]
    return candidates.take((-values.take(candidates)).argsort(kind="stable")[:k])
