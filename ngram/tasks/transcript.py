"""One request's text as ids. It lives as long as the request, and no other request sees it."""

from copy import copy

import numpy as np

from ngram.arrays import Array
from ngram.errors import NgramError
from ngram.lm.predictor import Context, Forecast
from ngram.markers import BOS, EOS, MARKERS, UNK
from ngram.settings import LONGEST_TEXT
from ngram.tasks.blocked import Blocked
from ngram.tasks.engine import Engine


class Transcript:
    """Words outside the vocabulary get ids from its size upwards."""

    def __init__(self, engine: Engine, history: list[str] | None = None) -> None:
        self.engine, self.vocabulary = engine, engine.tables.vocabulary
        self.novel: dict[str, int] = {}  # by folded token
        self.novel_spellings: list[str] = []
        self.seen = [BOS]
        self.start = 0  # of the open sentence in `seen`
        if history:
            if sum(map(len, history)) > LONGEST_TEXT:
                raise NgramError(
                    f"history must hold at most {LONGEST_TEXT:,} characters. "
                    "Leave out the oldest messages."
                )
            if engine.predictor.remembers:
                self.add([*engine.tables.reading.sentences("\n".join(history)), []])

    def fork(self) -> "Transcript":
        twin = copy(self)
        twin.novel, twin.novel_spellings = dict(self.novel), list(self.novel_spellings)
        twin.seen = list(self.seen)
        return twin

    def add(self, sentences: list[list[str]]) -> None:
        """The first sentence joins the open one, and the last stays open."""
        ids, fold = self.vocabulary.ids, self.engine.tables.reading.fold
        for number, sentence in enumerate(sentences):
            if number:
                self.end_sentence()
            # Most tokens are folded already, and have been looked up before.
            self.seen += [ids.get(t) or ids[fold(t)] or self._novel_id(t) for t in sentence]

    def _novel_id(self, token: str) -> int:
        key = self.engine.tables.reading.fold(token)
        if key == MARKERS[UNK]:
            return UNK
        if key not in self.novel:
            self.novel[key] = self.vocabulary.size + len(self.novel)
            self.novel_spellings.append(token)
        return self.novel[key]

    def end_sentence(self) -> None:
        self.seen += (EOS, BOS)
        self.start = len(self.seen) - 1

    def spelling(self, token: int) -> str:
        size = self.vocabulary.size
        return (
            self.vocabulary.spellings[token] if token < size else self.novel_spellings[token - size]
        )

    @property
    def sentence(self) -> list[int]:
        """The open sentence, from its <s>."""
        return self.seen[self.start :]

    def context(self) -> Context:
        size, first = self.vocabulary.size, max(self.start, len(self.seen) - self.engine.order)
        return Context([token if token < size else UNK for token in self.seen[first:]], self.seen)

    def forecast(self) -> Forecast:
        return self.engine.predictor.forecast(self.context())

    def distribution(self, forecast: Forecast) -> Array:
        """The probability of every id, this request's own included."""
        values = forecast.of(slice(0, self.vocabulary.size))
        return np.append(values, forecast.of_novel(len(self.novel))) if self.novel else values

    def blocked(self) -> Blocked:
        """What may not come next."""
        blocked = self.engine.blocked
        if not blocked.longest_start:
            return blocked
        return blocked.following(list(map(self.spelling, self.seen[-blocked.longest_start :])))

    def never_written(self) -> list[int]:
        """The ids of <unk> and of the blocked words, this request's own included."""
        blocked = self.blocked()
        own = (
            (token for key, token in self.novel.items() if key in blocked) if blocked.words else ()
        )
        return [UNK, *blocked.ids.tolist(), *own]
