"""How numbers are shown, the same in the page and on the terminal."""

import math
from bisect import bisect_left
from operator import neg

SHADE_BOUNDS = (0.3, 0.1, 0.01, 0.001)


def shade(probability: float) -> int:
    """From 0 for the likeliest words to 4 for the most surprising."""
    return bisect_left(SHADE_BOUNDS, -probability, key=neg)


def percent(probability: float, digits: int = 2) -> str:
    """0.41 -> '41%'; 0.00052 -> '0.052%'; 1e-9 -> '1 in 1 billion'"""
    if probability <= 0 or probability >= 0.9995:
        return f"{probability:.0%}"
    if probability < 1e-12:
        return f"{probability:.1e}"
    if probability < 1e-6:
        unit, name = (1e9, "billion") if probability <= 1e-9 else (1e6, "million")
        return f"1 in {1 / probability / unit:.0f} {name}"
    decimals = max(digits - 3 - math.floor(math.log10(probability)), probability >= 0.995)
    return f"{probability:.{decimals:d}%}"


def perplexity(value: float | None) -> str:
    if value is None:
        return "none"
    if value >= 1e9:
        return "∞" if value == math.inf else f"{value:.1e}"
    return f"{value:,.{(value < 10) + (value < 100)}f}"
