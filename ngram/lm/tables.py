"""Everything that a model knows. The model file stores exactly these fields."""

from dataclasses import dataclass, field

from ngram.lm.chain import Chain
from ngram.lm.classes import WordClasses
from ngram.lm.concordance import Concordance
from ngram.lm.counts import Counts
from ngram.lm.gate import Gate
from ngram.lm.spelling import Speller
from ngram.lm.trie import Trie
from ngram.lm.vocabulary import Vocabulary
from ngram.text.reading import Reading


@dataclass(frozen=True)
class Tables:
    vocabulary: Vocabulary
    reading: Reading
    default_method: str
    # A trained model has counts and its text. One imported from ARPA has listed probabilities.
    counts: Counts | None = None
    concordance: Concordance | None = None
    listed: Chain | None = None
    capitalises: bool = False  # most sentences of the text start with a capital
    dialogue: bool = False  # each line of the text is one speaker's turn
    speller: Speller | None = None
    weights: dict[int, tuple[float, ...]] = field(default_factory=dict)  # interpolation, by order
    classes: list[WordClasses] = field(default_factory=list)
    gate: Gate | None = None  # present if the model has the mixture

    @property
    def trie(self) -> Trie:
        source = self.counts or self.listed
        assert source is not None
        return source.trie
