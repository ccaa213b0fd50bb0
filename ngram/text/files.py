"""Paths and streams in, blocks of text out. This module opens folders and archives."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from ngram.errors import NgramError
from ngram.progress import Progress, part, silent
from ngram.text import formats, layout
from ngram.text.decoding import NotTextError, decode
from ngram.text.reading import Reading

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

LARGEST_TEXT = 2_000_000_000  # bytes, unpacked
MOST_FILES = 100_000
_DEEPEST_NESTING = 3
_LONGEST_PATH = 1024
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile)


@contextmanager
def reading_errors(name: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise NgramError(f"{name} is damaged or cut short. Get a fresh copy of it.") from error
    except UnicodeDecodeError as error:
        raise NgramError(f"{name} is not {error.encoding}. Give its path instead.") from error
    except OSError as error:
        raise NgramError(f"Cannot read {name}: {error.strerror or error}.") from error


def decompressor(start: bytes) -> Callable[..., Any] | None:
    """How to open a file that starts with these bytes, if it is compressed."""
    return next(
        (opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None
    )


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name.lower().replace("\\", "/")).parts
    return any(part in _CLUTTER or part.startswith((".", "~$")) for part in parts)


@dataclass
class Reader:
    """Reads the files of one job, within one budget."""

    reading: Reading
    column: str | None = None
    largest: int = LARGEST_TEXT
    progress: Progress = silent
    skipped: list[str] = field(default_factory=list)  # why, for each non-text file of a collection
    _bytes: int = 0
    _files: int = 0

    def blocks(self, sources: Source | Iterable[Source]) -> Iterator[str]:
        """Blocks of whole lines, with a blank line after each file."""
        single = isinstance(sources, str | os.PathLike) or hasattr(sources, "read")
        listed = cast(Iterable[Source], [sources] if single else sources)
        files = [found for source in listed for found in _walk(source)]
        for i, (source, in_folder) in enumerate(files):
            name = _name(source)
            progress = part(self.progress, i / len(files), (i + 1) / len(files))
            with reading_errors(name), self._skipping(in_folder):
                if isinstance(source, io.TextIOBase):
                    yield from self._unpack(
                        name, source.read().encode("utf-8-sig", "replace"), progress
                    )
                elif isinstance(source, str | os.PathLike):
                    with open(source, "rb") as file:
                        yield from self._unpack(name, self._take(file), progress)
                else:
                    yield from self._unpack(name, self._take(source), progress)

    @contextmanager
    def _skipping(self, allowed: bool) -> Iterator[None]:
        try:
            yield
        except NotTextError as error:
            if not allowed:
                raise
            self.skipped.append(str(error))

    def _take(self, stream: IO[Any]) -> bytes:
        self._files += 1
        if self._files > MOST_FILES:
            raise NgramError(f"The limit is {MOST_FILES:,} files. Join them into fewer.")
        data = io.BytesIO()
        while chunk := stream.read(1 << 22):
            self._spend(data.write(chunk))
        return data.getvalue()

    def _spend(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self.largest:
            raise NgramError(
                f"Unpacked, the text is over the limit of {self.largest / 1e6:,g} MB. "
                "Use less of it."
            )

    def _unpack(self, name: str, data: bytes, progress: Progress, depth: int = 0) -> Iterator[str]:
        opener, zipped = decompressor(data), data.startswith((b"PK\3\4", b"PK\5\6"))
        if not opener and not zipped:
            yield from self._text(name, data, progress)
            return
        if depth == _DEEPEST_NESTING:
            raise NgramError(f"{name} is packed more than {depth} times over. Unpack it first.")
        self._bytes -= len(data)  # its contents count instead
        if opener:
            data = self._take(opener(io.BytesIO(data)))
            for suffix in (".gz", ".bz2", ".xz"):
                name = name.removesuffix(suffix)
            yield from self._unpack(name, data, progress, depth + 1)
        else:
            yield from self._unzip(name, data, progress, depth + 1)

    def _unzip(self, name: str, data: bytes, progress: Progress, depth: int) -> Iterator[str]:
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = set(archive.namelist())
        formats.refuse_office_file(name, names)
        if "word/document.xml" in names:
            self._spend(sum(member.file_size for member in archive.infolist()))
            yield from layout.blocks(io.StringIO(formats.from_docx(name, data)), self.reading)
            return
        members = sorted(n for n in names if not n.endswith("/") and not _is_clutter(n))
        for i, member in enumerate(members):
            try:
                content = self._take(archive.open(member))
            except RuntimeError as error:
                raise NgramError(
                    f"{name} has a password or an unusual compression. Unpack it first."
                ) from error
            share = part(progress, i / len(members), (i + 1) / len(members))
            with self._skipping(allowed=True):
                yield from self._unpack(f"{name}/{member}", content, share, depth)

    def _text(self, name: str, data: bytes, progress: Progress) -> Iterator[str]:
        source = io.BytesIO(data)
        with decode(name, data, source) as text:
            plain = formats.plain_text(name, text, self.column)
            for block in layout.blocks(plain, self.reading):
                yield block
                progress("Reading", source.tell() / max(len(data), 1))


def read_lines(source: str) -> Iterator[str]:
    """The lines of one plain or compressed file, exactly as they stand in it."""
    with reading_errors(source):
        data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
        opener = decompressor(data)
        data = opener(io.BytesIO(data)).read() if opener else data
        with decode(source, data, io.BytesIO(data)) as text:
            yield from text


def _name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "the text"))


def _walk(source: Source) -> list[tuple[Source, bool]]:
    """The files that a source stands for, and whether each was found in a folder."""
    if source == "-":
        return [(sys.stdin.buffer, False)]
    is_path = isinstance(source, str | os.PathLike)
    if not hasattr(source, "read") and (not is_path or len(str(source)) > _LONGEST_PATH):
        raise NgramError("Give paths or open files. For text in a string, use io.StringIO(text).")
    if not isinstance(source, str | os.PathLike) or not os.path.isdir(source):
        return [(source, False)]
    folder = Path(source)
    paths = sorted(folder.rglob("*"), key=Path.as_posix)
    return [(p, True) for p in paths if p.is_file() and not _is_clutter(str(p.relative_to(folder)))]
