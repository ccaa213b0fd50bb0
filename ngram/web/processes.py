"""One port, served by several processes so that it can use several cores."""

import errno
import gc
import multiprocessing
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from ngram import NgramError
from ngram.web.config import Config

Serve = Callable[[socket.socket], None]
_BACKLOG = 1024


def listen(config: Config) -> list[socket.socket]:
    """A socket for each process. Only Linux forks safely and spreads connections over them."""
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        alone = socket.create_server((config.host, config.port), family=family, backlog=_BACKLOG)
        if sys.platform != "linux" or config.workers == 1:
            return [alone]
        with alone:  # it showed that no other server has the port
            address = alone.getsockname()
        return [
            socket.create_server(address, family=family, backlog=_BACKLOG, reuse_port=True)
            for _ in range(config.workers)
        ]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise NgramError(
                f"Port {config.port} is in use. Stop what uses it, or choose another with --port."
            ) from error
        raise NgramError(
            f"Cannot listen on {config.host}, port {config.port}: {error.strerror}."
        ) from error


def serve_each(listeners: list[socket.socket], serve: Serve) -> None:
    """Serve the first here, and the others in copies of this process, which stop when it does."""
    gc.freeze()  # a full collection would stall every typist, and unshare the copies' memory
    for listener in listeners[1:]:
        fork = multiprocessing.get_context("fork")
        fork.Process(target=_copy, args=(listeners, listener, serve), daemon=True).start()
    _serve_only(listeners, listeners[0], serve)


def _serve_only(listeners: list[socket.socket], own: socket.socket, serve: Serve) -> None:
    # Then a socket closes with its process, and new connections go to the others.
    for listener in listeners:
        if listener is not own:
            listener.close()
    with suppress(KeyboardInterrupt, SystemExit):  # being told to stop is no failure
        serve(own)


def _copy(listeners: list[socket.socket], own: socket.socket, serve: Serve) -> None:
    threading.Thread(target=_stop_with_the_parent, daemon=True).start()
    _serve_only(listeners, own, serve)


def _stop_with_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
