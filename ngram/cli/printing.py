"""Results and progress on a terminal. Pipes get plain text and no progress."""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
import msgspec

from ngram import results
from ngram.progress import Progress, silent
from ngram.shown import percent, perplexity, shade

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# From likely to surprising: blue to orange, which colour-blind readers can tell apart.
_COLOURS = (33, 74, None, 214, 208)


def safe(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def say(text: str) -> None:
    print(safe(text))


def as_json(result: object) -> None:
    say(msgspec.json.encode(result).decode())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """The bar appears with the first report, so quick jobs never load it."""
    if not sys.stderr.isatty():
        yield silent
        return
    bars: list[Any] = []

    def report(stage: str, done: float) -> None:
        if not bars:
            from tqdm import tqdm

            layout = "{desc:22} {percentage:3.0f}% |{bar}| {elapsed}"
            bars.append(tqdm(total=1000, bar_format=layout, leave=False, miniters=0))
        bars[0].set_description_str(stage, refresh=stage != bars[0].desc)
        bars[0].update(int(done * 1000) - bars[0].n)

    try:
        yield report
    finally:
        for bar in bars:
            bar.close()


def _coloured(text: str, probability: float) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return safe(text)
    return click.style(safe(text), fg=_COLOURS[shade(probability)])


def suggestions(found: results.Suggestions) -> None:
    for each in found.suggestions:
        print(f"{_coloured(each.word, each.probability)}\t{each.probability:.4g}")
    if found.inline:
        say(f"inline:\t{found.inline}")


def generation(found: results.Generation) -> None:
    pieces, end = list[str](), 0
    for sentence in found.sentences:
        for token in found.tokens[sentence.first : sentence.stop - 1]:
            pieces += safe(found.text[end : token.start]), _coloured(token.text, token.probability)
            end = token.start + len(token.text)
    click.echo("".join(pieces))
    if sys.stdout.isatty():
        click.secho(f"perplexity {perplexity(found.perplexity)} · seed {found.seed}", dim=True)


def score(found: results.Score) -> None:
    width = min(30, max(len(token.text) for token in found.tokens))
    print(f"{'token':{width}}  probability  order")
    for sentence in found.sentences:
        for token in found.tokens[sentence.first : sentence.stop]:
            word = _coloured(token.text.ljust(width), token.probability)
            click.echo(
                f"{word}  {token.probability:11.4g}  {token.order:5}" + "  unknown" * token.unknown
            )
        if len(found.sentences) > 1:
            print(f"sentence perplexity {perplexity(sentence.perplexity)}\n")
    print(
        f"perplexity {_exact(found.perplexity)} · log10 {found.log10:.4f} · "
        f"{found.unknown} unknown ({percent(found.unknown_share)})"
    )
    if found.note:
        say(found.note)


def line_score(found: results.LineScore) -> None:
    say(f"{found.log10:.4f}\t{_exact(found.perplexity)}\t{found.unknown}\t{found.text}")


def _exact(value: float | None) -> str:
    return "-" if value is None else "inf" if value == math.inf else f"{value:.2f}"


def evaluation(found: results.Evaluation) -> None:
    print(f"method            {found.method}, order {found.order}")
    print(f"perplexity        {_exact(found.perplexity)}")
    print(f"  known words     {_exact(found.perplexity_known)}")
    print(f"tokens            {found.tokens:,}")
    print(f"unknown           {found.unknown:,} ({found.unknown / found.tokens:.1%})")
    if found.keystrokes_saved is not None:
        print(f"top-1, top-3      {found.top1:.1%}, {found.top3:.1%}")
        print(f"keystrokes saved  {found.keystrokes_saved:.1%}")
    if found.note:
        say(found.note)


def summary(path: object, info: results.Info) -> None:
    say(
        f"{path}: {info.words:,} words in {info.sentences:,} sentences, a vocabulary of "
        f"{info.vocabulary:,}, {sum(info.ngrams):,} n-grams up to order {info.order}"
    )
