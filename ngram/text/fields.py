"""The space-parted fields of a long text, without a Python object for each."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ngram.arrays import Array, ranges

Number = Callable[[list[str]], Array]

_KEY_BYTES = 16
# Row i keeps the first i bytes of a key.
_KEPT = (np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8) * np.uint8(255)).view(np.uint64)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


def _slots(keys: Array, table: Array) -> Array:
    """A place for each key in a table whose length is a power of two."""
    hashes: Array = keys[:, 0] * _MIXERS[0]
    hashes += keys[:, 1] * _MIXERS[1]
    hashes >>= np.uint64(65 - len(table).bit_length())
    return hashes.view(np.int64)


def _first_in_each_slot(keys: Array, room: int) -> tuple[Array, Array]:
    """A table of the place of the first key in each slot, and each key's slot."""
    table = np.zeros(1 << max(room.bit_length(), 1), np.int32)
    slots = _slots(keys, table)
    table[slots[::-1]] = np.arange(len(keys) - 1, -1, -1, dtype=np.int32)
    return table, slots


class Fields(NamedTuple):
    data: Array  # UTF-8
    starts: Array
    lengths: Array  # each with the space after it

    @classmethod
    def of(cls, text: bytes) -> "Fields":
        data = np.frombuffer(b"".join([b" ", text, b" " * _KEY_BYTES]), np.uint8)
        space = data == ord(" ")
        edges = np.flatnonzero(space[:-1] != space[1:])
        starts = edges[::2] + 1
        return cls(data, starts, edges[1::2] - edges[::2] + 1)

    def at(self, places: Array) -> "Fields":
        return Fields(self.data, self.starts.take(places), self.lengths.take(places))

    def strings(self) -> list[str]:
        return str(self.data.take(ranges(self.starts, self.lengths)).data, "utf-8").split(" ")[:-1]

    def keys(self) -> Array:
        """The first 16 bytes of each, as two numbers."""
        windows = np.ndarray(len(self.data) - _KEY_BYTES + 1, f"V{_KEY_BYTES}", self.data, 0, (1,))
        keys: Array = windows[self.starts].view(np.uint64).reshape(-1, 2)
        keys &= _KEPT.take(self.lengths, axis=0, mode="clip")
        return keys

    def unmatched(self, keys: Array, others: Array) -> Array:
        """The fields whose keys do not prove them equal to the owners of some other keys."""
        differs = (keys != others).view(np.uint16).ravel() > 0
        return np.flatnonzero(differs | (self.lengths > _KEY_BYTES))

    def converted(self, convert: Callable[["Fields"], Array], keys: Array) -> Array:
        """`convert(self)`, except that most repeats are left out of its argument."""
        table, slots = _first_in_each_slot(keys, len(keys))
        places, firsts = np.arange(len(keys)), table.take(slots).astype(np.intp)
        alone = self.unmatched(keys, keys.take(firsts, axis=0))
        firsts[alone] = alone
        kept = np.flatnonzero(firsts == places)
        places[kept] = np.arange(len(kept))
        return convert(self.at(kept)).take(places.take(firsts))


class Recalled:
    """Remembers in arrays what a function that numbers strings from 0 has answered.

    A large dict waits for memory at each lookup. NumPy's waits overlap, which is far quicker.
    """

    def __init__(self) -> None:
        self._keys = np.zeros((1, 2), np.uint64)  # by number
        self._table = np.zeros(2, np.int32)

    def numbers(self, number: Number, fields: Fields) -> Array:
        """`number(fields.strings())`. It must be the same function each time."""
        keys, ask = fields.keys(), partial(self._ask, number)
        if len(self._keys) == 1:  # nothing to recall yet
            return fields.converted(ask, keys)
        numbers: Array = self._table.take(_slots(keys, self._table))
        missed = fields.unmatched(keys, self._keys.take(numbers, axis=0))
        numbers[missed] = fields.at(missed).converted(ask, keys.take(missed, axis=0))
        return numbers

    def _ask(self, number: Number, fields: Fields) -> Array:
        keys, numbers = fields.keys(), number(fields.strings())
        if (highest := int(numbers.max(initial=0))) >= len(self._keys):
            self._keys = np.pad(self._keys, [(0, 2 * highest - len(self._keys)), (0, 0)])
            self._table, _ = _first_in_each_slot(self._keys, 4 * highest)
        self._keys.view(f"V{_KEY_BYTES}").put(numbers, keys.view(f"V{_KEY_BYTES}"))
        self._table[_slots(keys, self._table)] = numbers
        return numbers
