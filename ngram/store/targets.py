"""Where a model may be saved: never over a file that is not one."""

import os
from pathlib import Path

from ngram.errors import NgramError
from ngram.store import modelfile
from ngram.text.files import decompressor, reading_errors

_ARPA_ENDINGS = (".arpa", ".arpa.gz", ".lm", ".lm.gz")


def check_target(path: Path) -> bool:
    """Refuse a place that saving would fail at or do harm to. True if it is an ARPA file's name."""
    arpa = path.name.lower().endswith(_ARPA_ENDINGS)
    if path.name == "-" or (not arpa and path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip")):
        raise NgramError(f"Cannot write {path}. End the name in .ngram, .arpa or .arpa.gz.")
    with reading_errors(path):
        if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise NgramError(f"Cannot write {path}: its folder is missing or read-only.")
        if path.exists() and not (path.is_file() and _is_replaceable(path, arpa)):
            kind = "an ARPA file" if arpa else "a model file"
            raise NgramError(
                f"{path} exists and is not {kind}, so it was left alone. Choose another name."
            )
    return arpa


def _is_replaceable(path: Path, arpa: bool) -> bool:
    if not path.stat().st_size:
        return True
    if not arpa:
        return modelfile.is_model(path)
    with path.open("rb") as file:
        opener = decompressor(file.peek(16))
        return b"\\1-grams:" in (opener(file) if opener else file).read(1 << 20)
