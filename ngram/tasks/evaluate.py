"""Perplexity of a whole file, pooled or line by line."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from ngram.arrays import Array
from ngram.errors import NgramError
from ngram.lm.heldout import in_ids_of
from ngram.markers import BOS, UNK
from ngram.results import Evaluation, LineScore
from ngram.tasks.engine import Engine
from ngram.tasks.score import log10, perplexity, score_ids, why_no_perplexity
from ngram.text.corpus import NEW_DOCUMENT, NEW_LINE, Corpus, encode

_LINES_AT_ONCE = 20_000


def _logs(engine: Engine, corpus: Corpus, reset_at: int) -> tuple[Array, Array, Array]:
    """For each token: its log10 probability, whether it is scored, and whether it is unknown."""
    tokens = in_ids_of(engine.tables, corpus)
    probabilities, _ = score_ids(engine, tokens, np.flatnonzero(corpus.breaks >= reset_at))
    scored = tokens != BOS
    probabilities[~scored] = 1
    return log10(probabilities), scored, (tokens == UNK) | (tokens >= engine.tables.vocabulary.size)


def evaluate(engine: Engine, corpus: Corpus) -> Evaluation:
    if not len(corpus.tokens):
        raise NgramError("There is nothing to evaluate: the text is empty, or only white space.")
    logs, scored, unknown = _logs(engine, corpus, NEW_DOCUMENT)
    total, tokens, unknowns = float(logs.sum()), int(scored.sum()), int(unknown.sum())
    impossible = corpus.spellings[corpus.tokens[logs.argmin()]] if total == -np.inf else None
    return Evaluation(
        perplexity(engine, total, tokens),
        perplexity(engine, float(logs[~unknown].sum()), tokens - unknowns),
        total,
        tokens,
        unknowns,
        why_no_perplexity(engine, impossible),
        engine.method,
        engine.order,
    )


def score_lines(engine: Engine, lines: Iterable[str]) -> Iterator[LineScore]:
    """One result for each line, scored with no memory of the others."""
    reading, remaining = engine.tables.reading, iter(lines)
    while batch := [line.rstrip("\r\n") for line in islice(remaining, _LINES_AT_ONCE)]:
        cleaned = [reading.clean(line).replace("\n", " ") for line in batch]
        filled = [reading.has_tokens(line) for line in cleaned]
        sums: Iterator[tuple[float, int, int]] = iter([])
        if any(filled):
            corpus = encode(["\n".join(cleaned)], reading)
            starts = np.flatnonzero(corpus.tokens == BOS)[corpus.breaks >= NEW_LINE]
            logs, scored, unknown = (
                np.add.reduceat(values, starts).tolist()
                for values in _logs(engine, corpus, NEW_LINE)
            )
            sums = zip(logs, scored, unknown, strict=True)
        for line, has_tokens in zip(batch, filled, strict=True):
            total, tokens, unknowns = next(sums) if has_tokens else (0.0, 0, 0)
            yield LineScore(line, total, perplexity(engine, total, tokens), tokens, unknowns)
