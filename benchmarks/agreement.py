"""That our Kneser-Ney and our ARPA files are KenLM's."""

import csv

import kenlm
import numpy as np

import ngram
from benchmarks.data import Data
from benchmarks.measure import row, table
from ngram.lm.methods import LISTED, predictor
from ngram.lm.predictor import Context


def run(data: Data) -> None:
    table("Agreement with KenLM", "check", "result")
    model, test = ngram.load(data.model("ptb")), data.file("ptb", "test")
    for order in (5, 3):
        found = model.evaluate(test, method="kneser-ney", order=order)
        row(f"Penn Treebank perplexity at order {order}", f"{found.perplexity:.2f}")

    model.save(data.scratch / "export.arpa")
    peer, gaps = kenlm.Model(str(data.scratch / "export.arpa")), []
    for line in test.read_text("utf-8").splitlines():
        own = np.log10(
            [token.probability for token in model.score(line, method="kneser-ney").tokens]
        )
        gaps.append(np.abs(own - [log for log, _, _ in peer.full_scores(line)]).max())
    row("largest gap in log10 when KenLM loads our export", f"{max(gaps):.1e}")

    samples = {path.name: ngram.load(path) for path in (data.folder / "arpa").glob("*.arpa")}
    writing = sum(bool(sample.generate(seed=0).text) for sample in samples.values())
    row("other tools' ARPA files that load and generate", f"{writing} of {len(samples)}")
    with (data.folder / "arpa" / "kenlm-expected.tsv").open(encoding="utf-8") as file:
        gaps = [
            abs(
                _log10(samples[case["file"]], case["context"], case["word"]) - float(case["log10p"])
            )
            for case in csv.DictReader(file, delimiter="\t")
        ]
    row(f"largest gap from the {len(gaps)} scores that KenLM's tests assert", f"{max(gaps):.1e}")


def _log10(model: ngram.Model, context: str, word: str) -> float:
    """The public API always starts at <s>, and some of these contexts do not."""
    ids, chain = model.tables.vocabulary.ids, predictor(model.tables, LISTED, model.info.order)
    history = [ids[token] for token in context.split()]
    return float(np.log10(chain.forecast(Context(history, history)).of(np.array([ids[word]]))[0]))
