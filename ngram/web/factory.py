"""Put the app together."""

import threading
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from flask import Flask
from jinja2 import StrictUndefined
from werkzeug.middleware.proxy_fix import ProxyFix

from ngram import NgramError
from ngram.progress import Progress, silent
from ngram.store.shelf import Shelf
from ngram.web import errors, guards, openapi, views
from ngram.web.api import api, as_json
from ngram.web.catalog import Catalog
from ngram.web.chat_page import chat_page
from ngram.web.config import MEGABYTE, Config, configure
from ngram.web.jobs import Jobs
from ngram.web.model_page import model_page
from ngram.web.site import Site
from ngram.web.throttle import Throttle

_SWEEP_SECONDS = 60


def create_app(config: Config | None = None, progress: Progress = silent) -> Flask:
    """Returns once the default model can answer. With no config, the environment gives it."""
    config = config or configure({})
    lifetime = timedelta(hours=config.expire_hours) if config.expire_hours else None
    shelf = Shelf(config.quota_mb * MEGABYTE, lifetime)
    jobs = Jobs(shelf, config.jobs)
    jobs.sweep()
    if lifetime:
        _expire(shelf)
        threading.Thread(target=_expire_for_ever, args=(shelf,), daemon=True).start()

    # A wheel has templates/ and static/ in this package; a checkout has them at its top.
    here = Path(__file__).absolute().parent
    app = Flask(__name__, root_path=str(here if (here / "templates").exists() else here.parents[1]))
    catalog = Catalog(config, shelf, jobs, progress)
    app.extensions["ngram"] = Site(config, catalog, Throttle())
    app.config.update(
        MAX_CONTENT_LENGTH=guards.LARGEST_BODY, MAX_FORM_MEMORY_SIZE=guards.LARGEST_BODY
    )
    app.jinja_options = {"lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.filters.update(views.FILTERS)
    app.jinja_env.globals.update(views.GLOBALS)
    app.before_request(guards.check_request)
    app.before_request(catalog.opened.close_deleted)
    app.after_request(guards.add_headers)
    app.register_error_handler(Exception, errors.respond)
    for blueprint in (api, chat_page, model_page):
        app.register_blueprint(blueprint)
    app.add_url_rule("/healthz", "health", lambda: as_json({"status": "ok"}))
    app.add_url_rule("/api/openapi.json", "openapi", lambda: as_json(openapi.document()))
    if config.client_header:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=0, x_proto=1)  # type: ignore[method-assign]
    return app


def _expire(shelf: Shelf) -> None:
    with suppress(NgramError):
        shelf.all()  # reading an expired model deletes it


def _expire_for_ever(shelf: Shelf) -> None:
    while True:
        time.sleep(_SWEEP_SECONDS)
        _expire(shelf)
