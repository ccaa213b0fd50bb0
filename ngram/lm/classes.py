"""An n-gram model over word classes: p(word) = p(its class | earlier classes) p(word | class)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram.arrays import Array, Ids
from ngram.lm.clustering import cluster
from ngram.lm.counting import count
from ngram.lm.counts import Counts
from ngram.markers import UNK
from ngram.progress import Progress, part
from ngram.spool import converted


@dataclass(frozen=True)
class WordClasses:
    of_word: Array
    counts: Counts  # of the text with each word replaced by its class
    in_class: Array  # p(word | its class)

    @classmethod
    def learn(
        cls, tokens: Array, words: Counts, size: int, order: int, progress: Progress
    ) -> "WordClasses":
        progress("Clustering", 0)
        of_word = cluster(words, size)
        seen = words.seen(1, slice(0, -1)).astype(np.float64)
        seen[UNK] += 1  # so that the class of rare words is never empty
        in_class = seen / np.maximum(np.bincount(of_word, seen), 1)[of_word]
        as_classes = converted(tokens, of_word.dtype, of_word.take)
        counts = count(as_classes, int(of_word.max()) + 1, order, part(progress, 0.5, 1))
        return cls(of_word, counts, in_class)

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
