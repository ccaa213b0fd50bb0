"""Why this word? Its terms, its rivals and its sources."""

import numpy as np

from ngram.arrays import largest
from ngram.errors import NgramError
from ngram.markers import BOS, EOS
from ngram.results import Alternative, Excerpt, Explanation
from ngram.settings import ExplainQuery
from ngram.tasks import sampling, sources
from ngram.tasks.engine import Engine
from ngram.tasks.rules import Rules
from ngram.tasks.score import score
from ngram.tasks.terms import FORMULAS, terms
from ngram.tasks.transcript import Transcript
from ngram.text import writing
from ngram.text.tokens import is_word

ALTERNATIVES = 8
_EXCERPTS = 3
_SIMILAR = 5


def explain(transcript: Transcript, query: ExplainQuery) -> Explanation:
    engine, first = transcript.engine, transcript.start
    scored = score(transcript, query.text)
    if query.index >= len(scored.tokens):
        raise NgramError(f"index must be below {len(scored.tokens)}, the text's number of tokens.")
    token, seen = scored.tokens[query.index], transcript.seen
    place = [i for i in range(first, len(seen)) if seen[i] != BOS][query.index]
    actual = seen[place]
    # Rewind to just before the token.
    del seen[place:]
    transcript.start = place - 1 - seen[::-1].index(BOS)

    tokens, totals = sampling.chances(Rules(transcript, 0), query)
    weights = np.diff(totals, prepend=0) / (totals[-1] if totals else 1)
    chance = dict(zip(tokens, weights.tolist(), strict=True))
    history = transcript.context().sentence
    ngram = [*history, actual][-token.order :] if token.order else []
    occurrences, excerpts = _occurrences(engine, ngram)
    before = scored.text[: token.start]
    return Explanation(
        query.index,
        token,
        before.rstrip(" ") if len(transcript.sentence) > 1 else before,
        [transcript.spelling(t) for t in transcript.sentence[::-1][: engine.order - 1][::-1]],
        FORMULAS[engine.method],
        terms(transcript, actual),
        _similar(engine, actual),
        chance.get(actual, 0.0),
        _alternatives(transcript, chance),
        " ".join(map(transcript.spelling, ngram)),
        occurrences,
        excerpts,
        scored,
    )


def _alternatives(transcript: Transcript, chance: dict[int, float]) -> list[Alternative]:
    engine, tables = transcript.engine, transcript.engine.tables
    values = transcript.distribution(transcript.forecast())
    ranks = values.copy()
    if engine.tie_breaker:
        ranks = transcript.distribution(engine.tie_breaker.forecast(transcript.context()))
    ranks[values == 0] = ranks[transcript.never_written()] = 0
    said = [transcript.spelling(token) for token in transcript.sentence[1:]]
    capital = tables.capitalises and not any(map(is_word, said))
    found = []
    for token in largest(ranks, ALTERNATIVES).tolist():
        word, piece = transcript.spelling(token), "\n"
        if token != EOS:
            piece = writing.write([word], tables.reading, said[-1] if said else "", capital)[0]
            word = piece.lstrip(" ")
        found.append(Alternative(word, values.item(token), chance.get(token, 0.0), piece))
    return found


def _occurrences(engine: Engine, ngram: list[int]) -> tuple[int | None, list[Excerpt]]:
    concordance = engine.tables.concordance
    if concordance is None:
        return None, []
    places = concordance.find(ngram) if ngram else np.zeros(0, int)
    spread = np.unique(np.linspace(0, len(places), 2 * _EXCERPTS + 1).astype(int)[1::2])
    chosen = places[spread].tolist() if len(places) else []
    excerpts = (sources.excerpt(engine, place, len(ngram)) for place in chosen)
    if engine.tables.dialogue:  # the n-gram itself may be all that someone wrote
        excerpts = (each for each in excerpts if "…" in each.before + each.after)
    return len(places), list(dict.fromkeys(excerpts))


def _similar(engine: Engine, token: int) -> list[str]:
    vocabulary = engine.tables.vocabulary
    if engine.method != "mixture" or not engine.tables.classes or token >= vocabulary.size:
        return []
    classes = engine.tables.classes[-1]
    shares = np.where(classes.of_word == classes.of_word[token], classes.in_class, 0)
    shares[: vocabulary.first_word] = shares[token] = shares[engine.blocked.ids] = 0
    return [vocabulary.spellings[i] for i in largest(shares, _SIMILAR).tolist()]
