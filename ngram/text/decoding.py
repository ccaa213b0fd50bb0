"""Bytes to text, or a message that says what the bytes are instead."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from ngram.errors import NgramError

_SAVE_AS_TEXT = "Save it as plain text (.txt) or Word (.docx), and use that."
_KINDS = {
    "application/pdf": "a PDF. Copy its text into a .txt file, and use that.",
    "image/": "a picture. Use a file that holds text.",
    "audio/": "a sound file. Use a transcript of it.",
    "video/": "a video. Use a transcript of it.",
    "application/x-tar": "a tar archive. Unpack it, or pack its files as a .zip.",
}
_STARTS = {
    b"{\\rtf": f"a Rich Text file. {_SAVE_AS_TEXT}",
    b"\xd0\xcf\x11\xe0": f"an old or password-protected Office file. {_SAVE_AS_TEXT}",
    b"\x89NGRAM": "a trained model, not text. Give it as the model instead.",
}
# Bytes of an older encoding fit UTF-8 here and there by chance, but not like this.
_UTF8_RUN = re.compile(r"[^\0-\x7f\ufffd](?:[\0-\x7f]*+[^\0-\x7f\ufffd]){15}")
_APOSTROPHE = re.compile("’(?<=[a-z]’)[a-z]")


class NotTextError(NgramError):
    """The file is of a kind that holds no text that we read."""


@contextmanager
def decode(name: object, sample: bytes, stream: IO[Any]) -> Iterator[IO[str]]:
    """A stream as text with \\n line ends, in the encoding that a sample of it shows."""
    import chardet

    for start, kind in _STARTS.items():
        if sample.startswith(start):
            raise NotTextError(f"{name} is {kind}")
    found = chardet.detect(sample, max_bytes=len(sample) + 1, prefer_superset=True)
    if found["encoding"] is None:
        mime = found["mime_type"] or ""
        kinds = (kind for prefix, kind in _KINDS.items() if mime.startswith(prefix))
        raise NotTextError(f"{name} is {next(kinds, f'a binary file ({mime}). {_SAVE_AS_TEXT}')}")
    _refuse_mixed(name, sample, found["encoding"])
    try:
        yield io.TextIOWrapper(stream, found["encoding"])
    except UnicodeError as error:
        raise NgramError(
            f"{name} looks like {found['encoding']} text, but part of it is not. Save it as UTF-8."
        ) from error


def _refuse_mixed(name: object, sample: bytes, encoding: str) -> None:
    """A few stray bytes make UTF-8 look like an older encoding, which would garble the rest."""
    if encoding.lower().startswith("utf"):
        return
    text = sample.decode(errors="replace")
    if (stray := text.find("\ufffd")) < 0:
        return
    runs = (set(run[0]) for run in _UTF8_RUN.finditer(text))
    varied = any(sum(not character.isascii() for character in run) > 2 for run in runs)
    if varied or _APOSTROPHE.search(text):
        line = text.count("\n", 0, stray) + 1
        raise NgramError(
            f"{name} mixes UTF-8 with another encoding, first on line {line}. "
            "Give its parts as separate files, or save it as UTF-8."
        )
