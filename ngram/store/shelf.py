"""The models that visitors made: a folder each, shared by every server process."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from ngram.errors import NgramError
from ngram.results import Info, Report
from ngram.store.disk import home, replacing, writing_errors

MODEL_FILE, ABOUT_FILE = "model.ngram", "about.json"
MOST_MODELS = 5_000
_ID = re.compile("[0-9a-f]{24}")
_OWNER_DIGITS = 8


class Stored(msgspec.Struct, frozen=True):
    id: str
    name: str
    owner: str  # the SHA-256 of the owner's token
    created: datetime
    size: int
    info: Info
    report: Report
    secret: str | None = None  # present while it is shared


class NoRoomError(NgramError):
    def __init__(self) -> None:
        super().__init__(
            "This server's space for models is full. Delete one of yours, or use less text."
        )


def new_id(owner: str) -> str:
    """It starts like its owner, so that listing one visitor's models reads no others."""
    return owner[:_OWNER_DIGITS] + secrets.token_hex(8)


def is_id(name: str) -> bool:
    return _ID.fullmatch(name) is not None


def ids_in(folder: Path, owner: str = "") -> list[str]:
    """The ids of a folder's models or jobs: all, or those that may be one owner's."""
    return [path.name for path in folder.glob(owner[:_OWNER_DIGITS] + "*") if is_id(path.name)]


class Shelf:
    def __init__(self, quota: float = float("inf"), lifetime: timedelta | None = None) -> None:
        self.folder, self.quota, self.lifetime = home() / "models", quota, lifetime

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def model_path(self, model_id: str) -> Path:
        return self.folder / model_id / MODEL_FILE

    def expiry(self, stored: Stored) -> datetime | None:
        return stored.created + self.lifetime if self.lifetime else None

    def get(self, model_id: str) -> Stored | None:
        if not is_id(model_id):
            return None
        try:
            about = (self.folder / model_id / ABOUT_FILE).read_bytes()
            stored = msgspec.json.decode(about, type=Stored)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        if (expiry := self.expiry(stored)) and expiry <= datetime.now(UTC):
            self.delete(model_id)
            return None
        return stored

    def all(self, owner: str = "") -> list[Stored]:
        """Everyone's models, or one owner's, oldest first."""
        found = filter(None, map(self.get, ids_in(self.folder, owner)))
        return sorted((s for s in found if owner in ("", s.owner)), key=lambda s: s.created)

    def check_room(self, size: int) -> None:
        sizes = []
        for model_id in ids_in(self.folder):
            with suppress(FileNotFoundError):
                sizes.append(self.model_path(model_id).stat().st_size)
        if sum(sizes) + size > self.quota or len(sizes) >= MOST_MODELS:
            raise NoRoomError

    def add(self, stored: Stored, folder: Path) -> None:
        """Take over a folder that holds the model file. It appears whole or not at all."""
        with self._changing():
            self.check_room(stored.size)
            _write_about(folder, stored)
            folder.rename(self.folder / stored.id)

    def update(self, model_id: str, **changes: Any) -> None:
        with self._changing():
            if stored := self.get(model_id):
                _write_about(self.folder / model_id, msgspec.structs.replace(stored, **changes))

    def delete(self, model_id: str) -> None:
        with writing_errors("to the folder of models"), suppress(FileNotFoundError):
            (self.folder / model_id).rename(self.folder / f"deleted-{model_id}")
        for deleted in self.folder.glob("deleted-*"):
            shutil.rmtree(deleted, ignore_errors=True)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with writing_errors("to the folder of models"):
            self.create()
            with FileLock(self.folder / "lock"):
                yield


def _write_about(folder: Path, stored: Stored) -> None:
    with replacing(folder / ABOUT_FILE, "the model's description") as file:
        file.write(msgspec.json.encode(stored))
