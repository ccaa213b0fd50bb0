"""The three ways to read text as sentences of tokens. A model remembers its own."""

import re
from collections.abc import Iterator
from enum import StrEnum

import sentencex

from ngram.markers import BOS, EOS, MARKERS, UNK
from ngram.text import tokens

_LINE_END = re.compile("\r\n?|[\x85\u2028\u2029]")
# KenLM parts tokens at ASCII white space only.
_ASCII_SPACES = "\t\v\f\r\0"
_PIECE = re.compile("[^ ]+")
SENTENCE_MARKERS = (MARKERS[BOS], MARKERS[EOS])
_NO_TOKENS = {"", *SENTENCE_MARKERS}


class Reading(StrEnum):
    PROSE = "prose"  # sentences end at punctuation and at line ends
    LINES = "lines"  # each line is one sentence
    TOKENIZED = "tokenized"  # also, tokens are parted by white space and taken as they are

    @classmethod
    def choose(cls, lines: bool, tokenized: bool) -> "Reading":
        return cls.TOKENIZED if tokenized else cls.LINES if lines else cls.PROSE

    def clean(self, text: str) -> str:
        """Text whose only line end is \\n and whose only ASCII space is the plain one."""
        if self is not Reading.TOKENIZED:
            text = tokens.clean(text if text.isprintable() else _LINE_END.sub("\n", text))
        elif not text.isascii():
            text = text.encode(errors="replace").decode()  # lone surrogates cannot be written
        for space in _ASCII_SPACES:
            text = text.replace(space, " ")
        return text

    def split_sentences(self, line: str) -> list[str]:
        """The sentences of one clean line. Together they are the line."""
        if self is not Reading.PROSE:
            return [line]
        straight = line if line.isascii() else tokens.straighten(line)
        pieces: list[str] = sentencex.segment("en", straight)
        if straight == line:
            return pieces
        end = 0
        return [line[end : (end := end + len(piece))] for piece in pieces]

    def tokenize(self, sentence: str) -> list[str]:
        if self is Reading.TOKENIZED:
            return [t for t in sentence.split(" ") if t not in _NO_TOKENS]
        return tokens.tokenize(sentence)

    def has_tokens(self, line: str) -> bool:
        """For a clean line."""
        if self is Reading.TOKENIZED:
            return any(piece[0] not in SENTENCE_MARKERS for piece in _PIECE.finditer(line))
        return bool(line.strip())

    def located_sentences(self, text: str) -> Iterator[tuple[list[str], list[int]]]:
        """The tokens of each sentence of a clean text, and where each token starts."""
        offset = 0
        for line in text.split("\n"):
            place = 0
            for sentence in self.split_sentences(line):
                place = line.index(sentence, place)
                if found := self.tokenize(sentence):
                    yield found, self._locate(sentence, found, offset + place)
                place += len(sentence)
            offset += len(line) + 1

    def _locate(self, sentence: str, found: list[str], offset: int) -> list[int]:
        if self is Reading.TOKENIZED:
            pieces = _PIECE.finditer(sentence)
            return [offset + p.start() for p in pieces if p[0] not in SENTENCE_MARKERS]
        starts, place = [], 0
        for token in found:
            while sentence[place].isspace():
                place += 1
            starts.append(offset + place)
            place += len(token)
        return starts

    def fold(self, token: str) -> str:
        """The form in which a token is matched."""
        if self is not Reading.TOKENIZED:
            return tokens.fold(token)
        return MARKERS[UNK] if token == "<UNK>" else token

    def sentences(self, text: str) -> list[list[str]]:
        """'Hi. Go on' -> [['Hi', '.'], ['Go', 'on']]"""
        lines = self.clean(text).split("\n")
        found = (
            self.tokenize(sentence) for line in lines for sentence in self.split_sentences(line)
        )
        return [sentence for sentence in found if sentence]
