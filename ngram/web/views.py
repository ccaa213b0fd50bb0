"""What templates compute with: a scored text in pieces, and the geometry of charts."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from ngram import shown
from ngram.results import Copied, Score
from ngram.settings import LONGEST_TEXT, METHODS, Sampling, Training, table
from ngram.tasks.bigrams import WHOLE_TABLE
from ngram.web.uploads import LONGEST_NAME


class Piece(NamedTuple):
    gap: str  # the white space before the token
    text: str
    percent: str
    classes: str
    label: str


def pieces(score: Score, copied: list[Copied], start: int | None) -> list[Piece]:
    """`start` is where the model's own words start, if it wrote any."""
    ends = {sentence.stop - 1 for sentence in score.sentences}
    in_runs = {index for run in copied for index in range(run.first, run.stop)}
    found, place = [], 0
    for index, token in enumerate(score.tokens):
        text, percent = "" if index in ends else token.text, shown.percent(token.probability)
        classes = f"word shade-{shown.shade(token.probability)}" + " end" * (not text)
        classes += " unknown" * token.unknown + " copied" * (index in in_runs)
        classes += " seed" * (token.start < (start or 0))
        label = f"{text or 'end of sentence'}, {percent}" + ", unknown" * token.unknown
        found.append(Piece(score.text[place : token.start], text, percent, classes, label))
        place = token.start + len(text)
    return found


def bits(probability: float) -> float:
    """Surprisal."""
    return math.log2(1 / probability) if probability else math.inf


def log_positions(values: Iterable[float | None]) -> dict[float, float]:
    """Where each finite value stands from 0 to 1, on a log scale that spans them all."""
    logs = {value: math.log(value) for value in values if value and value < math.inf}
    low, high = min(logs.values(), default=0), max(logs.values(), default=0)
    return {value: (log - low) / (high - low or 1) for value, log in logs.items()}


def number(value: float) -> str:
    """Four significant digits, enough to check the arithmetic by hand."""
    if value == 0 or math.isinf(value):
        return "0" if value == 0 else "∞" if value > 0 else "−∞"
    return f"{value:.4g}".replace("e-0", "e-").replace("-", "−")


def power_of_ten(log10: float) -> tuple[str, int]:
    """-12.5 -> '3.16', -13. The number itself may be too small for a float."""
    exponent = math.floor(log10)
    return f"{10 ** (log10 - exponent):.3g}", exponent


FILTERS = {
    "percent": shown.percent,
    "perplexity": shown.perplexity,
    "bits": bits,
    "number": number,
    "power_of_ten": power_of_ten,
    "thousands": "{:,.0f}".format,
    "packed": lambda value: msgspec.json.encode(value).decode(),
}
GLOBALS: dict[str, Any] = {
    "pieces": pieces,
    "log_positions": log_positions,
    "METHODS": METHODS,
    "SETTINGS": table(Sampling),
    "TRAINING": table(Training),
    "SHADE_BOUNDS": shown.SHADE_BOUNDS,
    "LONGEST_TEXT": LONGEST_TEXT,
    "LONGEST_NAME": LONGEST_NAME,
    "WHOLE_TABLE": WHOLE_TABLE,
}
