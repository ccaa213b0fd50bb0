"""From a distribution to one token: temperature, top-k, top-p, and what may not be written."""

from collections import defaultdict
from random import Random

from ngram.arrays import Array, largest
from ngram.markers import BOS, EOS, UNK
from ngram.settings import Sampling
from ngram.tasks.transcript import Transcript
from ngram.text.writing import PAIRS

_NOTHING_ELSE_TO_SAY = 0.9  # a repeat of an earlier sentence this likely is allowed
_WELL_ATTESTED = 3  # a history that is seen less often than this leaves too little choice
_RAMBLING, _URGE_TO_END = 14, 1.4  # each token beyond this many makes an ending likelier


def is_greedy(settings: Sampling) -> bool:
    return settings.greedy or settings.temperature < 0.01


def writable(transcript: Transcript) -> Array:
    """The weights that the next token is drawn from, before any setting reshapes them."""
    engine = transcript.engine
    forecast = engine.sampler.forecast(transcript.context())
    values = transcript.distribution(forecast)
    values[UNK] = 0
    if engine.blocked.words:
        values[engine.blocked.ids] = values[transcript.never_written()] = 0
    return values


def _candidates(transcript: Transcript, values: Array, settings: Sampling) -> Array:
    """The top k. Keeping to n-grams that the text has is what makes a sentence hang together."""
    if is_greedy(settings):
        return largest(values, 1)
    if not settings.top_k:
        return largest(values, len(values))
    tables, sentence = transcript.engine.tables, transcript.context().sentence
    trie, counts = tables.trie, tables.counts
    for n in range(min(settings.attested, transcript.engine.order, len(sentence) + 1), 1, -1):
        history = trie.node(sentence[1 - n :])
        if n > 2 and counts and counts.continued(n - 1, history) < _WELL_ATTESTED:
            continue
        _, followers = trie.followers(n, history, 0, trie.size)
        if len(best := largest(values[followers], settings.top_k)):
            chosen: Array = followers[best]
            return chosen
    return largest(values, settings.top_k)


def chances(
    transcript: Transcript, values: Array, settings: Sampling
) -> tuple[list[int], list[float]]:
    """The tokens that may be drawn, likeliest first, and running totals of their weights."""
    tokens = _candidates(transcript, values, settings)
    if len(tokens) < 2:
        return tokens.tolist(), [1.0] * len(tokens)
    weights = values[tokens]
    totals = ((weights / weights[0]) ** (1 / settings.temperature)).cumsum()
    kept = int(totals.searchsorted(settings.top_p * totals[-1])) + 1
    return tokens[:kept].tolist(), totals[:kept].tolist()


def draw(transcript: Transcript, values: Array, settings: Sampling, random: Random) -> int:
    """A token; or the end of the sentence, if nothing may be written."""
    tokens, totals = chances(transcript, values, settings)
    return random.choices(tokens, cum_weights=totals)[0] if tokens else EOS


class Rules:
    """Keeps written text free of loops, unmatched marks, long copies and rambling."""

    def __init__(self, transcript: Transcript, max_copy: int) -> None:
        self.transcript, self.max_copy = transcript, max_copy
        ids, size = transcript.vocabulary.ids, transcript.vocabulary.size
        self.closer_of = {ids[opener]: closer for opener, closer in PAIRS.items() if ids[opener]}
        self.closers = {ids[closer]: closer for closer in PAIRS.values() if ids[closer]}
        self.endings = [EOS, *filter(None, (ids[stop] for stop in ".!?。"))]
        self.novel_marks = [
            token
            for key, token in transcript.novel.items()
            if token >= size and (key in PAIRS or key in PAIRS.values())
        ]
        self.open: list[str] = []  # the closing marks that are owed, innermost last
        self.followers: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        self.written = 0  # tokens of this sentence that are not the prompt's
        sentence = transcript.sentence
        for end in range(2, len(sentence) + 1):
            self._note(sentence[max(0, end - 3) : end])

    def _note(self, ending: list[int]) -> None:
        spelling = self.transcript.spelling(ending[-1])
        if spelling in PAIRS:
            self.open.append(PAIRS[spelling])
        elif self.open[-1:] == [spelling]:
            self.open.pop()
        if len(ending) == 3 and BOS not in ending:
            self.followers[ending[0], ending[1]][ending[2]] = self.transcript.start

    def write(self, token: int) -> None:
        self.transcript.seen.append(token)
        self.written += 1
        self._note(self.transcript.seen[-3:])

    def end_sentence(self) -> None:
        self.transcript.end_sentence()
        self.open, self.written = [], 0

    def apply(self, values: Array) -> None:
        seen = self.transcript.seen
        last = seen[-1]
        just_opened = last == BOS or last in self.closer_of
        due = None if just_opened or not self.open else self.open[-1]
        banned = [token for token, closer in self.closers.items() if closer != due]
        banned += [token for token, closer in self.closer_of.items() if closer in self.open]
        banned += self.novel_marks + [EOS] * just_opened
        if len(seen) > 1 and (repeats := self.followers.get((seen[-2], last))):
            forced = values[list(repeats)].sum() > _NOTHING_ELSE_TO_SAY * values.sum()
            start = self.transcript.start
            banned += [token for token, where in repeats.items() if where == start or not forced]
        values[banned] = 0
        if self.written > _RAMBLING:
            values[self.endings] *= _URGE_TO_END ** min(self.written - _RAMBLING, 40)
        concordance = self.transcript.engine.tables.concordance
        if concordance and self.written >= self.max_copy > 0:
            following = concordance.tokens[concordance.find(seen[-self.max_copy :]) + self.max_copy]
            values[following[following != EOS]] = 0
