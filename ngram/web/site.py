"""What one running app holds, and how routes reach it."""

from dataclasses import dataclass

from flask import current_app

from ngram import Model
from ngram.web import visitors
from ngram.web.catalog import Catalog
from ngram.web.config import Config
from ngram.web.throttle import Throttle


@dataclass(frozen=True)
class Site:
    config: Config
    catalog: Catalog
    throttle: Throttle


def site() -> Site:
    found: Site = current_app.extensions["ngram"]
    return found


def open_model(name: str | None) -> Model:
    return site().catalog.open(name, visitors.owner())
