"""The textbook's methods (Jurafsky and Martin, chapter 3), each as one formula over profiles.

A method says, for each order, what an n-gram keeps and what its history passes down.
`chain.py` combines the orders:

    p(w | h) = kept(h w) / total(h) + floor(h) + passed(h) p(w | h without its first token)
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram.arrays import Array
from ngram.lm.counts import Profile

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
STUPID_FACTOR = 0.4  # Brants et al. 2007


class Level(NamedTuple):
    """One order of one method. `kept` has an entry per n-gram profile, the rest per history."""

    counted: Array  # the count that `kept` starts from
    kept: Array
    total: Array
    passed: Array
    floor: Array | None = None  # what every word gets, seen or not
    replaces: bool = False  # if so, only unseen n-grams use the shorter history


@dataclass(frozen=True)
class Step:
    """What a method is told about one order."""

    n: int
    top: bool  # this is the highest order in use
    grams: Profile
    histories: Profile
    outcomes: int  # V: the words, </s> and <unk>
    add_k: float
    weights: tuple[float, ...]  # for interpolation: uniform, unigram, bigram, ...


def _level(count: Array, kept: Array, total: Array, passed: Array | float) -> Level:
    """A level at which a history that was never continued passes everything down."""
    return Level(count, kept, np.maximum(total, 1), np.where(total, passed, 1.0))


def _ratio(part: Array, whole: Array) -> Array:
    ratio: Array = part / np.maximum(whole, 1)
    return ratio


def mle(step: Step) -> Level:
    """C(h w) / C(h). For an unseen history that is 0 / 0, so the shorter one is used."""
    return _level(step.grams.seen, step.grams.seen, step.histories.total, 0.0)


def laplace(step: Step) -> Level:
    """(C(h w) + k) / (C(h) + k V)"""
    total = step.histories.total + step.add_k * step.outcomes
    return Level(step.grams.seen, step.grams.seen, total, np.zeros_like(total), step.add_k / total)


def backoff(step: Step) -> Level:
    """Laplace, on the longest history that the text continues."""
    level, unseen = laplace(step), step.histories.total == 0
    return level._replace(passed=unseen * 1.0, floor=np.where(unseen, 0, step.add_k / level.total))


def interpolation(step: Step) -> Level:
    """Each order's relative frequency, weighted. Unseen histories share out their weight."""
    weight_so_far = sum(step.weights[: step.n + 1])
    share = step.weights[step.n] / weight_so_far if weight_so_far else 1.0
    return _level(step.grams.seen, share * step.grams.seen, step.histories.total, 1 - share)


def stupid_backoff(step: Step) -> Level:
    """C(h w) / C(h) if that is not 0, else 0.4 times the score after the shorter history."""
    level = mle(step)
    passed = np.full(len(level.total), STUPID_FACTOR if step.n > 1 else 0.0)
    return level._replace(passed=passed, replaces=True)


def witten_bell(step: Step) -> Level:
    """A history passes down as if each of its different followers were one more event."""
    total = step.histories.total + step.histories.distinct
    return _level(step.grams.seen, step.grams.seen, total, _ratio(step.histories.distinct, total))


def discounts(counts: Array, sharers: Array) -> tuple[float, float, float]:
    """D1, D2 and D3+ of Chen and Goodman 1998, equation 26."""
    rare = (counts <= 4).nonzero()[0]
    _, t1, t2, t3, t4 = np.bincount(counts[rare], sharers[rare], 5).tolist()
    if not (t1 and t2 and t3):
        return FALLBACK_DISCOUNTS
    y = t1 / (t1 + 2 * t2)
    found = (1 - 2 * y * t2 / t1, 2 - 3 * y * t3 / t2, 3 - 4 * y * t4 / t3)
    return found if all(0 <= d <= k for k, d in enumerate(found, 1)) else FALLBACK_DISCOUNTS


def kneser_ney(step: Step) -> Level:
    """Modified Kneser-Ney, as KenLM computes it. Lower orders count contexts, not occurrences."""
    grams, h = step.grams, step.histories
    count, total, once, twice = (
        (grams.seen, h.total, h.once, h.twice)
        if step.top
        else (grams.adjusted, h.adjusted_total, h.adjusted_once, h.adjusted_twice)
    )
    d1, d2, d3 = discounts(count, grams.sharers)
    kept = count - np.array([0, d1, d2, d3]).take(count, mode="clip")
    freed = d1 * once + d2 * twice + d3 * (h.distinct - once - twice)
    return _level(count, kept, total, _ratio(freed, total))


def greedy_rank(step: Step) -> Level:
    """No probability: a sort key, in which each shorter history only breaks the ties above it."""
    ones = np.ones(len(step.histories.total))
    return Level(step.grams.seen, step.grams.seen, ones, ones * 2.0**-28 * (step.n > 1))


Smoother = Callable[[Step], Level]

SMOOTHERS: dict[str, Smoother] = {
    "mle": mle,
    "laplace": laplace,
    "backoff": backoff,
    "interpolation": interpolation,
    "stupid-backoff": stupid_backoff,
    "witten-bell": witten_bell,
    "kneser-ney": kneser_ney,
}
