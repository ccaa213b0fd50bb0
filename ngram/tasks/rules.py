"""Keeps written text free of blocked words, loops, unmatched marks, long copies and rambling."""

from collections import defaultdict

import numpy as np

from ngram.arrays import Array, meet
from ngram.markers import BOS, EOS
from ngram.tasks.transcript import Transcript
from ngram.text.writing import PAIRS, is_stop

_NOTHING_ELSE_TO_SAY = 0.9  # a repeat of an earlier sentence this likely is allowed
_RAMBLING, _URGE_TO_END = 14, 1.4  # each token beyond this many makes an ending likelier


class Rules:
    def __init__(self, transcript: Transcript, max_copy: int) -> None:
        self.transcript, self.max_copy = transcript, max_copy
        marks = transcript.engine.marks
        self.closer_of = {marks[opener]: PAIRS[opener] for opener in PAIRS if opener in marks}
        self.closers = {marks[closer]: closer for closer in PAIRS.values() if closer in marks}
        self.endings = np.array([EOS, *(marks[mark] for mark in marks if is_stop(mark))])
        self.novel_marks = [
            token for key, token in transcript.novel.items() if key in (*PAIRS, *PAIRS.values())
        ]
        self.open: list[str] = []  # the closing marks that are owed, innermost last
        # For each pair of tokens: what followed it, and where that sentence starts.
        self.followers: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        self.written = 0  # tokens of this sentence that are not the prompt's
        sentence = transcript.sentence
        for end in range(2, len(sentence) + 1):
            self._note(sentence[max(0, end - 3) : end])

    def _note(self, ending: list[int]) -> None:
        spelling = self.transcript.spelling(ending[-1])
        if spelling in PAIRS:
            self.open = [*self.open, PAIRS[spelling]][-len(PAIRS) :]  # any more were not meant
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

    def allow(self, token: int) -> bool:
        value = np.ones(1)
        self.apply(np.array([token]), value)
        return bool(value[0])

    def apply(self, tokens: Array, values: Array) -> None:
        """Change the weights of some sorted tokens, to 0 for those that may not come next."""
        seen, start = self.transcript.seen, self.transcript.start
        banned = (
            self.transcript.never_written() + self.novel_marks + self._unmatched() + self._copying()
        )
        if len(seen) > 1 and (repeats := self.followers.get((seen[-2], seen[-1]))):
            share = values[meet(tokens, np.array(list(repeats)))[1]].sum()
            forced = share > _NOTHING_ELSE_TO_SAY * values.sum()
            banned += [token for token, where in repeats.items() if where == start or not forced]
        values[meet(tokens, np.array(banned))[1]] = 0
        if (excess := self.written - _RAMBLING) > 0:
            values[meet(tokens, self.endings)[1]] *= _URGE_TO_END ** min(excess, 40)

    def _unmatched(self) -> list[int]:
        last = self.transcript.seen[-1]
        just_opened = last == BOS or last in self.closer_of
        due = None if just_opened or not self.open else self.open[-1]
        banned = [token for token, closer in self.closers.items() if closer != due]
        banned += [token for token, closer in self.closer_of.items() if closer in self.open]
        return banned + [EOS] * just_opened

    def _copying(self) -> list[int]:
        concordance, run = self.transcript.engine.tables.concordance, self.max_copy
        if not concordance or not self.written >= run > 0:
            return []
        following = concordance.tokens[concordance.find(self.transcript.seen[-run:]) + run]
        tokens: list[int] = np.unique(following[following != EOS]).tolist()
        return tokens
