"""The mixture's weights, which depend on how well each history is attested.

Part j gives the word `value[j]` out of a total `mass[j]`. Its weight is

    scale[j] = exp(coefficients[j] . features) / (the same, times mass, summed over all parts)

so the weighted parts always sum to 1. The features are log(1 + count) and count > 0 for each
count in the evidence. None of them depends on the word that is predicted.
"""

from dataclasses import dataclass

import numpy as np

from ngram.arrays import Array

_STEPS = 600
_BATCH = 1024
_RATE = 0.06
_SHRINK = 3.0  # towards the fixed weights; divided by the number of held-out tokens


def _features(evidence: Array) -> Array:
    return np.concatenate((np.log1p(evidence), evidence > 0), axis=-1)


@dataclass(frozen=True)
class Gate:
    coefficients: Array  # features by parts
    bias: Array

    @classmethod
    def fixed(cls, weights: list[float], counts: int) -> "Gate":
        return cls(np.zeros((2 * counts, len(weights))), np.log(weights))

    def scales(self, evidence: Array, masses: Array) -> Array:
        """For one history, or for one a row."""
        odds = np.exp(_features(evidence) @ self.coefficients + self.bias)
        scales: Array = odds / np.vecdot(odds, masses)[..., None]
        return scales

    def fit(self, evidence: Array, masses: Array, values: Array) -> "Gate":
        """Raise the likelihood of held-out tokens by gradient steps (Adam), from a fixed gate."""
        features = _features(evidence)
        mean, spread = features.mean(axis=0), features.std(axis=0) + 0.1
        inputs = np.column_stack(((features - mean) / spread, np.ones(len(features))))
        change, momentum, size = np.zeros((3, inputs.shape[1], len(self.bias)))
        random = np.random.default_rng(0)
        for step in range(1, _STEPS + 1):
            batch = random.integers(len(inputs), size=_BATCH)
            rows = inputs[batch]
            odds = np.exp(rows @ change + self.bias)
            before, after = odds * masses[batch], odds * values[batch]
            surprise = before / before.sum(axis=1)[:, None] - after / after.sum(axis=1)[:, None]
            gradient = rows.T @ surprise / _BATCH + change * (_SHRINK / len(inputs))
            momentum = 0.9 * momentum + 0.1 * gradient
            size = 0.99 * size + 0.01 * gradient**2
            rate = _RATE * (1 - step / _STEPS)
            change -= rate * momentum / (np.sqrt(size / (1 - 0.99**step)) + 1e-8)
        coefficients = change[:-1] / spread[:, None]
        return Gate(coefficients, self.bias + change[-1] - mean @ coefficients)
