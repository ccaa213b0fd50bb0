"""Where words stand in the training text."""

from ngram.markers import BOS, EOS, UNK
from ngram.results import Copied, Excerpt, Score
from ngram.tasks.engine import Engine
from ngram.text.writing import write

SHORTEST_COPY = 7  # tokens; shorter runs are common phrases rather than quotations
_REACH = 5


def phrase(engine: Engine, tokens: list[int]) -> str:
    """Some tokens as text, without their markers."""
    spellings = engine.tables.vocabulary.spellings
    words = [spellings[token] for token in tokens if token not in (BOS, EOS)]
    return "".join(write(words, engine.tables.reading))


def excerpt(engine: Engine, start: int, length: int) -> Excerpt:
    tables = engine.tables
    assert tables.concordance is not None
    before, after = tables.concordance.around(start, start + length, _REACH)
    match = tables.concordance.tokens[start : start + length].tolist()
    whole = [*before, *match, *after]
    if tables.dialogue and whole[0] == BOS and whole[-1] == EOS:
        # People's messages are not shown whole: the outermost word goes.
        words = [i for i, t in enumerate(after) if t >= tables.vocabulary.first_word]
        before, after = (before, after[: words[-1]]) if words else (before[2:], after)
        whole = [*before, *match, *after]
    parts = [[t for t in part if t not in (BOS, EOS)] for part in (before, match, after)]
    spellings = [tables.vocabulary.spellings[token] for part in parts for token in part]
    shown = ["•••" if word in engine.blocked else word for word in spellings]
    pieces = write(shown, tables.reading, capital=tables.capitalises and whole[0] == BOS)
    first, stop = len(parts[0]), len(parts[0]) + len(parts[1])
    return Excerpt(
        "… " * (whole[0] != BOS) + "".join(pieces[:first]),
        "".join(pieces[first:stop]),
        "".join(pieces[stop:]) + " …" * (whole[-1] != EOS),
    )


def copied(engine: Engine, score: Score, start: int = 0) -> list[Copied]:
    """The long runs of tokens, from character `start` on, that the training text has too."""
    tables, found = engine.tables, list[Copied]()
    if tables.concordance is None:
        return found
    telling = min(engine.order, SHORTEST_COPY)
    for sentence in score.sentences:
        tokens = score.tokens[sentence.first : sentence.stop - 1]
        first = sum(token.start < start for token in tokens)
        if len(tokens) - first < SHORTEST_COPY:
            continue
        keys = map(tables.reading.fold, tables.reading.tokenize(sentence.text))
        ids, stop, runs = [tables.vocabulary.ids[key] for key in keys], len(tokens), []
        while stop - first >= SHORTEST_COPY and len(ids) == len(tokens):
            # A run's tokens from its `telling`th on each end an n-gram of that order.
            ending = tokens[stop - 1 - SHORTEST_COPY + telling : stop]
            length = 0
            if ids[stop - 1] != UNK and all(token.order >= telling for token in ending):
                length, ends = tables.concordance.longest_match(ids[first:stop], SHORTEST_COPY)
            if length >= SHORTEST_COPY:
                source = excerpt(engine, int(ends[0]) - length, length)
                at = sentence.first + stop
                runs.append(Copied(at - length, at, len(ends), source))
            stop -= length if length >= SHORTEST_COPY else 1
        found += runs[::-1]
    return found
