"""The likeliest next words, or completions of the half-typed one."""

import unicodedata
from typing import Literal, NamedTuple

import numpy as np

from ngram.arrays import largest, meet
from ngram.lm.predictor import Forecast
from ngram.results import Suggestion, Suggestions
from ngram.tasks.inline import ahead
from ngram.tasks.transcript import Transcript
from ngram.text import writing
from ngram.text.caret import as_typed, read_typed
from ngram.text.reading import Reading
from ngram.text.tokens import is_word

_SHORTEST_TYPO = 4
_GOOD_COMPLETIONS = 0.002  # with this much probability on the typed letters, no typo is sought
_SECOND_SPELLING = 0.2  # "its" is a word beside "it's" if it is at least this likely in comparison


class _Candidate(NamedTuple):
    rank: float
    probability: float
    token: int
    source: Literal["text", "conversation", "correction"]


def suggest(transcript: Transcript, text: str, k: int, inline: bool = False) -> Suggestions:
    engine = transcript.engine
    tables, reading = engine.tables, engine.tables.reading
    sentences, partial = read_typed(text, reading)
    transcript.add(sentences)
    forecast, key = transcript.forecast(), reading.fold(partial) if partial else ""
    candidates, mass, unchanged = _completions(transcript, forecast, key, k)
    if engine.method == "mixture":
        if key and (mass < _GOOD_COMPLETIONS or len(candidates) < k):
            corrections = _corrections(transcript, forecast, key)
            mass += sum(correction.rank for correction in corrections)
            candidates = sorted(candidates + corrections, key=lambda candidate: -candidate.rank)
        candidates = _one_spelling_each(transcript, candidates)

    opens_sentence = tables.capitalises and not partial and not any(map(is_word, sentences[-1]))

    def written(token: int) -> str:
        word = transcript.spelling(token)
        if reading is Reading.TOKENIZED:
            return word
        return writing.capitalised(word) if opens_sentence else writing.in_typed_case(word, partial)

    def spaced(word: str) -> str:
        if partial or not text or text[-1].isspace():
            return word
        return writing.gap(sentences[-1][-1] if sentences[-1] else text[-1], word, reading) + word

    context = sentences[-1][len(sentences[-1]) - min(len(sentences[-1]), engine.order - 1) :]
    suggestions = []
    for _, probability, token, source in candidates[:k]:
        order = forecast.order_of(token)
        matched = min(max(order - 1, 0), len(context))
        word = written(token)
        insert = spaced(word) + writing.gap(word, word, reading)
        suggestions.append(Suggestion(word, probability, order, matched, source, insert))
    best, grey = candidates[0] if candidates else None, ""
    if (
        inline
        and best
        and best.source != "correction"
        and text.strip()
        and engine.method != "stupid-backoff"
    ):
        first = spaced(suggestions[0].word)[len(partial) :]
        grey = ahead(transcript, best.token, first, best.probability / (mass if key else 1))
    prefix = as_typed(text, partial, reading)
    rival = (best.rank if best.source == "correction" else best.probability) if best else 0
    return Suggestions(
        suggestions, prefix, context, unchanged > rival, grey, engine.method, engine.order
    )


def _completions(
    transcript: Transcript, forecast: Forecast, key: str, k: int
) -> tuple[list[_Candidate], float, float]:
    """The best words that start with `key`, the probability of all that do, and its own."""
    engine, vocabulary, blocked = transcript.engine, transcript.vocabulary, transcript.blocked()
    start, stop = vocabulary.starting_with(key)
    values = ranks = forecast.of(slice(start, stop))
    mass = float(values.sum()) if key else 1.0
    if engine.tie_breaker:
        ranks = engine.tie_breaker.forecast(transcript.context()).of(slice(start, stop))
    unchanged = 0.0
    if start < stop and vocabulary.keys[start] == key:
        unchanged, ranks[0] = values.item(0), 0
    if len(ids := blocked.ids):
        ranks[meet(slice(start, stop), ids)[1]] = 0
    spare = 2 if engine.method == "mixture" else 0  # for second spellings
    found = [
        _Candidate(ranks.item(i), values.item(i), start + i, "text")
        for i in largest(ranks, k + spare).tolist()
    ]
    novel = [
        (word, token)
        for word, token in transcript.novel.items()
        if word.startswith(key) and is_word(word) and word not in blocked
    ]
    if novel and engine.predictor.remembers:
        remembered = forecast.of_novel(len(transcript.novel))
        for word, token in novel:
            probability = remembered.item(token - vocabulary.size)
            mass += probability
            if probability and word != key:
                found.append(_Candidate(probability, probability, token, "conversation"))
        found.sort(key=lambda candidate: -candidate.rank)
    return found, mass, unchanged


def _corrections(transcript: Transcript, forecast: Forecast, key: str) -> list[_Candidate]:
    vocabulary, speller = transcript.vocabulary, transcript.engine.tables.speller
    if speller and len(key) >= _SHORTEST_TYPO:
        near = speller.near(vocabulary, key)
    else:
        # Nearly anything this short is one slip from some word, so only the likeliest slips count.
        meant = [f"{key[:i]}'{key[i:]}" for i in range(1, min(len(key), 4))]
        meant += [key[1] + key[0] + key[2], key[0] + key[2] + key[1]] if len(key) == 3 else []
        near = [vocabulary.ids[word] for word in set(meant)]
    found, tokens, blocked = [], sorted(filter(None, near)), transcript.blocked()
    probabilities = forecast.of(np.array(tokens)).tolist() if tokens else []
    for token, probability in zip(tokens, probabilities, strict=True):
        word = vocabulary.keys[token]
        if not word.startswith(key) and word not in blocked:
            rank = probability * _slip_odds(word, key)
            found.append(_Candidate(rank, probability, token, "correction"))
    return found


def _slip_odds(meant: str, typed: str) -> float:
    """How likely a slip is beside typing what was meant."""
    if _bare(meant) == typed:
        return 0.3  # a missing apostrophe or accent
    # There is one way to drop, swap or double a letter, and many ways to hit a wrong one.
    return 0.004 if set(typed) <= set(meant) else 0.0004


def _bare(word: str) -> str:
    """Without case, apostrophes and Latin accents."""
    word = word.casefold().replace("'", "")
    if word.isascii():
        return word
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")
    return bare if bare.isascii() else word


def _one_spelling_each(transcript: Transcript, candidates: list[_Candidate]) -> list[_Candidate]:
    kept, best = dict[str, _Candidate](), dict[str, float]()
    for candidate in candidates:
        word = transcript.spelling(candidate.token).casefold()
        rank = best.setdefault(_bare(word), candidate.rank)
        sloppy = word == _bare(word) and candidate.rank < _SECOND_SPELLING * rank
        if not sloppy:
            kept.setdefault(word, candidate)
    return list(kept.values())
