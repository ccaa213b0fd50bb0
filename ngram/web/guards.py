"""What every request must pass, and the headers on every response."""

from flask import Response, request
from werkzeug.exceptions import BadRequest, Forbidden

from ngram.web import visitors
from ngram.web.config import Config, is_loopback
from ngram.web.site import site

LARGEST_BODY = 3_000_000  # bytes: the longest text and history, however they are escaped
_BYTES_PER_POINT = 4_000
_POINTS_BEYOND_A_KEYSTROKE = 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
}


def check_request() -> None:
    config, path = site().config, request.path
    if path != "/healthz":  # a platform's health check comes by its own address
        _check_host(config)
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        _check_origin(config)
    if not config.on_loopback and not path.startswith(("/healthz", "/static/")):
        points = 1 + min(request.content_length or 0, LARGEST_BODY) // _BYTES_PER_POINT
        points += 0 if path.endswith("/suggest") else _POINTS_BEYOND_A_KEYSTROKE
        site().throttle.query(visitors.address(config.client_header), points)


def _host_name(host: str) -> str:
    """'Example.org:8000' -> 'example.org'; '[::1]:80' -> '::1'"""
    host = host.lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _is_named(host: str, config: Config) -> bool:
    return _host_name(host) in map(_host_name, config.allow_host)


def _check_host(config: Config) -> None:
    """Else another site could point its own name at this machine, and read the answers."""
    host = request.headers.get("Host", "localhost")
    restricted = config.on_loopback or config.allow_host
    if restricted and not is_loopback(_host_name(host)) and not _is_named(host, config):
        raise BadRequest(
            "This server does not answer to that host name. "
            "Its operator can name it with --allow-host or NGRAM_ALLOW_HOST."
        )


def _check_origin(config: Config) -> None:
    """Browsers say where a request comes from. Other clients send nobody's cookies."""
    origin, fetched = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    if fetched:
        own = fetched in ("same-origin", "none")
    else:
        host = (origin or "").partition("://")[2]
        own = origin is None or host == request.headers.get("Host") or _is_named(host, config)
    if not own and not _is_welcome(origin, config):
        raise Forbidden("Requests from other sites are refused. The operator can set --cors.")


def _is_welcome(origin: str | None, config: Config) -> bool:
    named = (each.rstrip("/").lower() for each in config.cors)
    return origin is not None and request.path.startswith("/api/") and origin in named


def add_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    origin = request.headers.get("Origin")
    if origin and _is_welcome(origin, site().config):
        # Without credentials: another origin can act only with a token that it was given.
        response.headers["Access-Control-Allow-Origin"] = origin
        response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
        response.headers["Access-Control-Allow-Methods"] = "GET, POST, PATCH, DELETE"
        response.headers["Access-Control-Max-Age"] = "600"
        response.vary.add("Origin")
    return response
