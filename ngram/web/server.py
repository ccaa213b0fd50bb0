"""Run the app on waitress."""

import logging
import socket
from typing import Any

import msgspec
from flask import Flask
from waitress.server import create_server
from waitress.task import ErrorTask

from ngram.web import processes
from ngram.web.api import Problem
from ngram.web.channel import TakingTurns
from ngram.web.config import Config
from ngram.web.errors import too_large
from ngram.web.guards import LARGEST_BODY
from ngram.web.uploads import FORM_OVERHEAD

_THREADS = 6
_CONNECTIONS = 500  # Windows can watch 512
_IDLE_SECONDS = 60


def address(config: Config, listener: socket.socket) -> str:
    host = f"[{config.host}]" if ":" in config.host else config.host
    return f"http://{host}:{listener.getsockname()[1]}"


def run(app: Flask, config: Config, listeners: list[socket.socket]) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    _warm_up(app)
    processes.serve_each(listeners, lambda listener: _serve(app, config, listener))


def _warm_up(app: Flask) -> None:
    """Compile and load now what the first typists would otherwise wait for."""
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    for text in ("", "a typpo"):
        with app.test_request_context("/suggest", method="POST", data={"text": text}):
            app.dispatch_request()


def _serve(app: Flask, config: Config, listener: socket.socket) -> None:
    class Refusal(ErrorTask):
        """Waitress refuses some requests before the app sees them. Say so as the app would."""

        def execute(self) -> None:
            refused: Any = self.request
            error = refused.error
            message = too_large(config) if error.code == 413 else f"{error.reason}."
            body = msgspec.json.encode(Problem(message))
            status = f"{error.code} {error.reason}"
            error.to_response = lambda _: (status, [("Content-Type", "application/json")], body)
            super().execute()

    class Channel(TakingTurns):
        error_task_class = Refusal

    # Its messages are about busy threads and lost connections, and they quote paths.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    upload = config.largest_upload + FORM_OVERHEAD if config.uploads or config.on_loopback else 0
    server: Any = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        channel_timeout=_IDLE_SECONDS,
        max_request_body_size=max(upload, LARGEST_BODY) + 1,
        max_request_header_size=65_536,
        clear_untrusted_proxy_headers=False,  # the app reads only the one that it is told to
        asyncore_use_poll=True,
        ident="ngram-chat",
    )
    server.channel_class, server.add_task = Channel, Channel.schedule
    server.run()
