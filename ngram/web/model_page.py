"""The page's routes for choosing, training and managing models."""

from typing import Any

from flask import Blueprint, Response, make_response, render_template, request
from msgspec.structs import asdict, replace

from ngram.settings import Sampling, Smoothing
from ngram.web import forms, uploads, visitors
from ngram.web.catalog import Listing
from ngram.web.site import open_model, site

model_page = Blueprint("models", __name__)


def controls(name: str | None, settings: Sampling) -> dict[str, Any]:
    """What the picker, the settings and the welcome show. A lost model gives way to the default."""
    catalog, owner = site().catalog, visitors.owner()
    found = catalog.find(name, owner) if name else None
    lost = found is None or (found.kind == "own" and found.state != "ready")
    chosen = catalog.describe(catalog.default, owner) if found is None or lost else found
    listings = catalog.listings(owner)
    if info := chosen.info:
        if settings.method not in info.methods:
            settings = replace(settings, method=None)
        if (settings.order or 0) > info.order:
            settings = replace(settings, order=None)
        if len(settings.weights or ()) != (settings.order or info.order):
            settings = replace(settings, weights=None)
    return {
        "chosen": chosen,
        "lost": lost and bool(name),
        "listings": [*listings, *[chosen] * (chosen.kind == "shared")],
        "settings": settings,
        "config": site().config,
        "uploads": uploads.allowed(),
    }


@model_page.post("/choose")
def choose() -> str:
    """The parts of the page that depend on the model. It starts to build one that is unbuilt."""
    name = request.form.get("model", "")
    if request.form.get("action") != "poll":
        site().catalog.build(name)
    return render_template("chosen.html", **controls(name, forms.usable_settings(Sampling)))


@model_page.post("/bigrams")
def bigrams() -> str:
    table = open_model(request.form.get("model")).bigrams(**asdict(forms.settings(Smoothing)))
    return render_template("bigrams.html", table=table)


def _card(listing: Listing) -> str:
    return render_template("model.html", listing=listing, config=site().config)


@model_page.post("/models")
def train() -> Response:
    uploads.admit()
    return visitors.remember(make_response(_card(uploads.start(forms.filled()))))


@model_page.get("/models/<model_id>")
def card(model_id: str) -> str:
    return _card(uploads.own(model_id, finished=False))


@model_page.patch("/models/<model_id>")
def change(model_id: str) -> str:
    return _card(uploads.change(model_id, request.form.to_dict()))


@model_page.delete("/models/<model_id>")
def delete(model_id: str) -> str:
    uploads.delete(model_id)
    return render_template("model.html", listing=None)
