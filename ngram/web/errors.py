"""Every failure as a message that a person can read."""

import traceback

from flask import Response, current_app, render_template, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from ngram import NgramError
from ngram.store.shelf import NoRoomError
from ngram.web.api import Problem, as_json
from ngram.web.config import Config
from ngram.web.guards import LARGEST_BODY
from ngram.web.site import site
from ngram.web.uploads import MOST_FILES


def too_large(config: Config) -> str:
    return (
        f"That is too much at once. The limits are {config.max_upload_mb:g} MB and {MOST_FILES:,} "
        f"files for an upload, and {LARGEST_BODY / 1e6:g} MB for other requests."
    )


def respond(error: Exception) -> Response:
    status, message, headers = 400, str(error), []
    if isinstance(error, RequestEntityTooLarge):
        status, message = 413, too_large(site().config)
    elif isinstance(error, NoRoomError):
        status = 413
    elif isinstance(error, NotFound) and request.url_rule is None:
        status, message = 404, "There is nothing at this address."
    elif isinstance(error, HTTPException):
        status, message = error.code or 400, str(error.description)
        headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    elif not isinstance(error, NgramError):
        # The path and the exception's own text could quote what a visitor typed.
        where = "".join(traceback.format_tb(error.__traceback__))
        current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, where)
        status, message = 500, "The server failed at this. Its log has the details."
    if request.path.startswith("/api/") or "HX-Request" in request.headers:
        response = as_json(Problem(message), status)
    else:
        response = Response(render_template("error.html", message=message), status)
    response.headers.extend(headers)
    return response
