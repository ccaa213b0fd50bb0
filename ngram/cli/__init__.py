"""The `ngram-chat` command."""

import gc
import io
import os
import signal
import sys

import click

from ngram.errors import NgramError


def main() -> None:
    """With no subcommand, serve. A user's error is one line, never a traceback."""
    arguments = sys.argv[1:]
    if not arguments or (
        arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")
    ):
        arguments = ["serve", *arguments]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Leaving by an exception lets a half-written file be removed, and the server finish its work.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        _commands().main(arguments, "ngram-chat", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except NgramError as error:
        _fail(str(error), 1)
    except OSError as error:  # files have messages of their own, so this is standard output
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            _fail(f"Cannot write the output: {error.strerror}.", 1)
    except MemoryError:
        _fail("There is not enough memory. Use less text or a lower order.", 1)
    except click.Abort:
        sys.exit(130)


def _commands() -> click.Group:
    """Imports take most of a quick command's time, and they leave no garbage to look for."""
    gc.disable()
    from ngram.cli.commands import commands

    gc.freeze()
    gc.enable()
    return commands


def _fail(message: str, status: int) -> None:
    from ngram.cli.printing import safe

    click.echo("Error: " + safe(message.replace("\n", " ")), err=True)
    sys.exit(status)
