"""The two ways to get a model."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ngram.errors import NgramError
from ngram.model import Model
from ngram.progress import Progress, part, silent
from ngram.settings import Training, check
from ngram.store import modelfile
from ngram.text.corpus import Corpus, encode
from ngram.text.files import LARGEST_TEXT, Reader, Source, reading_errors
from ngram.text.reading import Reading


def load(
    name: str | os.PathLike[str] = "chat",
    *,
    blocked: Iterable[str] = (),
    progress: Progress = silent,
) -> Model:
    """A built-in model by name, or a model file or an ARPA file by its path."""
    path = Path(name)
    if isinstance(name, str) and name.isalpha():
        from ngram.store.builtin import BUILTINS

        if name in BUILTINS:
            path = BUILTINS[name].ensure(progress)
        elif not os.path.exists(path):
            raise NgramError(
                f"There is no model {name!r}. Give a path, or one of: {', '.join(BUILTINS)}."
            )
    with reading_errors(path):
        if modelfile.is_model(path):
            return Model(*modelfile.read(path), blocked)
        from ngram.store import arpa_in

        status = path.stat()
        return Model(arpa_in.read(path, progress), f"{status.st_size:x}", blocked)


def train(
    sources: Source | Sequence[Source],
    *,
    valid: Source | Sequence[Source] | None = None,
    report: bool = False,
    largest: int = LARGEST_TEXT,
    progress: Progress = silent,
    **settings: Any,
) -> Model:
    """A model of some files, folders or streams. `ngram.settings.Training` lists the settings.

    Weights are fitted on `valid`, or else on a slice of the text. With `report`, that slice is
    also used to measure the model, in `model.report`. `largest` limits the unpacked bytes.
    """
    from ngram.lm import training
    from ngram.tasks import report as reports

    options = check(Training, settings)
    reading = Reading.choose(options.lines, options.tokenized)
    reader = Reader(reading, options.column, largest, part(progress, 0, 0.25))
    corpus = _read(reader, sources)
    held_out = None if valid is None else _read(Reader(reading, options.column, largest), valid)
    samples = reports.sample_sentences(corpus)
    method, building = options.method or "mixture", part(progress, 0.25, 0.9 if report else 1)
    tables, trial = training.train(corpus, reading, options.order, method, held_out, building)
    if report:
        progress("Measuring", 0.9)
    return Model(tables, report=reports.report(samples, reader.skipped, trial if report else None))


def _read(reader: Reader, sources: Source | Sequence[Source]) -> Corpus:
    corpus = encode(reader.blocks(sources), reader.reading)
    if not len(corpus.tokens):
        nothing = "There is no text to train on: it is empty, or only white space."
        raise NgramError(reader.skipped[0] if reader.skipped else nothing)
    return corpus
