"""Reading what the page's controls send."""

from typing import Any, TypeVar

from flask import request
from msgspec import Struct

from ngram.settings import check

S = TypeVar("S", bound=Struct)


def filled() -> dict[str, str]:
    """An empty control asks for the default."""
    return {name: value for name, value in request.form.items() if value}


def settings(kind: type[S]) -> S:
    """The controls that `kind` has a field for."""
    values: dict[str, Any] = {k: v for k, v in filled().items() if k in kind.__struct_fields__}
    weights = values.pop("weights", "").replace(",", " ").split()
    if weights and values.get("method") == "interpolation":
        values["weights"] = weights
    return check(kind, values)
