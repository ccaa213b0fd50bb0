"""The `mixture` method: Kneser-Ney, word classes and a memory of the conversation, weighed."""

from functools import partial, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from ngram.arrays import Array, Ids, meet
from ngram.lm.classes import WordClasses
from ngram.lm.components import Classes, Component, Memory, Words
from ngram.lm.counts import Counts
from ngram.lm.gate import Gate
from ngram.lm.memory import Recent, Replay
from ngram.lm.predictor import Context, Forecast, Passage


class Breakdown(NamedTuple):
    """A row for each token, and a column for each part or each count of the evidence."""

    evidence: Array
    masses: Array
    values: Array


class Mixture:
    remembers = True

    def __init__(
        self,
        counts: Counts,
        classes: list[WordClasses],
        order: int,
        gate: Gate | None = None,
    ) -> None:
        self.order, self.size = order, counts.trie.size
        self.words = Words(counts, order)
        self.others: list[Component] = [*(Classes(each, order) for each in classes), Memory(order)]
        components: list[Words | Component] = [self.words, *self.others]
        self.parts = [part for component in components for part in component.parts]
        self.gate = gate or Gate.fixed(
            [part.fixed_weight for part in self.parts], sum(c.evidence_size for c in components)
        )

    def breakdown(self, passage: Passage) -> tuple[Breakdown, Array]:
        """Every part's view of each token, and the order that Kneser-Ney matched."""
        tokens, replay = passage.known(self.size), Replay(passage)
        words, orders = self.words.score(tokens, replay)
        scored = [words, *(component.score(tokens, replay) for component in self.others)]
        values, masses, evidence = (
            np.array([column for view in views for column in view]).T
            for views in zip(*scored, strict=True)
        )
        return Breakdown(evidence, masses, values), orders

    def score(self, passage: Passage) -> tuple[Array, Array]:
        (evidence, masses, values), orders = self.breakdown(passage)
        return np.vecdot(self.gate.scales(evidence, masses), values), orders

    def forecast(self, context: Context) -> Forecast:
        recent, links = Recent(context.seen), self.words.chain.links(context.sentence)
        offers = [self.words.offer(links)]
        offers += [component.offer(context.sentence, recent) for component in self.others]
        scales = self.gate.scales(
            np.array([count for offer in offers for count in offer.evidence]),
            np.array([mass for offer in offers for mass in offer.masses]),
        ).tolist()
        trained, remembered, end = [], np.zeros(len(recent.words)), 0
        for offer in offers:
            gives, recalled = offer.weigh(scales[end : (end := end + len(offer.masses))])
            if gives is not None:
                trained.append(gives)
            if recalled is not None:
                remembered += recalled

        def with_memory(tokens: Ids, values: Array) -> Array:
            inside, places = meet(tokens, recent.words)
            np.add.at(values, places, remembered[inside])
            return values

        return Forecast(
            lambda tokens: with_memory(tokens, reduce(iadd, (part(tokens) for part in trained))),
            lambda count: with_memory(slice(self.size, self.size + count), np.zeros(count)),
            partial(self.words.chain.order_of, links),
        )
