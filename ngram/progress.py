"""How long jobs say where they are."""

from collections.abc import Callable

# Called with the name of the current stage and the share of the whole job that is done.
Progress = Callable[[str, float], None]


def silent(stage: str, done: float) -> None:
    """Ignore progress."""


def part(progress: Progress, start: float, end: float, name: str | None = None) -> Progress:
    """Let a step report 0 to 1 while it covers `start` to `end` of the whole job."""
    return lambda stage, done: progress(name or stage, start + (end - start) * done)
