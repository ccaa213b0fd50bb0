"""The JSON API."""

from codecs import BOM_UTF8
from typing import Annotated, Any, NamedTuple

import msgspec
from flask import Blueprint, Response, request, send_file, url_for
from msgspec import Meta, Struct

from ngram import NgramError, results, settings
from ngram.web import forms, uploads, visitors
from ngram.web.catalog import Listing
from ngram.web.site import open_model, site

api = Blueprint("api", __name__, url_prefix="/api")


class Query(NamedTuple):
    settings: type[Struct]
    result: type[Struct]


# Each is the method of `ngram.Model` that has its name.
QUERIES = {
    "suggest": Query(settings.SuggestQuery, results.Suggestions),
    "generate": Query(settings.GenerateQuery, results.Generation),
    "score": Query(settings.ScoreQuery, results.Score),
    "explain": Query(settings.ExplainQuery, results.Explanation),
    "compare": Query(settings.CompareQuery, results.Comparison),
    "bigrams": Query(settings.TableQuery, results.BigramTable),
}


class Choice(Struct, frozen=True):
    model: Annotated[str | None, Meta(description="An id from GET /api/models.")] = None


class Models(Struct, frozen=True):
    models: list[Listing]
    default: str
    uploads: bool


class Started(Listing, frozen=True, kw_only=True):
    token: str  # send it as "Authorization: Bearer TOKEN"


class Problem(Struct, frozen=True):
    error: str


def as_json(result: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(result), status, content_type="application/json")


def _body() -> dict[str, Any]:
    try:
        return msgspec.json.decode(request.get_data().removeprefix(BOM_UTF8), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise NgramError(f"The body must be a JSON object in UTF-8: {error}.") from error


@api.post(f"/<any({','.join(QUERIES)}):task>")
def query(task: str) -> Response:
    values = _body()
    model = open_model(settings.check(Choice, {"model": values.pop("model", None)}).model)
    return as_json(getattr(model, task)(**values))


@api.get("/models")
def models() -> Response:
    """The models that you may use."""
    catalog = site().catalog
    return as_json(Models(catalog.listings(visitors.owner()), catalog.default, uploads.allowed()))


@api.post("/models")
def train() -> Response:
    """Start to train a model of your own. Poll it until its state is ready or failed."""
    uploads.admit()
    listing = uploads.start(
        forms.filled() if request.mimetype == "multipart/form-data" else _body()
    )
    response = as_json(Started(*msgspec.structs.astuple(listing), token=str(visitors.token())), 202)
    response.location = url_for(".model", model_id=listing.id)
    return response


@api.get("/models/<model_id>")
def model(model_id: str) -> Response:
    """One model, with its progress while it trains."""
    return as_json(site().catalog.describe(model_id, visitors.owner()))


@api.patch("/models/<model_id>")
def change(model_id: str) -> Response:
    """Rename or share a model of yours. Those you share it with can read parts of its text."""
    return as_json(uploads.change(model_id, _body()))


@api.delete("/models/<model_id>")
def delete(model_id: str) -> Response:
    """Delete a model of yours, or cancel its training."""
    uploads.delete(model_id)
    return Response(status=204)


@api.get("/models/<model_id>/file")
def download(model_id: str) -> Response:
    """Download a model of yours. The file holds its whole training text."""
    name = "".join(c if c.isalnum() or c in " -" else "_" for c in uploads.own(model_id).name)
    response = send_file(
        site().catalog.shelf.model_path(model_id),
        "application/octet-stream",
        as_attachment=True,
        download_name=f"{name}.ngram",
        conditional=False,
    )
    response.headers["Cache-Control"] = "no-store"
    return response
