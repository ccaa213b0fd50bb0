"""What to tell someone whose text was just trained on."""

from itertools import pairwise

from ngram.lm import methods
from ngram.lm.heldout import sentence_bounds
from ngram.lm.training import Trial
from ngram.results import Report
from ngram.tasks import keystrokes
from ngram.tasks.engine import Engine
from ngram.tasks.evaluate import evaluate
from ngram.text.corpus import Corpus
from ngram.text.writing import write

_SAMPLES, _SAMPLE_TOKENS = 3, 40
_TYPED_TOKENS = 800
_EVALUATED_TOKENS = 15_000


def sample_sentences(corpus: Corpus) -> list[list[str]]:
    bounds = sentence_bounds(corpus.tokens)
    chosen = sorted({(len(bounds) - 1) * (i + 1) // (_SAMPLES + 1) for i in range(_SAMPLES)})
    spans = (corpus.tokens[bounds[i] + 1 : bounds[i + 1] - 1][:_SAMPLE_TOKENS] for i in chosen)
    return [[corpus.spellings[token] for token in span.tolist()] for span in spans]


def report(samples: list[list[str]], skipped: list[str], trial: Trial | None) -> Report:
    if trial is None:
        return Report(samples, skipped, [], None)
    tables, held_out = trial
    method, bounds = tables.default_method, sentence_bounds(held_out.tokens)
    engines = [
        Engine(tables, method, methods.predictor(tables, method, order))
        for order in range(1, tables.trie.order + 1)
    ]
    kept = min(int(bounds.searchsorted(_EVALUATED_TOKENS)), len(bounds) - 1)
    start = Corpus(held_out.tokens[: bounds[kept]], held_out.spellings, held_out.breaks[:kept])
    by_order = [evaluate(engine, start).perplexity_known or 0.0 for engine in engines]
    words = [held_out.spellings[token] for token in held_out.tokens[:_TYPED_TOKENS].tolist()]
    lines = [
        "".join(write(words[first + 1 : stop - 1], tables.reading))
        for first, stop in pairwise(bounds[:_TYPED_TOKENS].tolist())
    ]
    typeable = any(map(keystrokes.WORD.search, lines))
    saved = keystrokes.simulate(engines[-1], lines).keystrokes_saved if typeable else None
    return Report(samples, skipped, by_order, saved)
