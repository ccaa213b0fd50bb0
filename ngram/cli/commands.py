"""The subcommands. Each reads its arguments, calls the public API and prints."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

import ngram
from ngram.cli import printing
from ngram.cli.options import as_text, comma_separated, given, query_options, settings_of
from ngram.settings import GenerateQuery, ScoreQuery, Smoothing, SuggestQuery, Training
from ngram.store.targets import check_target
from ngram.text.files import read_lines
from ngram.web.config import Config, configure

R = TypeVar("R")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="ngram-chat")
def commands() -> None:
    """Word n-gram models: suggest, generate, score and train. With no command, serve the page."""


def _load(name: str) -> ngram.Model:
    with printing.progress_bar() as progress:
        return ngram.load(name, progress=progress)


def _show(result: R, as_json: bool, plainly: Callable[[R], None]) -> None:
    (printing.as_json if as_json else plainly)(result)


@commands.command()
@settings_of(Config)
def serve(**flags: Any) -> None:
    """Serve the page and the JSON API.

    Each option can also be an environment variable: --allow-host is NGRAM_ALLOW_HOST.
    """
    from ngram.web import processes, server
    from ngram.web.factory import create_app

    config = configure(given(flags))
    listeners = processes.listen(config)  # first, so that a taken port is reported at once
    with printing.progress_bar() as progress:
        app = create_app(config, progress)
    print(f"ngram-chat is at {server.address(config, listeners[0])}  (Ctrl-C stops it)", flush=True)
    server.run(app, config, listeners)


@commands.command()
@click.argument("files", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option("--valid", metavar="FILE", help="Held-out text to fit weights on.")
@settings_of(Training)
def train(files: tuple[str, ...], output: str, valid: str | None, **settings: Any) -> None:
    """Train on files, folders or archives; - is standard input."""
    check_target(Path(output))
    with printing.progress_bar() as progress:
        model = ngram.train(files, valid=valid, progress=progress, **given(settings))
        model.save(output, progress=lambda stage, done: progress(stage, 1))
    for reason in model.report.skipped if model.report else []:
        click.echo(f"Skipped: {printing.safe(reason)}", err=True)
    printing.summary(output, model.info)


@commands.command()
@click.argument("text", type=as_text)
@query_options
@settings_of(SuggestQuery)
def suggest(text: str, name: str, as_json: bool, **settings: Any) -> None:
    """The likeliest next words, or completions if TEXT ends in a word."""
    _show(_load(name).suggest(text, **given(settings)), as_json, printing.suggestions)


@commands.command()
@click.argument("text", type=as_text, default="")
@query_options
@settings_of(GenerateQuery)
def generate(text: str, name: str, as_json: bool, **settings: Any) -> None:
    """Continue TEXT."""
    _show(_load(name).generate(text, **given(settings)), as_json, printing.generation)


@commands.command()
@click.argument("text", type=as_text, required=False)
@click.option("--file", metavar="FILE", help="Score each line alone; - is standard input.")
@query_options
@settings_of(ScoreQuery)
def score(text: str | None, file: str | None, name: str, as_json: bool, **settings: Any) -> None:
    """Each word's probability, and the perplexity.

    With --file, each line gives: log10 probability, perplexity, unknown words, the line.
    """
    if text is not None and text != "-" and file is None:
        _show(_load(name).score(text, **given(settings)), as_json, printing.score)
    elif text not in (None, "-") or not (file or text):
        raise click.UsageError("Give either TEXT or --file.")
    else:
        for line in _load(name).score_lines(read_lines(file or "-"), **given(settings)):
            _show(line, as_json, printing.line_score)


@commands.command()
@click.argument("files", nargs=-1, required=True)
@click.option("--typing", is_flag=True, help="Also type the text, and count the keystrokes saved.")
@click.option("--column", metavar="NAME", help="The text column of CSV, TSV or JSON Lines files.")
@query_options
@settings_of(Smoothing)
def evaluate(files: tuple[str, ...], name: str, as_json: bool, **settings: Any) -> None:
    """The perplexity of held-out text. A blank line starts a new document."""
    model = _load(name)
    with printing.progress_bar() as progress:
        found = model.evaluate(files, progress=progress, **given(settings))
    _show(found, as_json, printing.evaluation)


@commands.command()
@click.argument("source")
@click.argument("target")
@click.option(
    "--prune",
    metavar="A,B,...",
    callback=comma_separated,
    help="Drop n-grams seen at most this often, by order; the last also holds for higher orders.",
)
def convert(source: str, target: str, prune: list[str] | None) -> None:
    """Between a model file and ARPA. A TARGET that ends in .arpa or .arpa.gz is ARPA."""
    if not all(threshold.isdecimal() for threshold in prune or []):
        raise click.UsageError("--prune takes whole numbers, such as 0,1,2.")
    check_target(Path(target))
    if Path(target).exists() and Path(source).exists() and Path(target).samefile(source):
        raise click.UsageError("SOURCE and TARGET are the same file. Choose another TARGET.")
    model = _load(source)
    with printing.progress_bar() as progress:
        model.save(target, prune=list(map(int, prune or [])), progress=progress)
    as_arpa = check_target(Path(target)) and model.info.words is not None
    printing.say(f"Wrote {target}" + ": the Kneser-Ney part of the model" * as_arpa)


@commands.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@click.option("--build", is_flag=True, help="First build every built-in model that is installed.")
def models(as_json: bool, build: bool) -> None:
    """List the built-in models and every model made in the page, with their paths."""
    from ngram.store.builtin import BUILTINS
    from ngram.store.shelf import Shelf

    rows = []
    for builtin in BUILTINS.values():
        if build and builtin.installed:
            _load(builtin.name)
        state = "built on first use" if builtin.installed else "needs the voices extra"
        path = str(builtin.path) if builtin.path.exists() else None
        rows.append({"name": builtin.name, "about": "built in" if path else state, "path": path})
    shelf = Shelf()
    for stored in shelf.all():
        about = f"made {stored.created:%Y-%m-%d %H:%M} UTC"
        rows.append({"name": stored.name, "about": about, "path": str(shelf.model_path(stored.id))})
    if as_json:
        printing.as_json(rows)
        return
    for row in rows:
        printing.say(f"{row['name']:20}  {row['about']:26}  {row['path'] or ''}".rstrip())
