"""Every setting's name, range, default and help.

Validation, the page's controls, the command line's options and the OpenAPI document are all made
from these definitions.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ngram.errors import NgramError

LONGEST_TEXT = 100_000  # characters, for a query's text and for its history in all
LONGEST_COMPARED = 5_000
MOST_MESSAGES = 1_000

METHODS = {
    "mle": ("Maximum likelihood", "Relative frequency. What was never seen has probability 0."),
    "laplace": ("Laplace (add-k)", "Adds k to every count, so nothing has probability 0."),
    "backoff": ("Greedy backoff", "The classic rule: add-one on the longest history seen."),
    "interpolation": ("Interpolation", "A weighted average of every order's relative frequency."),
    "stupid-backoff": ("Stupid backoff", "Shortens the history at a cost of 0.4. Gives scores."),
    "witten-bell": ("Witten-Bell", "A history with many different followers trusts itself less."),
    "kneser-ney": ("Kneser-Ney", "Discounts counts, and favours words seen in many contexts."),
    "mixture": ("Mixture", "Kneser-Ney, word classes and a memory of what you typed."),
    "arpa": ("ARPA back-off", "The probabilities that the imported file lists."),
}
TrainedMethod = Literal[
    "mle",
    "laplace",
    "backoff",
    "interpolation",
    "stupid-backoff",
    "witten-bell",
    "kneser-ney",
    "mixture",
]
Method = Literal[TrainedMethod, "arpa"]
Text = Annotated[str, Meta(max_length=LONGEST_TEXT, description="The text.")]
Seed = Annotated[int, Meta(ge=0, lt=2**53)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Smoothing(Settings, frozen=True, kw_only=True):
    """How probabilities are estimated."""

    method: Annotated[
        Method | None, Meta(description="The default is the best that the model has.")
    ] = None
    order: Annotated[
        Annotated[int, Meta(ge=1, le=20)] | None,
        Meta(description="n: the word and the n - 1 before it. The default is the model's own."),
    ] = None
    add_k: Annotated[
        float, Meta(ge=1e-9, le=1000, description="What laplace and backoff add to each count.")
    ] = 1.0
    weights: Annotated[
        Annotated[tuple[Annotated[float, Meta(ge=0, le=1e6)], ...], Meta(max_length=6)] | None,
        Meta(description="For interpolation: one per order, the unigram's first. Default: fitted."),
    ] = None


class Sampling(Smoothing, frozen=True, kw_only=True):
    """How words are drawn."""

    greedy: Annotated[bool, Meta(description="Take the likeliest words instead of sampling.")] = (
        False
    )
    temperature: Annotated[
        float, Meta(ge=0, le=2, description="Lower is safer; higher is wilder.")
    ] = 0.7
    top_k: Annotated[
        int, Meta(ge=0, le=1000, description="Draw from this many likeliest words; 0 for all.")
    ] = 40
    top_p: Annotated[
        float,
        Meta(ge=0.01, le=1, description="Draw from the likeliest words that hold this share."),
    ] = 0.9
    attested: Annotated[
        int,
        Meta(ge=1, le=6, description="Top-k keeps to seen n-grams of up to this order."),
    ] = 5
    length: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | None,
        Meta(description="The most words to write. Alone, it asks for that many."),
    ] = None
    sentences: Annotated[
        Annotated[int, Meta(ge=1, le=50)] | None,
        Meta(description="How many sentences to write. The default is enough for six words."),
    ] = None
    max_copy: Annotated[
        int,
        Meta(
            ge=0, le=100, description="The most tokens in a row to copy from the text; 0 for any."
        ),
    ] = 12
    seed: Annotated[Seed | None, Meta(description="The same seed gives the same words.")] = None


History = Annotated[
    list[str],
    Meta(
        max_length=MOST_MESSAGES, description="The conversation's earlier messages, oldest first."
    ),
]


class ScoreQuery(Smoothing, frozen=True, kw_only=True):
    text: Text
    history: History = []


class SuggestQuery(Smoothing, frozen=True, kw_only=True):
    text: Text = ""
    history: History = []
    k: Annotated[int, Meta(ge=1, le=100, description="How many words to suggest.")] = 3
    inline: Annotated[
        bool, Meta(description="Also give the text that the model is confident comes next.")
    ] = False


class GenerateQuery(Sampling, frozen=True, kw_only=True):
    text: Text = ""
    history: History = []
    reply: Annotated[
        bool, Meta(description="Answer a finished sentence, rather than add to it as its author.")
    ] = True


class ExplainQuery(Sampling, frozen=True, kw_only=True):
    text: Text
    history: History = []
    index: Annotated[
        int, Meta(ge=0, le=2 * LONGEST_TEXT, description="Which of score's tokens to explain.")
    ] = 0


class CompareQuery(Settings, frozen=True, kw_only=True):
    text: Annotated[str, Meta(max_length=LONGEST_COMPARED, description="The text.")]


class TableQuery(Smoothing, frozen=True, kw_only=True):
    text: Text = ""


class Training(Settings, frozen=True, kw_only=True):
    order: Annotated[int, Meta(ge=1, le=6, description="The longest n-gram to count.")] = 5
    method: Annotated[
        TrainedMethod | None,
        Meta(description="Build only what this method needs, and make it the default."),
    ] = None
    lines: Annotated[bool, Meta(description="Each line is one sentence.")] = False
    tokenized: Annotated[
        bool, Meta(description="Each line is one sentence, of tokens parted by white space.")
    ] = False
    column: Annotated[
        Annotated[str, Meta(max_length=200)] | None,
        Meta(description="The text column of CSV, TSV or JSON Lines files."),
    ] = None


S = TypeVar("S", bound=Struct)


class Setting(NamedTuple):
    name: str
    schema: dict[str, Any]  # JSON Schema, without the option of null
    default: Any
    help: str

    @property
    def expected(self) -> str:
        return _expected(self.schema)


def _expected(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return "one of " + ", ".join(schema["enum"])
    most = schema.get("maximum", schema.get("exclusiveMaximum", 1) - 1)
    limits = f" from {schema['minimum']:,} to {most:,}" if "minimum" in schema else ""
    match schema.get("type"):
        case "integer":
            return "a whole number" + limits
        case "number":
            return "a number" + limits
        case "boolean":
            return "true or false"
        case "array":
            size = f" of at most {schema['maxItems']:,} items" if "maxItems" in schema else ""
            return f"a list{size}, each {_expected(schema['items'])}"
        case "string" if "maxLength" in schema:
            return f"text of at most {schema['maxLength']:,} characters"
        case "string":
            return "text"
    return "an object"


@cache
def table(kind: type[Struct]) -> dict[str, Setting]:
    properties = msgspec.json.schema(kind)["$defs"][kind.__name__]["properties"]
    settings = {}
    for name, schema in properties.items():
        value = next(s for s in schema.get("anyOf", [schema]) if s.get("type") != "null")
        settings[name] = Setting(name, value, schema.get("default"), schema.get("description", ""))
    return settings


def check(kind: type[S], values: Mapping[str, Any]) -> S:
    """Valid settings from Python values, JSON values or a form's strings."""
    values = {name: v.item() if isinstance(v, np.generic) else v for name, v in values.items()}
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        problem, known = str(error), table(kind)
        if (at := re.search(r"- at `\$\.(\w+)", problem)) and at[1] in known:
            raise NgramError(f"{at[1]} must be {known[at[1]].expected}.") from None
        if missing := re.search(r"missing required field `(\w+)`", problem):
            raise NgramError(f"{missing[1]} is missing.") from None
        unknown = next((name for name in values if name not in known), "")
        raise NgramError(
            f"There is no setting {str(unknown)[:40]!r}. Choose from: {', '.join(known)}."
        ) from None
