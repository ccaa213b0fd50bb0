"""Command-line options, made from the tables of settings."""

from collections.abc import Callable
from typing import Any, TypeVar

import click
from msgspec import Struct

from ngram.settings import Setting, table

F = TypeVar("F", bound=Callable[..., Any])


def _option(setting: Setting) -> Callable[[F], F]:
    flag, kind = "--" + setting.name.replace("_", "-"), setting.schema.get("type")
    shown = "" if setting.default in (None, [], False) else f"  [default: {setting.default}]"
    described: dict[str, Any] = {"help": setting.help + shown, "default": None}
    if kind == "boolean":
        negatable = setting.default is not False
        return click.option(
            f"{flag}/--no-{flag[2:]}" if negatable else flag, is_flag=True, **described
        )
    if kind == "array" and setting.schema["items"]["type"] == "string":
        return click.option(flag, multiple=True, help=setting.help + " May be repeated.")
    if kind == "array":
        return click.option(flag, metavar="A,B,...", callback=comma_separated, **described)
    if "enum" in setting.schema:
        described["help"] += f" One of: {', '.join(setting.schema['enum'])}."
    metavar = {"integer": "N", "number": "X"}.get(str(kind), "NAME")
    return click.option(*["-k"] * (flag == "--k"), flag, metavar=metavar, **described)


def as_text(argument: str) -> str:
    """Python keeps the bytes of an argument that its locale cannot read. They are UTF-8."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def comma_separated(
    context: click.Context, option: click.Parameter, value: str | None
) -> list[str] | None:
    return value.replace(",", " ").split() if value else None


def settings_of(kind: type[Struct], without: tuple[str, ...] = ("text",)) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for setting in reversed(table(kind).values()):
            if setting.name not in without:
                command = _option(setting)(command)
        return command

    return decorate


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, ())}


def query_options(command: F) -> F:
    command = click.option("--json", "as_json", is_flag=True, help="Print the JSON API's object.")(
        command
    )
    help_text = "A built-in name, a model file or an ARPA file."
    return click.option("-m", "--model", "name", default="chat", show_default=True, help=help_text)(
        command
    )
