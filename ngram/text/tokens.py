"""What a token is. White space always parts tokens, so a piece of text can be read alone."""

import re
import unicodedata

import regex

from ngram.errors import NgramError

LONGEST_TOKEN = 10_000

# Scripts written without spaces are modelled by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}_\u200c\u200d]--[{_UNSPACED}]]"
_EMOTICON = r"(?<!\S)(?:[:;=]'?-?[()DPp/|]|<3)(?![^\s.,!?])"
_TOKEN = regex.compile(
    rf"""
      [a-zA-Z]++(?=\s|$)                                # most words; tried first for speed
    | (?:[a-zA-Z]\.){{2,}}(?![a-zA-Z])                  # U.S.
    | '?{_LETTER}++(?:(?:'|(?<=\d)[.,:](?=\d)){_LETTER}++)*+  # don't, 'tis, 1,000.50, 9:30pm
    | {_EMOTICON}
    | [!?]++ | \.\.++ | --++
    | [!-~]
    | (?=\S)\X                                          # one character, with marks and joiners
    """,
    regex.VERBOSE | regex.V1,
)
_WORD = regex.compile(rf"(?!{_EMOTICON}).*?[\p{{L}}\p{{N}}](?!\ufe0f?\u20e3)", regex.DOTALL)
_UNSPACED_TOKEN = regex.compile(rf"[{_UNSPACED}\u3001-\u303f\uff01-\uff65]")

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f"
    "\u202a-\u202e\u2060-\u2069\ufeff\ufffc\ud800-\udfff]"
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STRAY_JOINER = re.compile(r"[\u200c\u200d](?:(?<![^\x00-\u024f].)|(?![^\x00-\u024f]))")
_ASCII_CONTROLS = dict.fromkeys([*range(9), *range(14, 32), 127])

# Straight and curly marks give the same tokens: the neighbours say which way a mark faces.
_AMBIGUOUS = re.compile("[\"'“”„‘’ʼ-]")
_ELISION = r"(?i:t(?:is|was|were|will|would|il)|em|cause|bout|gainst|twixt|\d\ds?)\b"
_AT_START = r"(?<![^\s(\[{—–\"'“‘*_-].)"
_FACING = [
    (regex.compile(pattern), mark)
    for pattern, mark in [
        ("[‘’ʼ]", "'"),
        (rf"[\"“”„](?:{_AT_START}(?![\"'”]*(?:[\s,;!?)]|$)))", "“"),
        (rf"\"|[“„](?![{_UNSPACED}])(?!{_AT_START}(?![\"'”]*(?:[\s,;!?)]|$)))", "”"),
        (rf"'{_AT_START}(?=[\w\"“])(?!{_ELISION})", "‘"),
        (r"'(?![\p{L}\p{N}])(?<![:;=].)", "’"),
        (r"-(?<!\S.)(?!\S)", "–"),
    ]
]
_STRAIGHT = [("‘", "'"), ("’", "'"), ("“", '"'), ("”", '"')]


def clean(text: str) -> str:
    """Drop invisible characters and compose accents, so that equal-looking text is equal."""
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    if text.isascii():
        return text.translate(_ASCII_CONTROLS)
    text = _INVISIBLE.sub("", text).replace("…", "...").replace("\xa0", " ")
    if "\u200c" in text or "\u200d" in text:
        text = _STRAY_JOINER.sub("", text)
    return unicodedata.normalize("NFC", text)


def straighten(text: str) -> str:
    """Curly quotes as straight ones. The length stays the same."""
    for curly, straight in _STRAIGHT:
        text = text.replace(curly, straight)
    return text


def tokenize(text: str) -> list[str]:
    """'"Didn’t we?"' -> ['“', "Didn't", 'we', '?', '”']. A token is as long as its source."""
    if _AMBIGUOUS.search(text):
        for pattern, mark in _FACING:
            text = pattern.sub(mark, text, concurrent=False)
    tokens: list[str] = _TOKEN.findall(text, concurrent=False)
    return tokens


def fold(token: str) -> str:
    """The form in which a token is matched."""
    return "—" if token == "--" else token.casefold()


def is_word(token: str) -> bool:
    """Words have a letter or digit; punctuation, emoticons and emoji do not count."""
    return token.isalnum() or _WORD.match(token) is not None


def is_unspaced(token: str) -> bool:
    return not token.isascii() and _UNSPACED_TOKEN.match(token) is not None


def check_length(tokens: list[str]) -> None:
    longest = max(tokens, key=len, default="")
    if len(longest) > LONGEST_TOKEN:
        raise NgramError(
            f"The word that starts {longest[:20]!r} has {len(longest):,} characters, and the "
            f"limit is {LONGEST_TOKEN:,}. Remove it, or put spaces between its words."
        )
