"""The weights of `interpolation` and `mixture`, fitted on held-out text."""

from dataclasses import replace

import numpy as np

from ngram.arrays import Array, in_parallel
from ngram.lm.chain import Chain
from ngram.lm.counts import Counts
from ngram.lm.gate import Gate
from ngram.lm.heldout import in_ids_of, passages
from ngram.lm.methods import fixed_weights
from ngram.lm.mixture import Breakdown, Mixture
from ngram.lm.predictor import Passage
from ngram.lm.smoothing import mle
from ngram.lm.tables import Tables
from ngram.markers import BOS, UNK
from ngram.text.corpus import NEW_DOCUMENT, NEW_LINE, Corpus

MOST_TOKENS = 80_000
_EM_TOKENS = 20_000
_EM_ROUNDS = 30


def fit(tables: Tables, held_out: Corpus) -> Tables:
    assert tables.counts is not None
    tokens = in_ids_of(tables, held_out)
    sentences = np.flatnonzero(tokens[: MOST_TOKENS + 1] == BOS)
    if len(tokens) > MOST_TOKENS and len(sentences) > 1:
        tokens, sentences = tokens[: sentences[-1]], sentences[:-1]
    known = Passage(tokens, 0, sentences).known(tables.vocabulary.size)
    tables = replace(tables, weights=interpolation_weights(tables.counts, known[:_EM_TOKENS]))
    if tables.gate is None or tables.counts is None:
        return tables
    mixture = Mixture(tables.counts, tables.classes, tables.trie.order)
    return replace(tables, gate=fit_gate(mixture, tokens, held_out.breaks[: len(sentences)]))


def interpolation_weights(counts: Counts, tokens: Array) -> dict[int, tuple[float, ...]]:
    """For each order, the weights of 1 / V, the unigram, the bigram and so on, by EM."""
    chain = Chain.smooth(counts, mle, counts.trie.order)
    shares, scored = list(chain.shares(tokens)), tokens != BOS
    ones = np.ones(len(tokens))
    estimates = np.array([ones * chain.uniform, *(share.own for share in shares)])[:, scored]
    attested = np.array([ones, *(ones - share.passed for share in shares)])[:, scored]
    fitted = {}
    for order in range(1, chain.order + 1):
        weights = np.array(fixed_weights(order))
        values, present = estimates[: order + 1], attested[: order + 1]
        for _ in range(_EM_ROUNDS):
            earned = values @ (1 / (weights @ values))
            offered = present @ (1 / (weights @ present))
            weights *= (earned + 1) / (offered + 1)
            weights /= weights.sum()
        fitted[order] = tuple(weights.tolist())
    return fitted


def fit_gate(mixture: Mixture, tokens: Array, breaks: Array) -> Gate:
    """Fit on the text as it runs, and on part of it as if typed into an empty page."""
    documents = breaks == NEW_DOCUMENT
    if 2 * (breaks == NEW_LINE).sum() < documents.sum():
        documents = np.zeros_like(documents)  # these blank lines part paragraphs
    running = list(passages(tokens, documents, remembers=True))
    fresh = list(passages(tokens, breaks >= NEW_LINE, remembers=True))[::4]

    def rows(passage: Passage) -> Breakdown:
        breakdown, _ = mixture.breakdown(passage)
        ids = passage.known(mixture.size)
        # Learning to favour <unk> would lower the perplexity without predicting anything.
        wanted = (ids != BOS) & ((ids != UNK) | (breakdown.values[:, 0] == 0))
        return Breakdown(*(table[wanted].astype(np.float32) for table in breakdown))

    tables = zip(*in_parallel(rows, running + fresh), strict=True)
    evidence, masses, values = map(np.concatenate, tables)
    return mixture.gate.fit(evidence, masses, values) if len(values) else mixture.gate
