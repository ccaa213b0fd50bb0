"""Reading what the page's controls send."""

from contextlib import suppress
from typing import Any, TypeVar

from flask import request
from msgspec import Struct

from ngram import NgramError
from ngram.settings import check

S = TypeVar("S", bound=Struct)


def filled() -> dict[str, str]:
    """An empty control asks for the default."""
    return {name: value for name, value in request.form.items() if value}


def settings(kind: type[S]) -> S:
    try:
        return check(kind, _controls(kind))
    except NgramError as error:
        raise NgramError(f"In Settings, {error}") from error


def usable_settings(kind: type[S]) -> S:
    """A control with a bad value gives way to its default, and the others are kept."""
    usable = {}
    for name, value in _controls(kind).items():
        with suppress(NgramError):
            check(kind, {name: value})
            usable[name] = value
    return check(kind, usable)


def _controls(kind: type[Struct]) -> dict[str, Any]:
    values: dict[str, Any] = {k: v for k, v in filled().items() if k in kind.__struct_fields__}
    weights = values.pop("weights", "").replace(",", " ").split()
    if weights and values.get("method") == "interpolation":
        values["weights"] = weights
    return values
