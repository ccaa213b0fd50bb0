"""A turn of the conversation, and what each button makes of it.

The browser keeps every turn, and sends one back whole to act on it. A message is stored without
its numbers, which come from scoring it alone.
"""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from ngram import Model, NgramError
from ngram.results import Generation, Opening, Score
from ngram.settings import LONGEST_TEXT, Sampling, Smoothing, Text, check

MOST_VERSIONS = 30


class Message(Struct, frozen=True, omit_defaults=True):
    text: Text
    model: Annotated[str, Meta(max_length=300)]
    fingerprint: Annotated[str, Meta(max_length=32)]
    settings: Sampling = Sampling()
    # Where the model's own words start; None if it only scored the text.
    start: Annotated[int, Meta(ge=0, le=LONGEST_TEXT)] | None = None
    openings: Annotated[list[Opening], Meta(max_length=1000)] = []

    @property
    def smoothing(self) -> dict[str, object]:
        return {name: getattr(self.settings, name) for name in Smoothing.__struct_fields__}

    def score(self, model: Model) -> Score:
        return model.score(self.text, **self.smoothing)


class Turn(Struct, frozen=True):
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,32}\Z")]
    prompt: Text
    versions: Annotated[list[Message], Meta(min_length=1, max_length=MOST_VERSIONS)]
    shown: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.shown < len(self.versions):
            raise ValueError("no such version")

    @classmethod
    def read(cls, data: str) -> "Turn":
        try:
            return msgspec.json.decode(data, type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise NgramError("This message cannot be read. Start a new chat.") from error

    @property
    def message(self) -> Message:
        return self.versions[self.shown]

    def showing(self, version: int) -> "Turn":
        return replace(self, shown=min(max(version, 0), len(self.versions) - 1))

    def adding(self, message: Message) -> "Turn":
        """With a new version, shown. The oldest go when there is too much to send back."""
        versions = [*self.versions, message][-MOST_VERSIONS:]
        while sum(len(version.text) for version in versions) > LONGEST_TEXT and versions[1:]:
            del versions[0]
        return replace(self, versions=versions, shown=len(versions) - 1)

    def rescoring(self, settings: Sampling) -> "Turn":
        """A reply keeps its own numbers as a version. Text that was only scored need not."""
        message = replace(self.message, settings=settings)
        if message.start is not None:
            return self.adding(message)
        versions = [message if i == self.shown else v for i, v in enumerate(self.versions)]
        return replace(self, versions=versions)


def _generate(model: Model, text: str, settings: Sampling, reply: bool) -> Generation:
    found = model.generate(text, reply=reply, **asdict(settings))
    if len(found.text) > LONGEST_TEXT:
        raise NgramError(f"A message holds at most {LONGEST_TEXT:,} characters. Shorten the text.")
    return found


def reply(model: Model, name: str, prompt: str, settings: Sampling) -> Message:
    """The prompt and its continuation; or, after a finished sentence, the answer alone."""
    found = _generate(model, prompt, settings, reply=True)
    cut = found.start if found.new_sentence and found.continuation else 0
    openings = [replace(o, start=o.start - cut, end=o.end - cut) for o in found.openings]
    settings = replace(settings, seed=found.seed)
    return Message(found.text[cut:], name, model.fingerprint, settings, found.start - cut, openings)


def extended(model: Model, message: Message, kept: str, piece: str = "") -> Message:
    """Go on from the start of a message, and from another word after it if one is given."""
    start = len(kept) if message.start is None else min(message.start, len(kept))
    openings = [opening for opening in message.openings if opening.end <= len(kept)]
    settings = replace(message.settings, seed=None)  # no one seed gives the whole of this text
    message = Message(kept, message.model, model.fingerprint, settings, start, openings)
    if piece == "\n" and kept.strip():  # the end of the sentence was chosen
        return message
    found = _generate(model, kept + piece, settings, reply=False)
    return replace(message, text=found.text, openings=openings + found.openings)


def branched(model: Model, message: Message, index: int, choice: str) -> Message:
    """Go on from one of the alternatives that the inspector lists for a token."""
    found = model.explain(message.text, index, **message.smoothing)
    pieces = {alternative.word: alternative.piece for alternative in found.alternatives}
    if choice not in pieces:
        raise NgramError("That word is no longer among the alternatives. Select the word again.")
    return extended(model, message, found.before, pieces[choice])


def with_method(settings: Sampling, method: str, order: str) -> Sampling:
    changes = {"method": method, "order": order, "weights": None, "seed": None}
    return check(Sampling, {**asdict(settings), **changes})
