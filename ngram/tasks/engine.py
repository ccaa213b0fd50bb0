"""A model made ready for one method and order: what every task starts from."""

from dataclasses import dataclass, field
from functools import cached_property

from ngram.lm.chain import Chain
from ngram.lm.mixture import Mixture
from ngram.lm.smoothing import greedy_rank, mle
from ngram.lm.tables import Tables
from ngram.tasks.blocked import Blocked
from ngram.text.writing import PAIRS

# These give most words one and the same probability, so shorter histories break the ties.
_RANKED_GREEDILY = ("mle", "laplace", "backoff")


@dataclass(frozen=True)
class Engine:
    tables: Tables
    method: str
    predictor: Chain | Mixture
    blocked: Blocked = field(default_factory=Blocked)

    @property
    def order(self) -> int:
        return self.predictor.order

    @property
    def chain(self) -> Chain:
        """The word n-grams alone."""
        predictor = self.predictor
        return predictor.words.chain if isinstance(predictor, Mixture) else predictor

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
