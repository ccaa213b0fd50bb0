"""The model file: a fixed preface, a JSON header, and arrays that are mapped, not read.

docs/format.md describes it.
"""

import mmap
import os
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
import xxhash

from ngram.arrays import Array, slices
from ngram.errors import NgramError
from ngram.lm.tables import Tables
from ngram.store.disk import home, replacing

MAGIC = b"\x89NGRAM\r\n"
VERSION = 1
_PREFACE = struct.Struct("<8sIIQQ")  # magic, version, header bytes, file bytes, checksum
_ALIGNMENT = 64
_CHUNK = 1 << 20
_CHECKED_ONCE = 64 << 20  # a larger file's checksum is not worked out again until it changes


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT


def is_model(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def write(tables: Tables, path: Path) -> None:
    placed: dict[int, tuple[int, Array]] = {}
    end = 0

    def place(array: Array) -> dict[str, Any]:
        nonlocal end
        if id(array) not in placed:
            placed[id(array)] = end, array
            end += _aligned(array.nbytes)
        return {"at": placed[id(array)][0], "type": array.dtype.str, "shape": array.shape}

    header = msgspec.json.encode(tables, enc_hook=place)
    header = header.ljust(_aligned(_PREFACE.size + len(header)) - _PREFACE.size)
    checksum = xxhash.xxh3_64(header)
    with replacing(path) as file:
        file.write(bytes(_PREFACE.size) + header)
        for _, array in placed.values():
            data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
            padding = np.zeros(_aligned(len(data)) - len(data), np.uint8)
            for piece in [*(data[part].data for part in slices(len(data), _CHUNK)), padding.data]:
                checksum.update(piece)
                file.write(piece)
        size = file.tell()
        file.seek(0)
        file.write(_PREFACE.pack(MAGIC, VERSION, len(header), size, checksum.intdigest()))
    _remember_checked(path.stat())


def read(path: Path) -> tuple[Tables, str]:
    """The tables, and the checksum, which tells one model from another."""
    damaged = f"{path} is damaged or cut short. Copy it again, or train the model again."
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size < _PREFACE.size:
            raise NgramError(damaged)
        _, version, header_size, size, checksum = _PREFACE.unpack(file.read(_PREFACE.size))
        if version > VERSION:
            raise NgramError(
                f"{path} has format {version}, and this ngram-chat reads up to {VERSION}. "
                "Upgrade it."
            )
        if not version or size != status.st_size or not _is_intact(file, status, checksum):
            raise NgramError(damaged)
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    start = _PREFACE.size + header_size

    def mapped(_: type, entry: dict[str, Any]) -> Array:
        if np.dtype(entry["type"]).kind not in "iuf":
            raise ValueError("only numbers are stored")
        return np.ndarray(entry["shape"], entry["type"], data, start + entry["at"])

    try:
        tables = msgspec.json.decode(data[_PREFACE.size : start], type=Tables, dec_hook=mapped)
    except (msgspec.DecodeError, UnicodeError, KeyError) as error:
        raise NgramError(damaged) from error
    return tables, f"{checksum:016x}"


def _is_intact(file: BinaryIO, status: os.stat_result, expected: int) -> bool:
    with suppress(OSError):
        if status.st_size > _CHECKED_ONCE and _receipt(status).read_text() == _stamp(status):
            return True
    checksum = xxhash.xxh3_64()
    while chunk := file.read(_CHUNK):
        checksum.update(chunk)
    if checksum.intdigest() == expected:
        _remember_checked(status)
    return checksum.intdigest() == expected


def _receipt(status: os.stat_result) -> Path:
    return home() / "checked" / f"{status.st_dev}-{status.st_ino}"


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _remember_checked(status: os.stat_result) -> None:
    if status.st_size > _CHECKED_ONCE:
        with suppress(OSError):  # without a receipt, the file is only checked again
            _receipt(status).parent.mkdir(parents=True, exist_ok=True)
            _receipt(status).write_text(_stamp(status))
