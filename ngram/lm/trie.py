"""The n-grams of every order, as sorted arrays.

An n-gram's key is `prefix * size + last token`, where `prefix` is the index of its first n - 1
tokens among the keys of the order below. So the followers of a history are one slice. An index
into an order's keys is called a node; -1 is the node of an n-gram that was never seen.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram.arrays import Array, Ids, find
from ngram.markers import BOS

ROOT = 0  # the one node of order 0: the empty history
_FEW = 16  # for more tokens than this, it pays to narrow the search first


@dataclass(frozen=True)
class Trie:
    keys: list[Array]  # keys[n] lists order n; every token is listed as a unigram
    size: int  # of the vocabulary

    @cached_property
    def order(self) -> int:
        return len(self.keys) - 1

    @cached_property
    def _views(self) -> list[memoryview]:
        """For one key at a time, `bisect` on these is quicker than a call into NumPy."""
        return [
            keys.data.cast("B").cast("q") if len(keys) else memoryview(b"") for keys in self.keys
        ]

    def child(self, n: int, history: int, token: int) -> int:
        """The node of order n that continues a history with a token."""
        if history < 0:
            return -1
        keys, key = self._views[n], history * self.size + token
        node = bisect_left(keys, key)
        return node if node < len(keys) and keys[node] == key else -1

    def node(self, ngram: Sequence[int]) -> int:
        node = ngram[0]
        for n in range(1, len(ngram)):
            node = self.child(n + 1, node, ngram[n])
        return node

    def followers(self, n: int, history: int, span: slice) -> tuple[slice, Array]:
        """The nodes that continue a history with a token of a range, and their places in it."""
        keys, base = self._views[n], history * self.size + span.start
        width = span.stop - span.start
        first = bisect_left(keys, base)
        last = bisect_left(keys, base + width, first, min(first + width, len(keys)))
        return slice(first, last), self.keys[n][first:last] - base

    def children(self, n: int, history: int, tokens: Array) -> Ids:
        """Like `child`, for each of some sorted tokens."""
        wanted = tokens + history * self.size
        first = bisect_left(self._views[n], wanted.item(0))
        keys = self.keys[n][first : first + self.size]
        if keys[: len(wanted)].tobytes() == wanted.tobytes():  # they are just its followers
            return slice(first, first + len(wanted))
        if len(wanted) > _FEW:
            keys = keys[: keys.searchsorted(wanted[-1], "right")]
        places = find(keys, wanted)
        return np.where(places < 0, -1, places + first)

    def walk(self, tokens: Array, order: int, counted: bool) -> list[Array]:
        """For each order from 1, the node of the n-gram that ends at each token.

        Among n-grams that were `counted` in a text, none lacks its last n - 1 tokens.
        """
        nodes, continues = [tokens], tokens[1:] != BOS
        for n in range(2, order + 1):
            seen = nodes[-1] >= 0
            possible = (seen[:-1] & (seen[1:] & continues if counted else continues)).nonzero()[0]
            wanted = (nodes[-1][:-1] * self.size + tokens[1:]).take(possible)
            nodes.append(np.full(len(tokens), -1))
            nodes[-1][1:][possible] = find(self.keys[n], wanted)
        return nodes

    def tokens(self, n: int, nodes: Array) -> list[Array]:
        """The first, second, ... token of some nodes of order n."""
        columns = []
        for keys in self.keys[n:0:-1]:
            key = keys[nodes]
            nodes = key // self.size
            columns.append(key - nodes * self.size)
        return columns[::-1]
