"""What stands left of the caret: finished sentences, an open one, and a half-typed word."""

import re
from typing import NamedTuple

from ngram.text.reading import Reading
from ngram.text.tokens import is_unspaced, is_word

_ANY_WORD = "A"
_AFTER_OPENING_MARK = re.compile(r"(?:^|\s)[\"'“‘(\[]+\Z")


class Typed(NamedTuple):
    sentences: list[list[str]]  # the last one is open, and may be empty
    partial: str  # the half-typed word, as a token


def open_sentences(text: str, reading: Reading) -> list[list[str]]:
    """The sentences of a text, ending with the one that its next word would join."""
    glued = reading is not Reading.TOKENIZED and _AFTER_OPENING_MARK.search(text[-8:])
    sentences = reading.sentences(text + ("" if glued else " ") + _ANY_WORD)
    sentences[-1].pop()
    return sentences


def read_typed(text: str, reading: Reading) -> Typed:
    """'Hi. See you tom' -> [['Hi', '.'], ['See', 'you']], 'tom'"""
    text = reading.clean(text)
    last_piece = text[max(text.rfind(" "), text.rfind("\n")) + 1 :]
    partial = _half_typed(last_piece, reading)
    return Typed(open_sentences(text[: len(text) - len(partial)], reading), partial)


def _half_typed(piece: str, reading: Reading) -> str:
    tokens = reading.tokenize(piece) if not piece[-1:].isspace() else []
    if reading is Reading.TOKENIZED:
        return piece if tokens and is_word(piece) else ""
    if tokens[-1:] == ["’"] and "‘" not in tokens and len(tokens) > 1:
        tokens[-2:] = [tokens[-2] + "'"]  # didn'
    word = tokens[-1] if tokens else ""
    return word if is_word(word) and not is_unspaced(word) and not word.endswith(".") else ""


def as_typed(text: str, partial: str, reading: Reading) -> str:
    """The end of a text that was read as `partial`; cleaning may have made that shorter."""
    length = len(partial)
    while length < min(len(text), 4 * len(partial)):
        ending = reading.clean(text[-length:])
        if reading.fold("".join(reading.tokenize(ending)).replace("’", "'")) == reading.fold(
            partial
        ):
            break
        length += 1
    return text[len(text) - length :]
