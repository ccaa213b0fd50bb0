"""The model as its users see it. `ngram.settings` lists what each method's settings may be."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ngram import results
from ngram.errors import NgramError
from ngram.lm import methods
from ngram.lm.tables import Tables
from ngram.markers import BOS, EOS
from ngram.progress import Progress, silent
from ngram.settings import (
    CompareQuery,
    ExplainQuery,
    GenerateQuery,
    ScoreQuery,
    Smoothing,
    SuggestQuery,
    TableQuery,
    check,
)
from ngram.store import arpa_out, modelfile
from ngram.store.targets import check_target
from ngram.tasks import bigrams, evaluate, explain, generate, keystrokes, score, sources, suggest
from ngram.tasks.blocked import Blocked
from ngram.tasks.engine import Engine
from ngram.tasks.transcript import Transcript
from ngram.text.caret import open_sentences
from ngram.text.corpus import encode
from ngram.text.files import Reader, Source

_ENGINES_KEPT = 4


class Model:
    """Get one from `ngram.load` or `ngram.train`. It never changes, so threads may share it."""

    def __init__(
        self,
        tables: Tables,
        fingerprint: str = "",
        blocked: Iterable[str] = (),
        report: results.Report | None = None,
    ) -> None:
        if not isinstance(tables, Tables):
            raise TypeError("Get a model from ngram.load or ngram.train.")
        self.tables, self.fingerprint, self.report = tables, fingerprint, report
        blocked_ids = Blocked.of([blocked] if isinstance(blocked, str) else blocked, tables)

        # A closure, not a method: with no cycle, dropping the model unmaps its file at once.
        def engine(
            method: str, order: int, add_k: float, weights: tuple[float, ...] | None
        ) -> Engine:
            predictor = methods.predictor(tables, method, order, add_k, weights)
            return Engine(tables, method, predictor, blocked_ids)

        self._engines = lru_cache(_ENGINES_KEPT)(engine)

    def _engine(self, settings: Smoothing) -> Engine:
        method = settings.method or self.tables.default_method
        order = settings.order or self.tables.trie.order
        return self._engines(method, order, settings.add_k, settings.weights)

    def blocking(self, words: Iterable[str]) -> "Model":
        """The same model, except that it never suggests or writes these words or phrases."""
        return Model(self.tables, self.fingerprint, words, self.report)

    @cached_property
    def info(self) -> results.Info:
        tables, words, sentences = self.tables, None, None
        if tables.counts:
            seen = tables.counts.seen(1, slice(0, -1))
            words, sentences = int(seen[tables.vocabulary.first_word :].sum()), int(seen[EOS])
        return results.Info(
            tables.trie.order,
            methods.available(tables),
            tables.default_method,
            tables.reading.value,
            tables.vocabulary.size - 1,
            [len(keys) for keys in tables.trie.keys[1:]],
            words,
            sentences,
        )

    def suggest(self, /, text: str = "", k: int = 3, **settings: Any) -> results.Suggestions:
        """The k likeliest next words, or completions if the text ends in a word."""
        query = check(SuggestQuery, {"text": text, "k": k, **settings})
        transcript = Transcript(self._engine(query), query.history)
        return suggest.suggest(transcript, query.text, query.k, query.inline)

    def generate(self, /, text: str = "", **settings: Any) -> results.Generation:
        """Continue a text, or follow it with a new sentence if it is finished."""
        query = check(GenerateQuery, {"text": text, **settings})
        return generate.generate(Transcript(self._engine(query), query.history), query)

    def score(self, /, text: str = "", **settings: Any) -> results.Score:
        """Each token's probability, and the perplexity of each sentence and of the whole."""
        query = check(ScoreQuery, {"text": text, **settings})
        return score.score(Transcript(self._engine(query), query.history), query.text)

    def explain(self, /, text: str = "", index: int = 0, **settings: Any) -> results.Explanation:
        """Why `score(text).tokens[index]` has its probability."""
        query = check(ExplainQuery, {"text": text, "index": index, **settings})
        return explain.explain(Transcript(self._engine(query), query.history), query)

    def copied(self, scored: results.Score, start: int = 0) -> list[results.Copied]:
        """The long runs of a scored text, from `start` on, that are in the training text."""
        engine = self._engine(check(Smoothing, {"method": scored.method, "order": scored.order}))
        return sources.copied(engine, scored, start)

    def compare(self, /, text: str = "", **settings: Any) -> results.Comparison:
        """The perplexity of a text under every method and order."""
        query, tables = check(CompareQuery, {"text": text, **settings}), self.tables
        orders = list(range(1, tables.trie.order + 1))

        def perplexity(method: str, order: int) -> float | None:
            engine = Engine(tables, method, methods.predictor(tables, method, order))
            return score.score(Transcript(engine), query.text).perplexity

        rows = {method: [perplexity(method, n) for n in orders] for method in self.info.methods}
        return results.Comparison(orders, rows)

    def bigrams(self, /, text: str = "", **settings: Any) -> results.BigramTable:
        """Bigram counts and probabilities: all for a tiny model, else those of the text's words."""
        query = check(TableQuery, {"text": text, **settings})
        order = min(2, self.tables.trie.order)
        weights = query.weights if len(query.weights or ()) == order else None
        return bigrams.bigram_table(
            self._engine(replace(query, order=order, weights=weights)), query.text
        )

    def distribution(self, /, text: str = "", **settings: Any) -> dict[str, float]:
        """The probability of every token that could follow the text's last whole token."""
        query = check(ScoreQuery, {"text": text, **settings})
        transcript = Transcript(self._engine(query), query.history)
        transcript.add(open_sentences(query.text, self.tables.reading))
        words = transcript.vocabulary.spellings
        if transcript.engine.predictor.remembers:
            words = words + transcript.novel_spellings
        found = dict(
            zip(words, transcript.distribution(transcript.forecast()).tolist(), strict=False)
        )
        del found[words[BOS]]
        return found

    def evaluate(
        self,
        source: Source | Sequence[Source],
        *,
        typing: bool = False,
        column: str | None = None,
        progress: Progress = silent,
        **settings: Any,
    ) -> results.Evaluation:
        """The perplexity of some files; with `typing`, also the keystrokes saved."""
        engine, reading = self._engine(check(Smoothing, settings)), self.tables.reading
        blocks: Iterable[str] = Reader(reading, column, progress=progress).blocks(source)
        blocks = list(blocks) if typing else blocks
        found = evaluate.evaluate(engine, encode(blocks, reading))
        if not typing:
            return found
        lines = [line for block in blocks for line in block.removesuffix("\n").split("\n")]
        return replace(found, **keystrokes.simulate(engine, lines, progress)._asdict())

    def score_lines(self, lines: Iterable[str], **settings: Any) -> Iterator[results.LineScore]:
        """One result for each line, each scored alone: for filtering a corpus."""
        lines = lines.splitlines() if isinstance(lines, str) else lines
        return evaluate.score_lines(self._engine(check(Smoothing, settings)), lines)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        prune: Sequence[int] = (),
        progress: Progress = silent,
    ) -> None:
        """Write a model file, or an ARPA file if the name ends in .arpa or .arpa.gz."""
        target = Path(path)
        if check_target(target):
            arpa_out.write(self.tables, target, prune, progress)
        elif prune:
            raise NgramError("Only an ARPA file can be pruned. End the name in .arpa or .arpa.gz.")
        else:
            progress("Saving", 0)
            modelfile.write(self.tables, target)
