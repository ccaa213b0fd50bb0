"""From a distribution to one token: top-k, temperature and top-p."""

from bisect import bisect_left
from collections.abc import Iterator
from random import Random

import numpy as np

from ngram.arrays import Array, largest
from ngram.markers import EOS
from ngram.settings import Sampling
from ngram.tasks.rules import Rules
from ngram.tasks.transcript import Transcript

_WELL_ATTESTED = 3  # a history that is seen less often than this leaves too little choice


def is_greedy(settings: Sampling) -> bool:
    return settings.greedy or settings.temperature < 0.01


def _pools(transcript: Transcript, settings: Sampling) -> Iterator[tuple[Array, Array]]:
    """Tokens and their probabilities: those seen after each history, longest first, then all.

    Keeping to n-grams that the text has is what makes a sentence hang together.
    """
    engine, context = transcript.engine, transcript.context()
    trie, counts, sentence = engine.tables.trie, engine.tables.counts, context.sentence
    forecast = None
    if settings.top_k and not is_greedy(settings):
        for n in range(min(settings.attested, engine.order, len(sentence) + 1), 1, -1):
            history = trie.node(sentence[1 - n :])
            if n == 2 or not counts or counts.continued(n - 1, history) >= _WELL_ATTESTED:
                _, followers = trie.followers(n, history, slice(0, trie.size))
                if len(followers) == 1:
                    yield followers, np.ones(1)  # with no choice, its probability does not matter
                elif len(followers):
                    forecast = forecast or engine.sampler.forecast(context)
                    yield followers, forecast.of(followers)
    values = transcript.distribution(forecast or engine.sampler.forecast(context))
    yield np.arange(len(values)), values


def chances(rules: Rules, settings: Sampling) -> tuple[list[int], list[float]]:
    """The tokens that may be drawn, likeliest first, and running totals of their weights."""
    for tokens, values in _pools(rules.transcript, settings):
        rules.apply(tokens, values)
        best = largest(values, 1 if is_greedy(settings) else settings.top_k or len(values))
        if len(best) == 1:
            return tokens.take(best).tolist(), [1.0]
        if len(best):
            weights = values.take(best)
            totals = np.add.accumulate((weights / weights[0]) ** (1 / settings.temperature))
            kept = bisect_left(totals.data, settings.top_p * totals.item(-1)) + 1
            return tokens.take(best[:kept]).tolist(), totals[:kept].tolist()
    return [], []


def draw(rules: Rules, settings: Sampling, random: Random) -> int:
    """A token; or the end of the sentence, if nothing may be written."""
    tokens, totals = chances(rules, settings)
    return random.choices(tokens, cum_weights=totals)[0] if tokens else EOS
