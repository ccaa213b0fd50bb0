"""An n-gram model over word classes: p(word) = p(its class | earlier classes) p(word | class)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram.arrays import Array, Ids
from ngram.lm.counts import Counts
from ngram.markers import UNK


@dataclass(frozen=True)
class WordClasses:
    of_word: Array
    counts: Counts  # of the text with each word replaced by its class
    in_class: Array  # p(word | its class)

    @cached_property
    def _of_any(self) -> Array:
        return np.append(self.of_word, self.of_word[UNK]).astype(np.intp)

    def of(self, tokens: Array | list[int]) -> Array:
        """The class of each token. A word outside the vocabulary is in the class of <unk>."""
        return self._of_any.take(tokens, mode="clip")

    def spread(self, by_class: Array, words: Ids) -> Array:
        """Share each class's probability among some words."""
        values: Array = by_class.take(self.of_word[words], mode="clip")
        values *= self.in_class[words]
        return values
