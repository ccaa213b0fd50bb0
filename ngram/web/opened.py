"""The visitors' models that one process has open."""

import time
from functools import lru_cache

import ngram
from ngram.store.shelf import Shelf

_KEPT = 8
CHECK_SECONDS = 5.0


class Opened:
    def __init__(self, shelf: Shelf, blocked: list[str]) -> None:
        self.shelf, self.blocked = shelf, blocked
        self.get = lru_cache(_KEPT)(self._load)
        self._ids: set[str] = set()  # of all that may still be open
        self._checked = time.monotonic()

    def _load(self, model_id: str) -> ngram.Model:
        try:
            model = ngram.load(self.shelf.model_path(model_id), blocked=self.blocked)
        except ngram.NgramError as error:  # its message has the path
            raise ngram.NgramError("This model's file is damaged. Train it again.") from error
        self._ids.add(model_id)
        return model

    def close_all(self) -> None:
        """A mapped file keeps its disk space, even after it is deleted."""
        self._ids.clear()
        self.get.cache_clear()

    def close_deleted(self) -> None:
        """Another process may have deleted one. Call this often; it looks only now and then."""
        if time.monotonic() - self._checked >= CHECK_SECONDS:
            self._checked = time.monotonic()
            if not all(self.shelf.model_path(each).exists() for each in self._ids.copy()):
                self.close_all()
