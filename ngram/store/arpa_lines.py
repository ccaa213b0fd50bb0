"""Lines of one order of an ARPA file in, columns of numbers out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ngram.arrays import Array
from ngram.store.arpa_out import LOG_ZERO
from ngram.text.fields import Fields

_PLAIN_SPACES = bytes.maketrans(b"\t\n\v\f\r", b"     ")
_LARGEST_LOG = 30  # a back-off may exceed 1, but not by this much


class Entries(NamedTuple):
    tokens: Array  # a row per position
    log_probability: Array
    log_backoff: Array


class LineError(Exception):
    """Holds the problem, and the number of its line within the block, from 1."""


class _FieldError(Exception):
    """Holds the field that could not be read."""


def each(convert: Callable[[str], float], dtype: type, fields: list[str]) -> Array:
    remaining = iter(fields)
    try:
        with np.errstate(over="ignore"):
            return np.fromiter(map(convert, remaining), dtype, len(fields))
    except (KeyError, ValueError):
        raise _FieldError(fields[-1 - len(list(remaining))]) from None


def _logs(fields: Fields) -> Array:
    return fields.converted(lambda some: each(float, np.float32, some.strings()), fields.keys())


class Lines:
    def __init__(self, block: bytes, n: int) -> None:
        self._fields, self._n = Fields.of(block.translate(_PLAIN_SPACES)), n
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        self.count = len(ends)
        # The first field of each line, and one beyond the last. Fields count bytes from 1.
        self._bounds = self._fields.starts.searchsorted(
            np.concatenate(([0], ends, [len(block)])) + 1
        )
        filled = np.flatnonzero(widths := np.diff(self._bounds))
        self._firsts, widths = self._bounds[filled], widths[filled]
        if len(wrong := filled[(widths <= n) | (widths > n + 2)]):
            raise LineError(
                f"expected a log probability, {n} tokens and perhaps a back-off. "
                "The file may be cut short.",
                wrong[0] + 1,
            )
        self._logs = logs = np.zeros((2, len(filled)), np.float32)
        for log, offset in zip(logs, (0, n + 1), strict=True):
            has = np.flatnonzero(widths > offset)
            log[has] = self._read(self._firsts[has] + offset, _logs, "is not a number")
        if len(odd := filled[~(np.maximum(*logs) < _LARGEST_LOG)]):
            raise LineError("this is no log10 of a probability or a back-off.", odd[0] + 1)
        logs[logs == -np.inf] = LOG_ZERO

    def entries(self, ids: Callable[[Fields], Array]) -> Entries:
        places = (self._firsts + np.arange(1, self._n + 1)[:, None]).ravel()
        tokens = self._read(places, ids, "is not among the 1-grams")
        return Entries(tokens.reshape(self._n, -1), *self._logs)

    def _read(self, places: Array, convert: Callable[[Fields], Array], problem: str) -> Array:
        fields = self._fields.at(places)
        try:
            return convert(fields)
        except _FieldError as error:
            (field,) = error.args
            line = self._bounds.searchsorted(places[fields.strings().index(field)], "right")
            raise LineError(f"{field[:40]!r} {problem}.", line) from None
