"""What is known about each n-gram of the training text."""

from dataclasses import dataclass
from typing import NamedTuple

from ngram.arrays import Array
from ngram.lm.trie import Trie


class Profile(NamedTuple):
    """The counts of an n-gram. Most n-grams have the same ones, so they share a profile."""

    seen: Array  # how often it occurs
    adjusted: Array  # different tokens before it; its count if it starts with <s>
    # Of its followers:
    distinct: Array
    total: Array  # the sum of their counts
    once: Array  # how many have count 1
    twice: Array
    adjusted_total: Array
    adjusted_once: Array
    adjusted_twice: Array
    sharers: Array  # the n-grams that have this profile


_TOTAL = Profile._fields.index("total")


@dataclass(frozen=True)
class Counts:
    trie: Trie
    # Per order: each node's profile. A last entry gives node -1 the all-zero profile 0.
    rows: list[Array]
    profiles: list[Array]  # per order: the fields of Profile in 32 bits, one a row

    def up_to(self, order: int) -> "Counts":
        stop = order + 1
        trie = Trie(self.trie.keys[:stop], self.trie.size)
        return Counts(trie, self.rows[:stop], self.profiles[:stop])

    def profile(self, n: int) -> Profile:
        return Profile(*self.profiles[n])

    def seen(self, n: int, nodes: Array | slice | int) -> Array:
        """How often some n-grams occur."""
        counts: Array = self.profiles[n][0][self.rows[n][nodes]]
        return counts

    def continued(self, n: int, node: int) -> int:
        """How often an n-gram is followed by a token."""
        return int(self.profiles[n].item(_TOTAL, self.rows[n].item(node)))

    def attestation(self, n: int) -> Array:
        """For each profile as a history: by how many tokens it was continued, and how often."""
        return self.profiles[n][_TOTAL - 1 : _TOTAL + 1]
