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


def read_entries(
    block: bytes, n: int, ids: Callable[[Fields], Array], error: Callable[[str, int], Exception]
) -> tuple[Entries, int]:
    """The entries, and the number of line ends. `error` gets a problem and its line, from 1."""
    fields = Fields.of(block.translate(_PLAIN_SPACES))
    ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
    # The first field of each line, and one beyond the last. Fields count bytes from 1.
    bounds = fields.starts.searchsorted(np.concatenate(([0], ends, [len(block)])) + 1)
    filled = np.flatnonzero(widths := np.diff(bounds))
    firsts, widths = bounds[filled], widths[filled]
    if len(wrong := filled[(widths <= n) | (widths > n + 2)]):
        raise error(
            f"expected a log probability, {n} tokens and perhaps a back-off. "
            "The file may be cut short.",
            wrong[0] + 1,
        )

    def read(places: Array, convert: Callable[[Fields], Array], problem: str) -> Array:
        chosen = fields.at(places)
        try:
            return convert(chosen)
        except _FieldError as unread:
            (field,) = unread.args
            line = bounds.searchsorted(places[chosen.strings().index(field)], "right")
            raise error(f"{field[:40]!r} {problem}.", line) from None

    logs = np.zeros((2, len(filled)), np.float32)
    for log, offset in zip(logs, (0, n + 1), strict=True):
        has = np.flatnonzero(widths > offset)
        log[has] = read(firsts[has] + offset, _logs, "is not a number")
    if len(odd := filled[~(np.maximum(*logs) < _LARGEST_LOG)]):
        raise error("this is no log10 of a probability or a back-off.", odd[0] + 1)
    logs[logs == -np.inf] = LOG_ZERO
    tokens = read((firsts + np.arange(1, n + 1)[:, None]).ravel(), ids, "is not among the 1-grams")
    return Entries(tokens.reshape(n, -1), *logs), len(ends)
