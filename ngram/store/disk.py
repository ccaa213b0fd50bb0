"""Where models live, and writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ngram.errors import NgramError


def home() -> Path:
    if named := os.environ.get("NGRAM_HOME"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("ngram-chat", appauthor=False)


@contextmanager
def writing_errors(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NgramError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Check that the folder exists, can be written to, and has room."
        ) from error


@contextmanager
def replacing(path: Path, name: str | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete. Errors call it `name`."""
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.part")
    with writing_errors(name or path):
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
