"""The recursion over orders that every n-gram method shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ngram.arrays import Array, Ids
from ngram.lm.counts import Counts
from ngram.lm.predictor import Context, Forecast, Passage
from ngram.lm.smoothing import Level, Smoother, Step
from ngram.lm.trie import ROOT, Trie
from ngram.markers import BOS


class Link(NamedTuple):
    """One order's part in the prediction after one history."""

    n: int
    history: int  # its node
    row: int  # its profile
    reach: float  # the product of what the longer histories passed down


class Share(NamedTuple):
    """One order's part in the probabilities of many tokens: p = own + passed * p of the next."""

    own: Array
    passed: Array
    history_rows: Array  # 0 where the history is unseen
    found: Array  # whether the n-gram itself was seen


@dataclass(frozen=True)
class Chain:
    trie: Trie
    rows: list[Array]
    levels: dict[int, Level]  # by order, from 1
    counted: bool = False  # in a text, rather than listed in an ARPA file
    remembers = False

    @classmethod
    def smooth(
        cls,
        counts: Counts,
        smoother: Smoother,
        order: int,
        add_k: float = 1.0,
        weights: tuple[float, ...] = (),
    ) -> "Chain":
        profiles = [counts.profile(n) for n in range(order + 1)]
        outcomes = counts.trie.size - 1
        steps = [
            Step(n, n == order, profiles[n], profiles[n - 1], outcomes, add_k, weights)
            for n in range(1, order + 1)
        ]
        return cls(counts.trie, counts.rows, {step.n: smoother(step) for step in steps}, True)

    @cached_property
    def order(self) -> int:
        return len(self.levels)

    @cached_property
    def uniform(self) -> float:
        """What stands below the unigrams: 1 / V."""
        return 1 / (self.trie.size - 1)

    def share(self, n: int, nodes: Array, histories: Array) -> Share:
        """The formula of `smoothing.py` for n-grams of one order, given their histories' nodes."""
        return self._share(n, self._rows(n, nodes), self._rows(n - 1, histories))

    def _rows(self, n: int, nodes: Array) -> Array:
        return self.rows[n].take(nodes).astype(np.intp)

    def _share(self, n: int, rows: Array, history_rows: Array) -> Share:
        level = self.levels[n]
        own = level.kept.take(rows) / level.total.take(history_rows)
        if level.floor is not None:
            own += level.floor.take(history_rows)
        passed, found = level.passed.take(history_rows), level.counted.take(rows) > 0
        if level.replaces:
            passed = passed * ~found
        return Share(own, passed, history_rows, found)

    @cached_property
    def unigrams(self) -> Array:
        share = self.share(1, np.arange(self.trie.size), np.array([ROOT]))
        probabilities: Array = share.own + share.passed * self.uniform
        probabilities[BOS] = 0
        return probabilities

    # Many histories, one token each.

    def shares(self, tokens: Array) -> Iterator[Share]:
        """Each order's part for each token of some sentences, lowest order first."""
        places = np.arange(len(tokens))
        before = places - np.maximum.accumulate(places * (tokens == BOS))
        history_rows = self._rows(0, np.array([ROOT]))
        for n, nodes in enumerate(self.trie.walk(tokens, self.order, self.counted), 1):
            rows = self._rows(n, nodes)
            share = self._share(n, rows, history_rows)
            if n > 2:
                beyond_start = (before < n - 1).nonzero()[0]
                share.own[beyond_start], share.passed[beyond_start] = 0, 1
            yield share
            history_rows = np.concatenate(([0], rows[:-1]))

    def score(self, passage: Passage) -> tuple[Array, Array]:
        tokens = passage.known(self.trie.size)
        probabilities, orders = np.array(self.uniform), np.zeros(len(tokens), np.int8)
        for n, share in enumerate(self.shares(tokens), 1):
            probabilities = share.own + share.passed * probabilities
            np.maximum(orders, share.found * np.int8(n), out=orders)
        return probabilities, orders

    # One history, many tokens.

    def links(self, sentence: Sequence[int]) -> list[Link]:
        """The orders that predict the token after the start of a sentence, highest first."""
        links, reach = [], 1.0
        for n in range(min(self.order, len(sentence) + 1), 0, -1):
            node = self.trie.node(sentence[1 - n :]) if n > 1 else ROOT
            row = self.rows[n - 1].item(node)
            links.append(Link(n, node, row, reach))
            reach *= self.levels[n].passed.item(row)
        return links

    def probabilities(self, links: list[Link], tokens: Ids) -> Array:
        values: Array = self.unigrams[tokens] * links[-1].reach
        for link in links[-2::-1]:
            self.add_link(link, tokens, values)
        return values

    def add_link(self, link: Link, tokens: Ids, values: Array) -> None:
        """Add one order's part to what the lower ones gave some tokens."""
        n, history, row, reach = link
        level = self.levels[n]
        if history >= 0 and reach:
            nodes, places = (
                self.trie.followers(n, history, tokens)
                if isinstance(tokens, slice)
                else (self.trie.children(n, history, tokens), slice(None))
            )
            if len(rows := self.rows[n][nodes]):
                own = level.kept.take(rows) * (reach / level.total.item(row))
                if level.replaces:
                    values[places] = np.where(own, own, values[places])
                else:
                    values[places] += own
        if level.floor is not None:
            values += reach * level.floor.item(row) * (self.unigrams[tokens] > 0)  # not <s>

    def order_of(self, links: list[Link], token: int) -> int:
        if token < self.trie.size:
            for n, history, _, _ in links:
                node = self.trie.child(n, history, token)
                if node >= 0 and self.levels[n].counted.item(self.rows[n].item(node)):
                    return n
        return 0

    def forecast(self, context: Context) -> Forecast:
        links = self.links(context.sentence)
        return Forecast(partial(self.probabilities, links), np.zeros, partial(self.order_of, links))
