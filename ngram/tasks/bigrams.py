"""The bigram table of the textbook: counts, and the probabilities that a method makes of them."""

from ngram.lm.predictor import Context
from ngram.markers import BOS, EOS, UNK
from ngram.results import BigramTable
from ngram.tasks.engine import Engine

WHOLE_TABLE = 24  # a vocabulary up to this size is shown whole
_MOST_WORDS = 10


def bigram_table(engine: Engine, text: str) -> BigramTable:
    """For the whole of a tiny vocabulary, else for the first different words of a text."""
    tables, vocabulary = engine.tables, engine.tables.vocabulary
    whole = vocabulary.size <= WHOLE_TABLE
    if whole:
        ids = list(range(EOS + 1, vocabulary.size))
    else:
        keys = (tables.reading.fold(t) for found in tables.reading.sentences(text) for t in found)
        ids = list(dict.fromkeys(filter(None, (vocabulary.ids[key] for key in keys))))[:_MOST_WORDS]
    histories, words = [BOS, *ids], [*ids, EOS, *[UNK] * whole]
    forecasts = (engine.predictor.forecast(Context([history], [history])) for history in histories)
    probabilities = [forecast.of(slice(0, vocabulary.size))[words] for forecast in forecasts]
    totals = cells = None
    if (counts := tables.counts) and counts.trie.order > 1:
        totals = [int(counts.continued(1, history)) for history in histories]
        cells = [[int(counts.seen(2, counts.trie.node([h, w]))) for w in words] for h in histories]
    return BigramTable(
        [vocabulary.spellings[token] for token in histories],
        [vocabulary.spellings[token] for token in words],
        totals,
        cells,
        [row.tolist() for row in probabilities],
        whole,
        engine.method,
    )
