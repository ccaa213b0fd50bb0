"""The grey text ahead of the caret: words that together are more likely than not."""

import numpy as np

from ngram.tasks.transcript import Transcript
from ngram.text import writing

CONFIDENCE = 0.5
_MOST_WORDS = 4
# The mixture seldom makes a word confident that its n-grams give less than this.
_WORTH_A_FORECAST = 0.25


def ahead(transcript: Transcript, token: int, piece: str, confidence: float) -> str:
    """The rest of a suggested word, and the words after it for as long as they are confident."""
    pieces: list[str] = []
    reading = transcript.engine.tables.reading
    while confidence >= CONFIDENCE:
        pieces.append(piece)
        transcript.seen.append(token)
        guesses = _guesses(transcript, confidence) if len(pieces) < _MOST_WORDS else []
        if not guesses:
            break
        values = transcript.forecast().of(np.array(guesses))
        previous, token = transcript.spelling(token), guesses[values.argmax()]
        confidence *= values.max()
        piece = writing.write([transcript.spelling(token)], reading, previous)[0]
    return "".join(pieces)


def _guesses(transcript: Transcript, confidence: float) -> list[int]:
    """The words that could come next with confidence. Most often there are none."""
    vocabulary, blocked = transcript.vocabulary, transcript.blocked()
    guesses = {*_from_the_text(transcript, confidence), *_from_the_conversation(transcript)}
    return sorted(
        token
        for token in guesses
        if vocabulary.first_word <= token < vocabulary.size
        and vocabulary.keys[token] not in blocked
    )


def _from_the_text(transcript: Transcript, confidence: float) -> list[int]:
    """The likeliest followers of the longest history that has any."""
    chain = transcript.engine.chain
    links = chain.links(transcript.context().sentence)
    for n, history, _, _ in links[:-1]:
        _, tokens = chain.trie.followers(n, history, slice(0, chain.trie.size))
        if len(tokens):
            likely = chain.probabilities(links, tokens) >= _WORTH_A_FORECAST / confidence
            return list(tokens[likely].tolist())
    return []


def _from_the_conversation(transcript: Transcript) -> list[int]:
    """What followed the last two tokens before."""
    seen = transcript.seen
    before, last = seen[-2:]
    return [
        seen[i + 1] for i in range(1, len(seen) - 1) if seen[i] == last and seen[i - 1] == before
    ]
