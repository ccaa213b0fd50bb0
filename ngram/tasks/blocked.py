"""Words that are never offered or written, in any case."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ngram.arrays import Array
from ngram.lm.tables import Tables
from ngram.text.tokens import straighten


def _plain(word: str) -> str:
    return straighten(word).casefold().removesuffix("'s")


@dataclass(frozen=True)
class Blocked:
    words: frozenset[str] = frozenset()
    ids: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    # An entry of several tokens blocks its last one after the others.
    after: dict[tuple[str, ...], "Blocked"] = field(default_factory=dict)
    longest_start: int = 0

    @classmethod
    def of(cls, entries: Iterable[str], tables: Tables) -> "Blocked":
        endings: dict[tuple[str, ...], set[str]] = {(): set()}
        for entry in entries:
            tokens = [_plain(t) for sentence in tables.reading.sentences(entry) for t in sentence]
            endings.setdefault(tuple(tokens[:-1]), set()).update(tokens[-1:])
        ids: dict[str, list[int]] = {word: [] for words in endings.values() for word in words}
        for token, key in enumerate(tables.vocabulary.keys if ids else []):
            ids.get(_plain(key), []).append(token)
        found = {
            start: cls(frozenset(words), np.array([i for w in words for i in ids[w]], np.int64))
            for start, words in endings.items()
        }
        always = found.pop(())
        return cls(always.words, always.ids, found, max(map(len, endings)))

    def following(self, last_tokens: list[str]) -> "Blocked":
        """All that is blocked after some tokens."""
        last = tuple(map(_plain, last_tokens))
        parts = [self, *filter(None, (self.after.get(last[i:]) for i in range(len(last))))]
        if len(parts) == 1:
            return self
        words = frozenset(word for part in parts for word in part.words)
        return Blocked(words, np.concatenate([part.ids for part in parts]))

    def __contains__(self, token: str) -> bool:
        return bool(self.words) and _plain(token) in self.words
