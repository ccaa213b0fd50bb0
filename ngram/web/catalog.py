"""Which models a visitor may see, and opening them. A name from a request is never a path."""

import secrets
import time
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from werkzeug.exceptions import NotFound

import ngram
from ngram.progress import Progress
from ngram.results import Info, Report
from ngram.store.builtin import BUILTINS, DEFAULT
from ngram.store.shelf import Shelf, Stored, is_id
from ngram.text.files import read_lines
from ngram.web.config import Config
from ngram.web.jobs import POLL_SECONDS, Jobs
from ngram.web.opened import Opened
from ngram.web.worker import Job, Status

_NO_SUCH_MODEL = "There is no such model here. It may be deleted, or no longer shared."


class Listing(Struct, frozen=True):
    """A model as one visitor sees it."""

    id: str  # what to give as `model`
    name: str
    kind: Literal["built-in", "served", "own", "shared"]
    state: Literal["ready", "unbuilt", "training", "failed"] = "ready"
    stage: str | None = None
    progress: float | None = None
    error: str | None = None
    info: Info | None = None
    credit: str | None = None
    examples: tuple[str, ...] = ()
    # For its owner alone:
    report: Report | None = None
    size: int | None = None
    expires: datetime | None = None
    address: str | None = None  # what others give as `model` while it is shared


class Catalog:
    def __init__(self, config: Config, shelf: Shelf, jobs: Jobs, progress: Progress) -> None:
        self.shelf, self.jobs = shelf, jobs
        lines = read_lines(config.block) if config.block else []
        self.blocked = [entry for line in lines for entry in line.split(",")]
        self._loaded: dict[str, ngram.Model] = {}
        self.public: list[str] = []
        for source in dict.fromkeys(config.model):
            name = source if source in BUILTINS else self._name_for(Path(source))
            self._loaded[name] = ngram.load(source, blocked=self.blocked, progress=progress)
            self.public.append(name)
        if not config.model:
            self._loaded[DEFAULT] = ngram.load(DEFAULT, blocked=self.blocked, progress=progress)
            self.public = [name for name, builtin in BUILTINS.items() if builtin.installed]
        self.default = self.public[0]
        self.opened = Opened(shelf, self.blocked)

    def _name_for(self, path: Path) -> str:
        stem = path.name.partition(".")[0] or "model"
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if name not in self.public and name not in BUILTINS)

    def listings(self, owner: str | None) -> list[Listing]:
        names = list(self.public)
        if owner:
            names += [stored.id for stored in self.shelf.all(owner)]
            names += [job.id for job in self.jobs.unfinished(owner)]
        return list(filter(None, (self.find(name, owner) for name in dict.fromkeys(names))))

    def describe(self, name: str, owner: str | None) -> Listing:
        if listing := self.find(name, owner):
            return listing
        raise NotFound(_NO_SUCH_MODEL)

    def find(self, name: str, owner: str | None) -> Listing | None:
        if name in self.public:
            return self._public(name)
        # The job is read first, because it ends only after its model is on the shelf.
        running = self.jobs.get(name) if is_id(name) else None
        if stored := self._stored(name, owner):
            if name != stored.id:
                return Listing(name, stored.name, "shared", info=stored.info)
            return Listing(
                name,
                stored.name,
                "own",
                info=stored.info,
                report=stored.report,
                size=stored.size,
                expires=self.shelf.expiry(stored),
                address=stored.secret and f"{name}.{stored.secret}",
            )
        if running and running[0].owner == owner:
            return _in_progress(Listing(name, running[0].name, "own"), running[1])
        return None

    def _public(self, name: str) -> Listing:
        builtin = BUILTINS.get(name)
        if builtin is None:
            return Listing(name, name, "served", info=self._loaded[name].info)
        listing = Listing(
            name, builtin.title, "built-in", credit=builtin.credit, examples=builtin.examples
        )
        running = None if name in self._loaded else self.jobs.get(name)
        if self.is_ready(name):
            return replace(listing, info=self.open(name, None).info)
        return _in_progress(listing, running[1]) if running else replace(listing, state="unbuilt")

    def _stored(self, name: str, owner: str | None) -> Stored | None:
        """By its id for its owner, and by its address for anyone."""
        model_id, dot, secret = name.partition(".")
        stored = self.shelf.get(model_id)
        if stored and dot:
            shared = stored.secret and secrets.compare_digest(
                secret.encode(), stored.secret.encode()
            )
            return stored if shared else None
        return stored if stored and stored.owner == owner else None

    def is_ready(self, name: str) -> bool:
        """False only for a built-in model that is yet to be built."""
        return name in self._loaded or name not in self.public or BUILTINS[name].path.exists()

    def build(self, name: str) -> None:
        if not self.is_ready(name):
            self.jobs.start(Job(name, name), [])

    def open(self, name: str | None, owner: str | None) -> ngram.Model:
        """Waits for a built-in model that has yet to be built."""
        name = name or self.default
        if name in self._loaded:
            return self._loaded[name]
        if name in self.public:
            self.build(name)
            while not self.is_ready(name):
                time.sleep(POLL_SECONDS)
                if (running := self.jobs.get(name)) and running[1].error:
                    raise ngram.NgramError(running[1].error)
            return self._loaded.setdefault(name, ngram.load(name, blocked=self.blocked))
        if stored := self._stored(name, owner):
            return self.opened.get(stored.id)
        raise ngram.NgramError(self.describe(name, owner).error or "This model is still training.")

    def delete(self, model_id: str) -> None:
        self.jobs.cancel(model_id)
        self.opened.close_all()
        self.shelf.delete(model_id)


def _in_progress(listing: Listing, status: Status) -> Listing:
    if status.error:
        return replace(listing, state="failed", error=status.error)
    return replace(listing, state="training", stage=status.stage, progress=status.progress)
