"""An array that grows on disk, so that training needs little memory."""

import tempfile
from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from ngram.arrays import Array, slices
from ngram.errors import NgramError

_IN_MEMORY_BYTES = 8 << 20
_ITEMS_AT_ONCE = 1 << 20


class Spool:
    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype = np.dtype(dtype)
        self.length = 0
        # The file has no name, so the system removes it however the process ends.
        self.file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115

    def append(self, values: Array) -> None:
        try:
            self.file.write(np.ascontiguousarray(values, self.dtype).data)
            self.file.flush()
        except OSError as error:
            raise NgramError(
                f"This needs scratch space: {error.strerror}. "
                "Check that the temporary folder (TMPDIR) has room."
            ) from error
        self.length += len(values)

    def finish(self) -> Array:
        with self.file as file:
            file.seek(0)
            if self.length * self.dtype.itemsize <= _IN_MEMORY_BYTES:
                return np.frombuffer(file.read(), self.dtype)
            return np.asarray(np.memmap(file, self.dtype, "r"))


def converted(
    values: Array, dtype: DTypeLike, convert: Callable[[Array], Array] = np.asarray
) -> Array:
    """A long array, changed a part at a time."""
    spool = Spool(dtype)
    for part in slices(len(values), _ITEMS_AT_ONCE):
        spool.append(convert(values[part]))
    return spool.finish()
