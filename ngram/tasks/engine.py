"""A model made ready for one method and order: what every task starts from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ngram.arrays import Array
from ngram.lm.chain import Chain
from ngram.lm.mixture import Mixture
from ngram.lm.smoothing import greedy_rank, mle
from ngram.lm.tables import Tables
from ngram.text import tokens
from ngram.text.writing import PAIRS

# These give most words one and the same probability, so shorter histories break the ties.
_RANKED_GREEDILY = ("mle", "laplace", "backoff")


@dataclass(frozen=True)
class Blocked:
    """Words that are never offered or written, in any case."""

    words: frozenset[str] = frozenset()
    ids: Array = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def of(cls, words: Iterable[str], tables: Tables) -> "Blocked":
        blocked = cls(frozenset(_plain(tokens.clean(word).strip()) for word in words) - {""})
        keys = tables.vocabulary.keys if blocked.words else []
        ids = [i for i, key in enumerate(keys) if key in blocked]
        return cls(blocked.words, np.array(ids, np.int64))

    def __contains__(self, token: str) -> bool:
        return bool(self.words) and _plain(token) in self.words


def _plain(word: str) -> str:
    return tokens.straighten(word).casefold().removesuffix("'s")


@dataclass(frozen=True)
class Engine:
    tables: Tables
    method: str
    predictor: Chain | Mixture
    blocked: Blocked = field(default_factory=Blocked)

    @property
    def order(self) -> int:
        return self.predictor.order

    @cached_property
    def marks(self) -> dict[str, int]:
        """The ids of the quotes, brackets and stops that the model has."""
        ids = self.tables.vocabulary.ids
        return {mark: ids[mark] for mark in (*PAIRS, *PAIRS.values(), *".!?。") if ids[mark]}

    @cached_property
    def sampler(self) -> Chain | Mixture:
        """The classic chain draws from what it saw, not from its add-one distribution."""
        if self.method != "backoff" or self.tables.counts is None:
            return self.predictor
        return Chain.smooth(self.tables.counts, mle, self.order)

    @cached_property
    def tie_breaker(self) -> Chain | None:
        if self.method not in _RANKED_GREEDILY or self.tables.counts is None:
            return None
        return Chain.smooth(self.tables.counts, greedy_rank, self.order)
