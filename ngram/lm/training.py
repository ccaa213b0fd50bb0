"""A corpus in, a model's tables out."""

from dataclasses import replace
from math import isqrt
from typing import NamedTuple

import numpy as np

from ngram.arrays import Array
from ngram.lm import fitting, heldout
from ngram.lm.classes import WordClasses
from ngram.lm.clustering import cluster
from ngram.lm.concordance import Concordance
from ngram.lm.counting import count, token_counts
from ngram.lm.counts import Counts
from ngram.lm.mixture import Mixture
from ngram.lm.spelling import Speller
from ngram.lm.tables import Tables
from ngram.lm.vocabulary import Vocabulary
from ngram.markers import BOS, MARKERS, UNK
from ngram.progress import Progress, part, silent
from ngram.spool import Spool, converted
from ngram.text.corpus import Corpus, merge_spellings
from ngram.text.reading import Reading

ENOUGH_TO_FIT = 10_000  # tokens; smaller text gets fixed weights and no word classes
_HELD_OUT_SHARE = 0.1
_TRIAL_TOKENS = 1_000_000
_ENOUGH_VALID = 500
_COARSE_CLASSES, _MOST_CLASSES = 64, 600


class Trial(NamedTuple):
    """A model of part of the text, and other text to try it on."""

    tables: Tables
    held_out: Corpus


def train(
    corpus: Corpus,
    reading: Reading,
    order: int,
    method: str,
    valid: Corpus | None = None,
    progress: Progress = silent,
) -> tuple[Tables, Trial | None]:
    """The model of the whole corpus, and the trial that gave its weights."""
    with_classes = method == "mixture" and len(corpus.tokens) >= ENOUGH_TO_FIT
    needs_weights = method in ("mixture", "interpolation")
    if valid is not None and len(valid.tokens) < _ENOUGH_VALID:
        valid = None
    trial, start = None, 0.0
    if needs_weights and valid is None and len(corpus.tokens) >= ENOUGH_TO_FIT:
        size = len(corpus.tokens)
        start = min(size, _TRIAL_TOKENS) / (size + min(size, _TRIAL_TOKENS))
        held = min(int(size * _HELD_OUT_SHARE), fitting.MOST_TOKENS)
        rest, held_out = heldout.split(corpus, held, _TRIAL_TOKENS)
        # A few very long sentences can leave either part far from its size.
        if len(rest.tokens) and _ENOUGH_VALID <= len(held_out.tokens) <= 4 * held:
            fitting_progress = part(progress, 0, start, "Fitting weights")
            tables = _build(
                _own_words(rest), reading, order, method, with_classes, fitting_progress
            )
            trial = Trial(fitting.fit(tables, held_out), held_out)
    tables = _build(corpus, reading, order, method, with_classes, part(progress, start, 1))
    if trial:
        tables = replace(tables, weights=trial.tables.weights, gate=trial.tables.gate)
    elif needs_weights and valid is not None:
        progress("Fitting weights", 1)
        tables = fitting.fit(tables, valid)
    return tables, trial


def _own_words(corpus: Corpus) -> Corpus:
    """Without the spellings that this part of a text does not use."""
    used = token_counts(corpus.tokens, len(corpus.spellings)) > 0
    used[: len(MARKERS)] = True
    spellings = [corpus.spellings[i] for i in used.nonzero()[0].tolist()]
    return Corpus((used.cumsum() - 1).astype(np.uint32)[corpus.tokens], spellings, corpus.breaks)


def _capitalises(corpus: Corpus) -> bool:
    sample = corpus.tokens[:100_000]
    firsts = [corpus.spellings[i][0] for i in sample[1:][sample[:-1] == BOS].tolist()]
    return sum(map(str.isupper, firsts)) > sum(map(str.islower, firsts))


def _build(
    corpus: Corpus,
    reading: Reading,
    order: int,
    method: str,
    with_classes: bool,
    progress: Progress,
) -> Tables:
    capitalises = reading is not Reading.TOKENIZED and _capitalises(corpus)
    corpus, keys, first_word = merge_spellings(corpus, reading)
    vocabulary, tokens = Vocabulary.of(keys, corpus.spellings, first_word), corpus.tokens
    fine = min(_MOST_CLASSES, isqrt(len(tokens)) // 2)
    sizes = [min(_COARSE_CLASSES, fine // 4), fine] if with_classes else []
    steps = 1 + len(sizes)
    index = Spool(np.uint32)
    depth = max(order, 2) if sizes else order  # classes are learned from bigrams
    counts = count(tokens, vocabulary.size, depth, part(progress, 0, 1 / steps), index)
    classes = []
    for step, size in enumerate(sizes, 1):
        share = part(progress, step / steps, (step + 1) / steps, "Learning word classes")
        classes.append(_learn_classes(tokens, counts, size, order, share))
    counts = counts.up_to(order)
    mixture = method == "mixture"
    return Tables(
        vocabulary,
        reading,
        method,
        counts,
        Concordance(tokens, corpus.breaks, index.finish(), order),
        capitalises=capitalises,
        speller=Speller.of(vocabulary) if mixture else None,
        classes=classes,
        gate=Mixture(counts, classes, order).gate if mixture else None,
    )


def _learn_classes(
    tokens: Array, words: Counts, size: int, order: int, progress: Progress
) -> WordClasses:
    progress("Clustering", 0)
    of_word = cluster(words, size)
    seen = words.seen(1, slice(0, -1)).astype(np.float64)
    seen[UNK] += 1  # so that the class of rare words is never empty
    in_class = seen / np.maximum(np.bincount(of_word, seen), 1)[of_word]
    as_classes = converted(tokens, of_word.dtype, of_word.take)
    counts = count(as_classes, int(of_word.max()) + 1, order, part(progress, 0.5, 1))
    return WordClasses(of_word, counts, in_class)
