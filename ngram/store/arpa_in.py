"""An ARPA file in, tables out."""

import os
from itertools import count
from pathlib import Path

import numpy as np

from ngram.arrays import Array, find, in_parallel, narrow, run_starts
from ngram.errors import NgramError
from ngram.lm.chain import Chain
from ngram.lm.methods import LISTED
from ngram.lm.smoothing import Level
from ngram.lm.tables import Tables
from ngram.lm.trie import Trie
from ngram.lm.vocabulary import Vocabulary
from ngram.markers import MARKERS
from ngram.progress import Progress, silent
from ngram.store.arpa_lines import Entries
from ngram.store.arpa_parse import Parser
from ngram.text.corpus import vocabulary_order
from ngram.text.decoding import NotTextError, decode
from ngram.text.files import decompressor

UNLISTED_WORD = 1e-100  # what KenLM gives <unk> in a file that lacks it
_SAMPLE_BYTES = 1 << 26  # the 1-grams come first, and they have every word
_SMALLEST_LOG = -37  # of a 32-bit float


def read(path: Path, progress: Progress = silent) -> Tables:
    with path.open("rb") as raw:
        size = os.fstat(raw.fileno()).st_size
        opener = decompressor(raw.peek(16))
        stream = opener(raw) if opener else raw
        sample = stream.read(_SAMPLE_BYTES)
        stream.seek(0)
        try:
            with decode(path, sample, stream) as text:
                parser = Parser(
                    str(path), text, lambda: progress("Reading ARPA", 0.8 * raw.tell() / size)
                )
                sections = parser.parse()
        except NotTextError as error:
            raise NgramError(
                f"{path} is neither a model file nor an ARPA file. If it is a KenLM binary, "
                "use the ARPA file that it was built from."
            ) from error
    shouted = {m.upper(): m for m in MARKERS if m not in parser.words}
    words = [shouted.get(word, word) for word in parser.words]
    keys, first_word = vocabulary_order(words)
    ids = dict(zip(keys, count()))
    new_id = np.array([ids[word] for word in words], np.int64)
    chain = _chain(sections, new_id, len(keys), progress)
    return Tables(Vocabulary.of(keys, keys, first_word), parser.reading, LISTED, listed=chain)


def _chain(sections: list[Entries], new_id: Array, size: int, progress: Progress) -> Chain:
    """Number the n-grams, order by order. A history that the file leaves out gets a blank node."""
    keys, rows, levels = [np.zeros(1, np.int64)], [np.array([1, 0], np.uint8)], {}
    # For the entries of each order: the node of their first n tokens.
    nodes = [new_id[entries.tokens[0]] for entries in sections]
    passed = np.zeros(2)
    for n, entries in enumerate(sections, 1):
        progress("Sorting", 0.8 + 0.2 * n / len(sections))
        if n == 1:
            keys.append(np.arange(size))
        else:
            for m in range(n - 1, len(sections)):
                nodes[m] = nodes[m] * size + new_id[sections[m].tokens[n - 1]]
            table, nodes[n - 1 :] = _number(nodes[n - 1 :])
            keys.append(table)
        length, own = len(keys[n]) + 1, nodes[n - 1] + 1
        rows.append(narrow(np.roll(np.arange(length), -1)))
        unlisted = np.full(length, UNLISTED_WORD) if n == 1 else np.zeros(length, np.float32)
        kept = _powers(entries.log_probability, own, unlisted)
        levels[n] = Level(kept, kept, np.ones(len(passed), np.uint8), passed, replaces=True)
        passed = _powers(entries.log_backoff, own, np.ones(length, np.float32))
    return Chain(Trie(keys, size), rows, levels)


def _powers(logs: Array, places: Array, into: Array) -> Array:
    """10 to the power of each log, in 32 bits unless some are too small for that."""
    if logs.min(initial=0) < _SMALLEST_LOG:
        into = into.astype(np.float64)
    into[places] = np.exp(np.maximum(logs, -300, dtype=np.float64) * np.log(10))
    return into


def _number(wanted: list[Array]) -> tuple[Array, list[Array]]:
    """The sorted keys of the first array, and of any others; and where each key stands."""
    ordered = np.sort(wanted[0])
    table = ordered[run_starts(ordered)]
    found = list(in_parallel(lambda keys: find(table, keys), wanted))
    missing = np.concatenate([keys[at < 0] for keys, at in zip(wanted, found, strict=True)])
    if len(missing):
        table = np.union1d(table, missing)
        found = [find(table, keys) for keys in wanted]
    return table, found
