"""Blocks of text in, one array of token ids out."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from ngram.arrays import Array, ranges, slices
from ngram.markers import BOS, EOS, MARKERS, UNK
from ngram.spool import Spool, converted
from ngram.text.fields import Fields, Recalled
from ngram.text.reading import Reading
from ngram.text.tokens import check_length, is_word

# What stands before a sentence.
SAME_LINE, NEW_LINE, NEW_DOCUMENT = 0, 1, 2

# Parts the sentences of one line: the messages of one speaker's turn, for example.
SENTENCE_BREAK = "\u2063"
_SENTENCE_END, _LINE_END = -1, -2
# No clean text has this, so it can part pieces that are tokenized together. It borrows <s>'s id.
_PIECE_END = "\0"


@dataclass(frozen=True)
class Corpus:
    """Sentences, each as <s> ... </s>, in one array."""

    tokens: Array  # indices into `spellings`
    spellings: list[str]
    breaks: Array  # per sentence: SAME_LINE, NEW_LINE or NEW_DOCUMENT


class _Numbering:
    """Numbers strings in the order in which they first appear."""

    def __init__(self, first: Iterable[str]) -> None:
        self.ids: defaultdict[str, int] = defaultdict(count().__next__)
        self.add(list(first))

    def add(self, strings: list[str]) -> tuple[Array, list[str]]:
        """The number of each string, and the strings that are new."""
        before = len(self.ids)
        numbers = np.fromiter(map(self.ids.__getitem__, strings), np.int32, len(strings))
        return numbers, list(islice(reversed(self.ids), len(self.ids) - before))[::-1]


class _Encoder:
    """Tokenizes each different space-parted piece once, however often it occurs."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.spellings = _Numbering(_PIECE_END if i == BOS else m for i, m in enumerate(MARKERS))
        self.pieces = _Numbering(["\r", "\n"])
        self.recalled = Recalled()
        # Piece i stands for codes[bounds[i] : bounds[i + 1]].
        self.codes = array("i", [_SENTENCE_END, _LINE_END])
        self.bounds = array("q", [0, 1, 2])
        self.open_line_ends = NEW_DOCUMENT

    def encode(self, block: str) -> tuple[Array, Array]:
        """The tokens and breaks of some whole lines."""
        fields = Fields.of(self._mark_ends(block).encode())
        pieces = self.recalled.numbers(self._number_pieces, fields)
        bounds = np.frombuffer(self.bounds, np.int64)
        starts = bounds.take(pieces)
        places = ranges(starts, bounds[1:].take(pieces) - starts)
        return self._pad(np.frombuffer(self.codes, np.int32).take(places))

    def _number_pieces(self, strings: list[str]) -> Array:
        pieces, new = self.pieces.add(strings)
        tokens = self.reading.tokenize(f" {_PIECE_END} ".join([*new, ""]))
        codes, new_spellings = self.spellings.add(tokens)
        check_length(new_spellings)
        ends = np.flatnonzero(codes == BOS)
        self.bounds.frombytes((len(self.codes) + ends - np.arange(len(ends))).tobytes())
        self.codes.frombytes(codes[codes != BOS].tobytes())
        return pieces

    def _mark_ends(self, block: str) -> str:
        """Make a piece of each sentence end (\\r) and each line end (\\n)."""
        reading = self.reading
        parts = [block] if reading is Reading.TOKENIZED else block.split(SENTENCE_BREAK)
        parts = [reading.clean(part) for part in parts]
        if reading is Reading.PROSE:
            parts = [
                "\n".join([" \r ".join(reading.split_sentences(line)) for line in part.split("\n")])
                for part in parts
            ]
        return " \r ".join(parts).removesuffix("\n").replace("\n", " \n ") + " \n"

    def _pad(self, codes: Array) -> tuple[Array, Array]:
        """Replace the ends with markers, and drop empty sentences."""
        ends = np.flatnonzero(codes < 0)
        lengths = np.diff(ends, prepend=-1) - 1
        line_ends = np.append(0, np.cumsum(codes[ends] == _LINE_END))
        kept = np.flatnonzero(lengths)
        gaps = np.diff(np.append(line_ends[kept], line_ends[-1]), prepend=-self.open_line_ends)
        self.open_line_ends = gaps[-1]
        sizes = lengths[kept] + 2
        stops = sizes.cumsum()
        tokens = np.full(sizes.sum(), UNK, np.uint32)
        tokens[stops - sizes], tokens[stops - 1] = BOS, EOS
        tokens[tokens == UNK] = codes[codes >= 0]
        return tokens, np.minimum(gaps[:-1], NEW_DOCUMENT).astype(np.uint8)


def encode(blocks: Iterable[str], reading: Reading) -> Corpus:
    """Number the tokens of blocks of whole lines. A blank line starts a new document."""
    encoder, tokens, breaks = _Encoder(reading), Spool(np.uint32), Spool(np.uint8)
    for block_tokens, block_breaks in map(encoder.encode, blocks):
        tokens.append(block_tokens)
        breaks.append(block_breaks)
    spellings = [*MARKERS, *islice(encoder.spellings.ids, len(MARKERS), None)]
    return Corpus(tokens.finish(), spellings, breaks.finish())


def vocabulary_order(keys: Iterable[str]) -> tuple[list[str], int]:
    """The markers, then punctuation, then words, each sorted; and where the words start."""
    ordered = sorted(key for key in keys if key not in MARKERS)
    flags = list(map(is_word, ordered))
    punctuation = [key for key, flag in zip(ordered, flags, strict=True) if not flag]
    words = [key for key, flag in zip(ordered, flags, strict=True) if flag]
    return [*MARKERS, *punctuation, *words], len(MARKERS) + len(punctuation)


def merge_spellings(corpus: Corpus, reading: Reading) -> tuple[Corpus, list[str], int]:
    """Renumber in vocabulary order, with one id and the usual spelling for each folded token.

    Also returns the folded tokens and the id of the first word.
    """
    folded = [reading.fold(spelling) for spelling in corpus.spellings]
    keys, first_word = vocabulary_order(dict.fromkeys(folded))
    ids = dict(zip(keys, count()))
    new_id = np.fromiter(map(ids.__getitem__, folded), np.uint32, len(folded))
    usual = keys
    if reading is not Reading.TOKENIZED:
        ranked = np.lexsort((_spelling_votes(corpus), new_id))
        winners = ranked[np.cumsum(np.bincount(new_id)) - 1]
        usual = [corpus.spellings[i] for i in winners.tolist()]
    tokens = converted(corpus.tokens, np.min_scalar_type(len(keys)), new_id.take)
    return Corpus(tokens, usual, corpus.breaks), keys, first_word


def _spelling_votes(corpus: Corpus) -> Array:
    """How often each spelling occurs. A capital that opens a sentence says next to nothing."""
    opens = np.array(
        [spelling in ("<s>", "“", "‘", ".", "!", "?") for spelling in corpus.spellings]
    )
    capital = np.array([spelling[0].isupper() for spelling in corpus.spellings])
    votes = np.zeros(len(opens))
    for part in slices(len(corpus.tokens) - 1, 1 << 22):
        tokens = corpus.tokens[1:][part]
        weights = np.where(opens[corpus.tokens[part]] & capital[tokens], 1e-6, 1.0)
        votes += np.bincount(tokens, weights, len(votes))
    return votes
