"""What every method offers: the distribution after one history, and the scores of a text.

Ids from the vocabulary's size upwards stand for words that only this request has seen.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ngram.arrays import Array, Ids
from ngram.markers import UNK


class Context(NamedTuple):
    """What stands before the token to predict."""

    sentence: list[int]  # from its <s>, with UNK for words outside the vocabulary
    seen: list[int]  # the earlier sentences and this one, with the request's own ids


class Passage(NamedTuple):
    """Whole sentences, of which those from `first` on are to be scored."""

    tokens: Array
    first: int
    documents: Array  # the sorted positions at which the memory is emptied, from 0

    def known(self, size: int) -> Array:
        """The tokens to score, with UNK for words outside the vocabulary."""
        tokens = self.tokens[self.first :]
        return np.where(tokens < size, tokens, UNK)


class Forecast(NamedTuple):
    # The probabilities of some ids of the vocabulary, as a new array.
    of: Callable[[Ids], Array]
    # Those of the request's own ids, given how many it has.
    of_novel: Callable[[int], Array]
    # The length of the longest n-gram of the training text that this token would end.
    order_of: Callable[[int], int]


class Predictor(Protocol):
    @property
    def order(self) -> int: ...

    @property
    def remembers(self) -> bool:
        """Whether earlier sentences matter."""

    def forecast(self, context: Context) -> Forecast: ...

    def score(self, passage: Passage) -> tuple[Array, Array]:
        """Each token's probability and the order that supplied it. Ignore the entries for <s>."""
