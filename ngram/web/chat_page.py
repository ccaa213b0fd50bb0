"""The page's routes for the conversation. Each but the first two returns a part of the page."""

import secrets
from typing import Any

from flask import Blueprint, Response, make_response, render_template, request, url_for
from msgspec.structs import asdict, replace
from werkzeug.exceptions import NotFound

from ngram import Model, NgramError
from ngram.results import Score
from ngram.settings import Sampling, Smoothing
from ngram.web import forms, links, model_page, snippets, turns, uploads, visitors
from ngram.web.site import open_model, site
from ngram.web.turns import Message, Turn

chat_page = Blueprint("chat", __name__)


@chat_page.get("/")
def index() -> Response:
    page = render_template("index.html", shared=None, **model_page.controls(None, Sampling()))
    return visitors.remember(make_response(page))


@chat_page.get("/s/<code>")
def shared(code: str) -> Response:
    message = links.unpack(code)
    shown = _shown(Turn(secrets.token_hex(8), message.text[: message.start or 0], [message]))
    controls = model_page.controls(message.model, replace(message.settings, seed=None))
    return make_response(render_template("index.html", shared=shown, **controls))


@chat_page.post("/suggest")
def suggest() -> str:
    form, found = request.form, None
    if site().catalog.is_ready(form.get("model", "")):
        found = open_model(form.get("model")).suggest(
            form.get("text", ""),
            history=form.getlist("history"),
            inline=True,
            **asdict(forms.settings(Smoothing)),
        )
    return render_template("suggestions.html", found=found)


@chat_page.post("/send")
def send() -> str:
    name, text = request.form.get("model") or site().catalog.default, request.form.get("text", "")
    model, settings, score = open_model(name), forms.settings(Sampling), None
    if request.form.get("action") == "score":
        message = Message(text, name, model.fingerprint, settings)
        score = message.score(model)
        message = replace(message, text=score.text)
    else:
        message = turns.reply(model, name, text, settings)
    return _render(Turn(secrets.token_hex(8), text, [message]), score)


@chat_page.post("/turn")
def act() -> str:
    """Show a turn, after doing what its button says."""
    turn = _posted_turn()
    message = turn.message
    match request.form.get("action", "").split(" ", 2):
        case ["previous"]:
            turn = turn.showing(turn.shown - 1)
        case ["next"]:
            turn = turn.showing(turn.shown + 1)
        case ["again"]:
            settings = replace(_current_settings(message), greedy=False, seed=None)
            model = open_model(message.model)
            turn = turn.adding(turns.reply(model, message.model, turn.prompt, settings))
        case ["more"]:
            message = replace(message, settings=_current_settings(message))
            turn = turn.adding(turns.extended(open_model(message.model), message, message.text))
        case ["branch", index, word] if index.isdecimal():
            model = open_model(message.model)
            turn = turn.adding(turns.branched(model, message, int(index[:9]), word))
        case ["rescore", method, order]:
            return _rescored(turn, turns.with_method(message.settings, method, order))
        case ["rescore"]:
            return _rescored(turn, _current_settings(message))
    return _render(turn)


def _posted_turn() -> Turn:
    return Turn.read(request.form.get("turn", ""))


def _rescored(turn: Turn, settings: Sampling) -> str:
    """Scored here, so that unusable settings are an error and are not kept."""
    turn = turn.rescoring(settings)
    return _render(turn, turn.message.score(open_model(turn.message.model)))


def _current_settings(message: Message) -> Sampling:
    """The page's settings are for the model that it has chosen now."""
    same_model = request.form.get("model") == message.model
    return forms.settings(Sampling) if same_model else message.settings


def _shown(turn: Turn, score: Score | None = None) -> dict[str, Any]:
    """A message whose model is gone keeps its words."""
    message = turn.message
    try:
        model = open_model(message.model)
        score = score or message.score(model)
    except (NotFound, NgramError) as error:
        gone = "The model that made this is gone or no longer shared, so it has no numbers."
        return {"turn": turn, "score": None, "note": gone if isinstance(error, NotFound) else error}
    changed = "The model has changed since this was made, so the numbers may differ."
    return {
        "turn": turn,
        "score": score,
        "copied": [] if message.start is None else model.copied(score, message.start),
        "listing": site().catalog.describe(message.model, visitors.owner()),
        "note": changed if model.fingerprint != message.fingerprint else None,
    }


def _render(turn: Turn, score: Score | None = None) -> str:
    return render_template("turn.html", shown=_shown(turn, score))


def _selected() -> tuple[Turn, Model]:
    turn = _posted_turn()
    return turn, open_model(turn.message.model)


@chat_page.post("/inspect")
def inspect() -> str:
    turn, model = _selected()
    message = turn.message
    index: Any = request.form.get("index", 0)
    found = model.explain(message.text, index, **asdict(message.settings))
    sentence = next(s for s in found.score.sentences if found.index < s.stop)
    written = message.start is not None and found.token.start >= message.start
    runs = model.copied(found.score, message.start or 0) if written else []
    return render_template(
        "inspector.html",
        turn=turn,
        found=found,
        sentence=sentence,
        written=written,
        copied=next((run for run in runs if run.first <= found.index < run.stop), None),
        opening=next((o for o in message.openings if o.start <= found.token.start < o.end), None),
        table=model.bigrams(sentence.text, **message.smoothing),
    )


@chat_page.post("/compare")
def compare() -> str:
    turn, model = _selected()
    found = model.compare(request.form.get("sentence", ""))
    settings, info = turn.message.settings, model.info
    current = settings.method or info.default_method, settings.order or info.order
    return render_template("compare.html", turn=turn, found=found, current=current)


@chat_page.post("/share")
def share() -> str:
    """A link to one message. For a private model it first asks whether to share that."""
    turn = _posted_turn()
    listing = site().catalog.describe(turn.message.model, visitors.owner())
    if request.form.get("action") == "share-model":
        listing = uploads.change(listing.id, {"shared": True})
    address, link = listing.address if listing.kind == "own" else listing.id, None
    if address:
        code = links.pack(replace(turn.message, model=address))
        link = url_for(".shared", code=code, _external=True)
    examples = snippets.for_turn(turn, listing, request.url_root + "api/", visitors.token())
    return render_template("share.html", turn=turn, listing=listing, link=link, snippets=examples)
