"""Tables in, an ARPA file out: Kneser-Ney for a trained model, or what an imported one lists."""

import gzip
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram.arrays import Array, find, in_parallel, slices
from ngram.errors import NgramError
from ngram.lm.chain import Chain
from ngram.lm.smoothing import kneser_ney
from ngram.lm.tables import Tables
from ngram.markers import BOS, MARKERS
from ngram.progress import Progress, silent
from ngram.store.disk import replacing

READING_NOTE = "# ngram-chat reading: "
LOG_ZERO = -99.0
_NODES_AT_ONCE = 1 << 20
_LINES_AT_ONCE = 1 << 14
_NUMBER_BYTES = 16
_THREE_DIGITS = np.array([list(b"%03d" % i) for i in range(1000)], np.uint8)


class _Section(NamedTuple):
    """One order. Each array has an entry per node."""

    listed: Array
    probability: Array
    backoff: Array | None


def write(
    tables: Tables, path: Path, prune: Sequence[int] = (), progress: Progress = silent
) -> None:
    """`prune` has a threshold per order, the last also for those above, as KenLM's has."""
    trie = tables.trie
    if prune and tables.counts is None:
        raise NgramError("Pruning needs counts, and this model was imported from ARPA.")
    if len(prune) > trie.order or any(a > b for a, b in pairwise([0, *prune])):
        raise NgramError(
            f"Give at most {trie.order} thresholds, from 0 up and never falling, such as 0,1,2."
        )
    thresholds = [*prune, *[max(prune, default=0)] * (trie.order - len(prune))]
    listed = [_listed(tables, n, threshold) for n, threshold in enumerate(thresholds, 1)]
    sizes = [int(mask.sum()) for mask in listed]
    notes = [READING_NOTE + tables.reading]
    if tables.counts:
        notes.append(
            "# Modified Kneser-Ney. The mixture's word classes and memory are not in ARPA."
        )
    counts = [f"ngram {n}={size}" for n, size in enumerate(sizes, 1)]
    lines, done = _Lines(tables), 0
    with replacing(path) as raw:
        zipped = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 1, raw, 0) if zipped else nullcontext(raw) as file:
            file.write("\n".join([*notes, "\\data\\", *counts, ""]).encode())
            for n, section in enumerate(_sections(tables, listed), 1):
                file.write(b"\n\\%d-grams:\n" % n)
                parts = slices(len(section.listed), _LINES_AT_ONCE)
                for count, text in in_parallel(partial(lines.format, n, section), parts):
                    file.write(text.data)
                    done += count
                    progress("Writing ARPA", done / sum(sizes))
            file.write(b"\n\\end\\\n")


def _listed(tables: Tables, n: int, threshold: int) -> Array:
    if tables.counts:
        listed = tables.counts.seen(n, slice(0, -1)) > threshold
    else:
        assert tables.listed is not None
        listed = tables.listed.levels[n].counted[1:] > 0
    if n == 1:
        listed[: len(MARKERS)] = True
    return listed


def _sections(tables: Tables, listed: list[Array]) -> Iterator[_Section]:
    if tables.listed:
        levels = tables.listed.levels
        for n, mask in enumerate(listed, 1):
            yield _Section(
                mask, levels[n].kept[1:], levels[n + 1].passed[1:] if n + 1 in levels else None
            )
        return
    assert tables.counts is not None
    trie = tables.trie
    chain = Chain.smooth(tables.counts, kneser_ney, trie.order)
    # Below the unigrams stands 1 / V, where V leaves out <s>.
    lower = np.array([1 / (listed[0].sum() - 1)])
    suffixes, passed = np.zeros(1, np.int64), _passed(chain, 1, listed[0])
    for n, mask in enumerate(listed, 1):
        probability, shorter = np.empty(len(mask)), np.zeros(len(mask), np.int64)
        for part in slices(len(mask), _NODES_AT_ONCE):
            history, last = np.divmod(trie.keys[n][part], trie.size)
            if n > 1:
                shorter[part] = find(trie.keys[n - 1], suffixes[history] * trie.size + last)
            own = chain.share(n, np.arange(part.start, part.stop), history).own
            probability[part] = own + passed[history] * lower[shorter[part]]
        if n == 1:
            probability[BOS] = 0
        if n < trie.order:
            passed = _passed(chain, n + 1, listed[n])
        yield _Section(mask, probability, passed if n < trie.order else None)
        lower, suffixes = probability, shorter


def _passed(chain: Chain, n: int, listed: Array) -> Array:
    """What each history of order n passes down, with all that its pruned n-grams had kept."""
    passed: Array = chain.levels[n].passed[chain.rows[n - 1][:-1]]
    dropped = np.flatnonzero(~listed)
    history = chain.trie.keys[n][dropped] // chain.trie.size
    return passed + np.bincount(history, chain.share(n, dropped, history).own, len(passed))


class _Lines:
    """Formats many lines at once, as slices of one pool of bytes."""

    def __init__(self, tables: Tables) -> None:
        self.trie = tables.trie
        self.words = np.append(tables.vocabulary.packed_keys, np.uint8(ord("\n")))
        ends = np.flatnonzero(self.words == ord("\n")) + 1
        self.lengths = np.diff(ends, prepend=0).astype(np.int32)
        self.starts = (ends - self.lengths).astype(np.int32)
        self.words[ends - 1] = ord(" ")

    def format(self, n: int, section: _Section, part: slice) -> tuple[int, Array]:
        nodes = np.flatnonzero(section.listed[part]) + part.start
        numbers = [v[nodes] for v in (section.probability, section.backoff) if v is not None]
        digits, unused = _digits(np.concatenate(numbers))
        pool = np.concatenate((self.words, digits.ravel()))
        at = (len(self.words) + np.arange(len(unused)) * _NUMBER_BYTES + unused).reshape(
            len(numbers), -1
        )
        size = (_NUMBER_BYTES - unused).reshape(len(numbers), -1)
        tokens = self.trie.tokens(n, nodes)
        starts = np.column_stack([at[0], *(self.starts[t] for t in tokens), *at[1:]])
        lengths = np.column_stack([size[0], *(self.lengths[t] for t in tokens), *size[1:]])
        ends = lengths.cumsum().reshape(lengths.shape)
        places = (starts + lengths - ends).astype(np.int32).ravel().repeat(lengths.ravel())
        places += np.arange(len(places), dtype=np.int32)
        text = pool.take(places)
        text[ends[:, n] - 1] = ord("\t")
        text[ends[:, -1] - 1] = ord("\n")
        return len(nodes), text


def _digits(values: Array) -> tuple[Array, Array]:
    """Each log10 to six decimals and a tab, right-aligned in a row; and where each starts."""
    with np.errstate(divide="ignore"):
        logs = np.log10(values, dtype=np.float64)
    logs[values == 0] = LOG_ZERO
    whole, decimals = np.divmod(np.rint(np.abs(logs) * 1e6).astype(np.int32), 1_000_000)
    rows = np.empty((len(logs), _NUMBER_BYTES), np.uint8)
    rows[:, 5:8], rows[:, 8] = _THREE_DIGITS.take(whole, axis=0), ord(".")
    rows[:, 9:12] = _THREE_DIGITS.take(decimals // 1000, axis=0)
    rows[:, 12:15], rows[:, 15] = _THREE_DIGITS.take(decimals % 1000, axis=0), ord("\t")
    first = 7 - (whole >= 10) - (whole >= 100)
    rows[np.arange(len(rows)), first - 1] = ord("-")
    return rows, first - (logs < 0)
