"""An array that grows on disk, so that training needs little memory."""

import tempfile

import numpy as np
from numpy.typing import DTypeLike

from ngram.arrays import Array

_IN_MEMORY_BYTES = 8 << 20


class Spool:
    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype = np.dtype(dtype)
        self.length = 0
        # The file has no name, so the system removes it however the process ends.
        self.file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115

    def append(self, values: Array) -> None:
        self.file.write(np.ascontiguousarray(values, self.dtype).data)
        self.length += len(values)

    def finish(self) -> Array:
        with self.file as file:
            file.seek(0)
            if self.length * self.dtype.itemsize <= _IN_MEMORY_BYTES:
                return np.frombuffer(file.read(), self.dtype)
            return np.asarray(np.memmap(file, self.dtype, "r"))
