"""The mixture's three kinds of component. Each has some parts, which the gate weighs."""

from collections.abc import Callable
from functools import partial
from operator import mul
from typing import NamedTuple, Protocol

import numpy as np

from ngram.arrays import Array, Ids
from ngram.lm.chain import Chain, Link
from ngram.lm.classes import WordClasses
from ngram.lm.counts import Counts
from ngram.lm.memory import Recent, Replay
from ngram.lm.smoothing import kneser_ney

# How many recent occurrences the training text's p(word | class) is worth.
IN_CLASS_PRIOR = 1.0
_PROBABILITIES_KEPT = 1 << 18


class Part(NamedTuple):
    component: str
    name: str
    fixed_weight: float  # for text too small to fit weights on


class Scored(NamedTuple):
    """A component's view of many tokens."""

    values: list[Array]  # by part
    masses: list[Array]
    evidence: list[Array]


class Offer(NamedTuple):
    """A component's view of one history."""

    masses: list[float]
    evidence: list[float]
    # Given its parts' scales: what it gives some of the vocabulary, and what it adds for each
    # remembered token. Either may be None.
    weigh: Callable[[list[float]], tuple[Callable[[Ids], Array] | None, Array | None]]


class Component(Protocol):
    parts: list[Part]
    evidence_size: int

    def score(self, tokens: Array, replay: Replay) -> Scored: ...

    def offer(self, sentence: list[int], recent: Recent) -> Offer: ...


class _Smoothed:
    """Kneser-Ney over some counts. Its evidence is each history's count and different followers."""

    def __init__(self, counts: Counts, order: int) -> None:
        self.stored_order = counts.trie.order
        self.chain = Chain.smooth(counts, kneser_ney, min(order, self.stored_order))
        self.attested = [counts.attestation(n) for n in range(self.stored_order)]
        self.evidence_size = 2 * (self.stored_order - 1)

    def score_orders(self, tokens: Array) -> tuple[Scored, Array]:
        """A part for each order, lowest first, and the longest order that matched."""
        zero, reach = np.zeros(len(tokens)), np.ones(len(tokens))
        values, masses = [zero] * self.stored_order, [zero] * self.stored_order
        evidence = [zero] * self.evidence_size
        shares = list(self.chain.shares(tokens))
        for n in range(len(shares), 1, -1):
            share = shares[n - 1]
            values[n - 1], masses[n - 1] = reach * share.own, reach * (1 - share.passed)
            evidence[2 * n - 4 : 2 * n - 2] = self.attested[n - 1].take(share.history_rows, axis=1)
            reach = reach * share.passed
        values[0], masses[0] = reach * self.chain.unigrams[tokens], reach
        return Scored(values, masses, evidence), np.sum([share.found for share in shares], axis=0)

    def padded(self, evidence: list[float]) -> list[float]:
        """Histories that are longer than the sentence so far have no counts."""
        return evidence + [0] * (self.evidence_size - len(evidence))


class Words(_Smoothed):
    """The word n-grams. Each order is a part, so that classes can stand in for the low ones."""

    def __init__(self, counts: Counts, order: int) -> None:
        super().__init__(counts, order)
        self.parts = [Part("Kneser-Ney", f"order {n + 1}", 1.0) for n in range(self.stored_order)]

    def score(self, tokens: Array, replay: Replay) -> tuple[Scored, Array]:
        scored, orders = self.score_orders(tokens)
        trained = replay.is_trained(self.chain.trie.size)
        return scored._replace(values=[value * trained for value in scored.values]), orders

    def offer(self, links: list[Link]) -> Offer:
        masses, evidence, below = [0.0] * self.stored_order, list[float](), 0.0
        for n, _, row, reach in reversed(links):
            masses[n - 1], below = reach - below, reach
            evidence += self.attested[n - 1][:, row].tolist() if n > 1 else ()

        def weigh(scales: list[float]) -> tuple[Callable[[Ids], Array], None]:
            scaled = [Link(n, node, row, reach * scales[n - 1]) for n, node, row, reach in links]
            return partial(self.chain.probabilities, scaled), None

        return Offer(masses, self.padded(evidence), weigh)


class _ClassForecasts(dict[tuple[int, ...], tuple[Array, list[float]]]):
    """After a history of classes: each class's probability, and the evidence.

    There are few classes, so short histories recur all the time and are worth keeping.
    """

    def __init__(self, chain: Chain, attested: list[Array]) -> None:
        self.chain, self.attested = chain, attested

    def __missing__(self, history: tuple[int, ...]) -> tuple[Array, list[float]]:
        chain, n = self.chain, len(history) + 1
        if not history:
            return chain.unigrams, []
        values, evidence = self[history[1:]]
        node = chain.trie.node(history)
        row = chain.rows[n - 1].item(node)
        if node >= 0:
            values = values * chain.levels[n].passed.item(row)
            chain.add_link(Link(n, node, row, 1.0), slice(0, len(values)), values)
        found = values, evidence + self.attested[n - 1][:, row].tolist()
        if len(self) * len(values) > _PROBABILITIES_KEPT:
            self.clear()
        self[history] = found
        return found


class Classes(_Smoothed):
    """Class n-grams pick the class. The training text, or the conversation, picks the word in it.

    The second part is the cache of Kuhn and De Mori 1990: a word typed earlier returns only where
    its kind of word fits.
    """

    def __init__(self, classes: WordClasses, order: int) -> None:
        super().__init__(classes.counts, order)
        self.classes, self.size = classes, classes.counts.trie.size
        self.after = _ClassForecasts(self.chain, self.attested)
        name = f"{self.size} word classes"
        self.parts = [
            Part(name, "p(class) × p(word | class)", 0.1),
            Part(name, "the same, with recent uses counted", 0.1),
        ]

    def score(self, tokens: Array, replay: Replay) -> Scored:
        orders, _ = self.score_orders(self.classes.of(tokens))
        of_class, in_class = np.sum(orders.values, axis=0), self.classes.in_class[tokens]
        in_class = in_class * replay.is_trained(len(self.classes.of_word))
        recent = replay.counts[0] + IN_CLASS_PRIOR * in_class
        recent /= replay.recall(self.classes.of(replay.tokens)) + IN_CLASS_PRIOR
        ones = np.ones(len(tokens))
        return Scored([of_class * in_class, of_class * recent], [ones, ones], orders.evidence)

    def offer(self, sentence: list[int], recent: Recent) -> Offer:
        history = sentence[max(0, len(sentence) - self.chain.order + 1) :]
        of_class, evidence = self.after[tuple(map(self.classes.of_word.item, history))]

        def weigh(scales: list[float]) -> tuple[Callable[[Ids], Array], Array]:
            remembered = self.classes.of(recent.words)
            totals = np.bincount(remembered, recent.weights, self.size) + IN_CLASS_PRIOR
            per_count = of_class * scales[1] / totals
            by_class = of_class * scales[0] + per_count * IN_CLASS_PRIOR
            return partial(self.classes.spread, by_class), per_count[remembered] * recent.weights

        return Offer([1.0, 1.0], self.padded(evidence), weigh)


class Memory:
    """Relative frequencies in the conversation: of words, and after the last one and two words."""

    evidence_size = 3

    def __init__(self, order: int) -> None:
        self.in_use = [n < order for n in range(3)]
        self.parts = [
            Part("Conversation", "this word / recent words", 0.05),
            Part("Conversation", "the same, after the last word", 0.1),
            Part("Conversation", "the same, after the last two", 0.15),
        ]

    def score(self, tokens: Array, replay: Replay) -> Scored:
        totals = [total * used for total, used in zip(replay.totals, self.in_use, strict=True)]
        masses = [np.minimum(total, 1) for total in totals]
        values = [
            count * used / np.maximum(total, 1)
            for count, total, used in zip(replay.counts, totals, self.in_use, strict=True)
        ]
        return Scored(values, masses, totals)

    def offer(self, sentence: list[int], recent: Recent) -> Offer:
        totals = list(map(mul, np.add.reduce(recent.matching, 1).tolist(), self.in_use))

        def weigh(scales: list[float]) -> tuple[None, Array]:
            factors = [s / max(t, 1) if t else 0.0 for s, t in zip(scales, totals, strict=True)]
            return None, np.dot(factors, recent.matching)

        return Offer([min(total, 1) for total in totals], totals, weigh)
