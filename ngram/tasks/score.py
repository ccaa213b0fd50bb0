"""The chain rule: each token's probability, and the perplexity that follows."""

import math

import numpy as np

from ngram.arrays import Array, in_parallel
from ngram.errors import NgramError
from ngram.lm import heldout
from ngram.markers import BOS, EOS, MARKERS, UNK
from ngram.results import Score, Sentence, Token
from ngram.tasks.engine import Engine
from ngram.tasks.transcript import Transcript
from ngram.text.tokens import is_word

NO_PERPLEXITY = "Stupid backoff gives scores that do not sum to 1, so it has no perplexity."


def log10(probabilities: Array) -> Array:
    with np.errstate(divide="ignore"):
        logs: Array = np.log10(probabilities)
    return logs


def perplexity(engine: Engine, log_sum: float, tokens: int) -> float | None:
    """10 ^ (-L / T)"""
    if engine.method == "stupid-backoff" or not tokens:
        return None
    exponent = -log_sum / tokens
    return 10**exponent if exponent < 300 else math.inf


def why_no_perplexity(engine: Engine, impossible: str | None) -> str | None:
    if engine.method == "stupid-backoff":
        return NO_PERPLEXITY
    if impossible is None:
        return None
    name = "The end of the sentence" if impossible == MARKERS[EOS] else f"“{impossible[:40]}”"
    return f"{name} has probability 0 there, so the perplexity is infinite. Smoothing repairs that."


def score_ids(engine: Engine, tokens: Array, resets: Array, first: int = 0) -> tuple[Array, Array]:
    """The probability and order of each token from `first` on. Ignore those of <s>."""
    predictor = engine.predictor
    passages = heldout.passages(tokens, resets, predictor.remembers, first)
    spread = in_parallel if len(tokens) > 20_000 else map
    probabilities, orders = zip(*spread(predictor.score, passages), strict=True)
    return np.concatenate(probabilities), np.concatenate(orders)


def score(transcript: Transcript, text: str) -> Score:
    """Score a text after what the transcript holds, and add it to the transcript."""
    engine, reading = transcript.engine, transcript.engine.tables.reading
    text, first = reading.clean(text), transcript.start
    located = list(reading.located_sentences(text))
    if not located:
        raise NgramError("There is nothing to score. Type at least one word.")
    transcript.add([*(found for found, _ in located), []])
    ids = np.array(transcript.seen[:-1])
    probabilities, orders = score_ids(engine, ids, np.zeros(0, int), first)
    scored = ids[first:] != BOS
    ids, probabilities, orders = ids[first:][scored], probabilities[scored], orders[scored]
    unknown = (ids == UNK) | (ids >= transcript.vocabulary.size)
    logs = log10(probabilities).tolist()

    texts, starts, sentences = list[str](), list[int](), list[Sentence]()
    for found, places in located:
        end, begin = places[-1] + len(found[-1]), len(texts)
        texts += [text[at : at + len(token)] for token, at in zip(found, places, strict=True)]
        texts.append(MARKERS[EOS])
        starts += [*places, end]
        log_sum = math.fsum(logs[begin : len(texts)])
        own = perplexity(engine, log_sum, len(found) + 1)
        sentences.append(Sentence(text[places[0] : end], begin, len(texts), log_sum, own))
    tokens = list(
        map(Token, texts, probabilities.tolist(), orders.tolist(), unknown.tolist(), starts)
    )
    total, unknowns = math.fsum(logs), int(unknown.sum())
    return Score(
        text,
        tokens,
        sentences,
        total,
        perplexity(engine, total, len(tokens)),
        words=sum(is_word(token) for found, _ in located for token in found),
        unknown=unknowns,
        unknown_share=unknowns / (len(tokens) - len(sentences)),
        note=why_no_perplexity(engine, next((t.text for t in tokens if not t.probability), None)),
        method=engine.method,
        order=engine.order,
    )
