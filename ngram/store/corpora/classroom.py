"""A text small enough to count by hand."""

from collections.abc import Iterator

SENTENCES = (
    "we like green tea",
    "we like hot soup",
    "we drink hot tea",
    "you like tea",
    "you drink green tea",
    "we like soup",
)


def documents() -> Iterator[str]:
    yield "\n".join(SENTENCES)
