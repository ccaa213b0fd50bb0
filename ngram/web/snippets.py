"""The request behind a message, as curl and as Python."""

import json
import shlex
from typing import NamedTuple

from msgspec.structs import asdict

from ngram.settings import Sampling
from ngram.web.catalog import Listing
from ngram.web.turns import Turn


class Snippets(NamedTuple):
    curl: str
    python: str


def for_turn(turn: Turn, listing: Listing, api_url: str, token: str | None) -> Snippets:
    """Generating again if that gives this version's words, and else scoring them."""
    message = turn.message
    task, text, defaults = "generate", turn.prompt, Sampling()
    settings = {k: v for k, v in asdict(message.settings).items() if v != getattr(defaults, k)}
    if message.start is None or message.settings.seed is None:
        task, text = "score", message.text
        settings = {name: value for name, value in settings.items() if name in message.smoothing}
    body = json.dumps({"model": message.model, "text": text, **settings}, ensure_ascii=False)
    headers = ["Content-Type: application/json"]
    headers += [f"Authorization: Bearer {token}"] * (listing.kind == "own")
    options = [*(f"-H {shlex.quote(header)}" for header in headers), f"-d {shlex.quote(body)}"]
    source = listing.id if listing.kind == "built-in" else f"{listing.name}.ngram"
    arguments = ", ".join([repr(text), *(f"{name}={value!r}" for name, value in settings.items())])
    return Snippets(
        " \\\n  ".join([f"curl {shlex.quote(api_url + task)}", *options]),
        f"import ngram\n\nmodel = ngram.load({source!r})\nresult = model.{task}({arguments})\n"
        "print(result.text, result.perplexity)",
    )
