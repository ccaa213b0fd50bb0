"""Which methods a model has, and the predictor for each."""

from ngram.errors import NgramError
from ngram.lm.chain import Chain
from ngram.lm.mixture import Mixture
from ngram.lm.smoothing import SMOOTHERS
from ngram.lm.tables import Tables

LISTED = "arpa"  # the one method of an imported model
HIGHEST_ORDER = 6


def available(tables: Tables) -> list[str]:
    if tables.counts is None:
        return [LISTED]
    return [*SMOOTHERS, "mixture"] if tables.gate else list(SMOOTHERS)


def fixed_weights(order: int) -> tuple[float, ...]:
    """For interpolation with no text to fit on: a little for 1 / V, and the rest alike."""
    return (0.01, *[0.99 / order] * order)


def predictor(
    tables: Tables,
    method: str,
    order: int,
    add_k: float = 1.0,
    weights: tuple[float, ...] | None = None,
) -> Chain | Mixture:
    if order > tables.trie.order:
        raise NgramError(
            f"This model's highest order is {tables.trie.order}. Ask for that or less."
        )
    if method not in available(tables):
        raise NgramError(
            f"{method} needs counts, and this model was imported from ARPA probabilities. "
            "Leave the method unset."
            if tables.listed
            else f"This model has no {method} method. Use one of: {', '.join(available(tables))}."
        )
    if tables.listed:
        levels = {n: level for n, level in tables.listed.levels.items() if n <= order}
        return Chain(tables.trie, tables.listed.rows, levels)
    assert tables.counts is not None
    if method == "mixture":
        return Mixture(tables.counts, tables.classes, order, tables.gate)
    if method == "interpolation" and weights:
        if len(weights) != order or not sum(weights):
            raise NgramError(
                f"Order {order} takes {order} weights, the unigram's first, and not all 0."
            )
        weights = (0.0, *weights)
    weights = weights or tables.weights.get(order) or fixed_weights(order)
    return Chain.smooth(tables.counts, SMOOTHERS[method], order, add_k, weights)
