"""Who is asking. A visitor is a token: a cookie in the browser, a header in the API."""

import hashlib
import re
import secrets
from datetime import timedelta

from flask import Response, g, request
from werkzeug.exceptions import BadRequest

COOKIE = "ngram_token"
_LIFETIME = timedelta(days=400)  # the longest that browsers allow; each visit renews it
_TOKEN = re.compile(r"[A-Za-z0-9_-]{32,128}")


def token() -> str | None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        if not _TOKEN.fullmatch(given):
            raise BadRequest("That is not a token. Use the one that POST /api/models returned.")
        return given
    found: str = g.get("new_token") or request.cookies.get(COOKIE, "")
    return found if _TOKEN.fullmatch(found) else None


def owner() -> str | None:
    """Only this hash of the token is stored."""
    return hashlib.sha256(found.encode()).hexdigest() if (found := token()) else None


def new_owner() -> str:
    """The visitor's hash, of a new token if they have none."""
    if token() is None:
        g.new_token = secrets.token_urlsafe(32)
    return str(owner())


def remember(response: Response) -> Response:
    if found := token():
        response.set_cookie(
            COOKIE, found, _LIFETIME, secure=request.is_secure, httponly=True, samesite="Lax"
        )
    return response


def address(header: str | None) -> str:
    """A proxy adds to the end of a header, and only that end can be trusted."""
    forwarded = request.headers.get(header, "").rpartition(",")[2].strip() if header else ""
    return forwarded[:64] or request.remote_addr or ""
