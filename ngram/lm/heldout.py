"""Text that a model has not seen: setting it aside, and cutting it into passages to score."""

from collections.abc import Iterator
from itertools import compress, pairwise

import numpy as np

from ngram.arrays import Array, ranges
from ngram.lm.memory import WINDOW
from ngram.lm.predictor import Passage
from ngram.lm.tables import Tables
from ngram.markers import BOS, UNK
from ngram.text.corpus import NEW_DOCUMENT, Corpus

_RUNS = 8  # held-out text comes in runs, so that the conversation memory has something to recall


def sentence_bounds(tokens: Array) -> Array:
    """Where each sentence starts, and where the last one ends."""
    return np.append(np.flatnonzero(tokens == BOS), len(tokens))


def split(corpus: Corpus, held_out: int, most: int) -> tuple[Corpus, Corpus]:
    """Up to about `most` tokens to train on, and about `held_out` others, from all over."""
    bounds = sentence_bounds(corpus.tokens)
    stride = len(corpus.tokens) / _RUNS
    ends = np.arange(1, _RUNS + 1) * stride
    middles = ends - held_out / _RUNS
    starts = np.maximum(middles - most / _RUNS, ends - stride)

    def runs(first: Array, last: Array) -> Corpus:
        first, last = (bounds.searchsorted(places.astype(np.int64)) for places in (first, last))
        breaks = corpus.breaks[ranges(first, last - first)]
        breaks[(last - first).cumsum()[last > first] - (last - first)[last > first]] = NEW_DOCUMENT
        places = ranges(bounds[first], bounds[last] - bounds[first])
        return Corpus(corpus.tokens[places], corpus.spellings, breaks)

    return runs(starts, middles), runs(middles, ends)


def in_ids_of(tables: Tables, corpus: Corpus) -> Array:
    """A corpus in a model's ids. Each word that the model lacks gets an id of its own."""
    ids, size, novel = tables.vocabulary.ids, tables.vocabulary.size, {"<unk>": UNK}
    used = np.zeros(len(corpus.spellings), bool)
    used[corpus.tokens] = True
    keys = map(tables.reading.fold, compress(corpus.spellings, used.tolist()))
    new_id = np.zeros(len(used), np.int64)
    new_id[used] = [ids[key] or novel.setdefault(key, size + len(novel)) for key in keys]
    return new_id.take(corpus.tokens)


def passages(tokens: Array, resets: Array, remembers: bool, first: int = 0) -> Iterator[Passage]:
    """Cut the sentences from position `first` on. `resets` picks those that empty the memory."""
    bounds = sentence_bounds(tokens)
    documents = bounds[:-1][resets]
    cuts = bounds.searchsorted(np.arange(first, len(tokens), 1 << (13 if remembers else 15)))
    for start, stop in pairwise(sorted({*bounds[cuts].tolist(), len(tokens)})):
        # The window does not count <s>, which is at most every third token.
        recalled = max(0, start - WINDOW * 3 // 2 - 8) if remembers else start
        inside = documents[slice(*documents.searchsorted([recalled, stop]))] - recalled
        yield Passage(tokens[recalled:stop], start - recalled, np.append(0, inside))
