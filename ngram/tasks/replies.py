"""How a sentence opens: with words that followed the last one's ending in the training text."""

from collections import Counter
from random import Random
from typing import NamedTuple

import numpy as np

from ngram.lm.concordance import Concordance
from ngram.markers import EOS
from ngram.text.corpus import NEW_DOCUMENT, NEW_LINE, SAME_LINE

OPENING_TOKENS = 3
_LONGEST_ENDING = 12
_CONFORMITY = 0.7
_LOOKED_AT = 256  # matches; more would not change the draw much


class Lead(NamedTuple):
    tokens: list[int]
    ending: list[int]
    occurrences: int


def lead(
    concordance: Concordance, sentence: list[int], same_speaker: bool | None, random: Random | None
) -> Lead | None:
    """An opening to follow a sentence (with its markers): a drawn one, or else the commonest.

    `same_speaker` is None for text that is no dialogue.
    """
    wanted = {True: [SAME_LINE], False: [NEW_LINE], None: [SAME_LINE, NEW_LINE, NEW_DOCUMENT]}
    starts, ending = concordance.sentence_starts, sentence[-_LONGEST_ENDING:]
    while len(ending) > 1:
        length, ends = concordance.longest_match(ending, shortest=2)
        if length < 2:
            break
        ending, occurrences = ending[-length:], len(ends)
        if random and len(ends) > _LOOKED_AT:
            ends = ends[random.randrange(len(ends) // _LOOKED_AT) :]
        ends = ends[:: max(1, occurrences // _LOOKED_AT)]
        ends = ends[ends < len(concordance.tokens)]
        breaks = concordance.breaks[starts.searchsorted(ends.astype(starts.dtype))]
        places = ends[np.isin(breaks, wanted[same_speaker], kind="table")]
        if len(places):
            following = places[:, None] + np.arange(1, OPENING_TOKENS + 1)
            tokens = _choose(concordance.tokens.take(following, mode="clip").tolist(), random)
            return Lead(tokens[: [*tokens, EOS].index(EOS)], ending[:-1], occurrences)
        ending = ending[1:]
    return None


def _choose(openings: list[list[int]], random: Random | None) -> list[int]:
    """People often change the subject, each in their own words. Answers start alike."""
    if random is None:
        return list(Counter(map(tuple, openings)).most_common(1)[0][0])
    alike = Counter((first, second) for first, second, *_ in openings)
    weights = [alike[first, second] ** _CONFORMITY for first, second, *_ in openings]
    return random.choices(openings, weights)[0]
