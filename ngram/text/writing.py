"""Tokens back to text, with natural spacing and capitals."""

import re

from ngram.text.reading import Reading
from ngram.text.tokens import is_unspaced, is_word, straighten

PAIRS = dict(zip("“‘([{«「『（《【", "”’)]}»」』）》】", strict=True))
_NO_SPACE_AFTER = {*PAIRS, *"$£€#@¿¡-/—", "--"}
_NO_SPACE_BEFORE = {*PAIRS.values(), *",;:%-/—،؛", "--"}
_STOP = re.compile(r"[.!?。！？؟।]+")


def is_stop(token: str) -> bool:
    return _STOP.fullmatch(token) is not None


def capitalised(word: str) -> str:
    """'hello' -> 'Hello'. A word with capitals of its own, like 'iPhone', stays as it is."""
    if not word.islower():
        return word
    first = word.startswith("'") + 1
    return word[:first].title() + word[first:]


def in_typed_case(word: str, typed: str) -> str:
    """('morning', 'Mor') -> 'Morning'; ('morning', 'MOR') -> 'MORNING'; ('Oslo', 'os') -> 'Oslo'"""
    if typed.isupper() and sum(map(str.isupper, typed)) > 1 and not word.startswith(typed):
        return word.upper()
    if typed == typed.lower():
        return word
    if word.lower().startswith(typed.lower()):
        kept = "".join(t if t.isupper() else w for t, w in zip(typed, word, strict=False))
        return kept + word[len(typed) :]
    return capitalised(word)


def gap(previous: str, token: str, reading: Reading) -> str:
    """The space, if any, that goes between two tokens."""
    if reading is Reading.TOKENIZED:
        return " "
    if previous in _NO_SPACE_AFTER:
        return ""
    # Without the space, these would be read back as one token.
    if is_stop(token):
        return " " if is_stop(previous) and (token[0] == ".") == (previous[0] == ".") else ""
    if token in _NO_SPACE_BEFORE:
        return ""
    return "" if is_unspaced(previous) or is_unspaced(token) else " "


def write(tokens: list[str], reading: Reading, after: str = "", capital: bool = False) -> list[str]:
    """Each token with the space before it. `after` is the token that they follow, if any."""
    pieces = []
    for token in tokens:
        space = gap(after, token, reading) if after else ""
        after = token
        if reading is not Reading.TOKENIZED:
            if capital and is_word(token):
                token, capital = capitalised(token), False
            token = straighten(token)
        pieces.append(space + token)
    return pieces
