"""Continue a prompt, sentence by sentence."""

from random import Random, SystemRandom

from msgspec.structs import asdict

from ngram.errors import NgramError
from ngram.markers import BOS, EOS, UNK
from ngram.results import Generation, Opening
from ngram.settings import GenerateQuery
from ngram.tasks import replies, sampling, sources
from ngram.tasks.rules import Rules
from ngram.tasks.score import score
from ngram.tasks.transcript import Transcript
from ngram.text import writing
from ngram.text.caret import open_sentences
from ngram.text.reading import Reading
from ngram.text.tokens import is_word

ENOUGH_WORDS = 6
USUAL_LIMIT = 60  # words a sentence, when no length is given
_TOKENS_PER_WORD = 4  # ends text that is all punctuation
_FAILED_TRIES = 3


def generate(transcript: Transcript, query: GenerateQuery) -> Generation:
    engine = transcript.engine
    seed = SystemRandom().randrange(10**6) if query.seed is None else query.seed
    writer = _Writer(transcript.fork(), query, Random(seed))
    start = len(writer.text)
    writer.run()
    text = writer.text if len(writer.text) > start else writer.text.rstrip()
    if not text:
        raise NgramError("This model has no word that it may write.")
    scored = score(transcript, text)
    start = len(text) - len(text[start:].lstrip())
    return Generation(
        **asdict(scored),
        continuation=scored.text[start:],
        start=start,
        seed=seed,
        new_sentence=writer.finished_prompt,
        openings=writer.openings,
        copied=sources.copied(engine, scored, start),
    )


class _Writer:
    def __init__(self, transcript: Transcript, query: GenerateQuery, random: Random) -> None:
        self.transcript, self.query, self.random = transcript, query, random
        self.tables = transcript.engine.tables
        reading = self.tables.reading
        self.text = reading.clean(query.text).rstrip(" ")
        sentences = open_sentences(self.text, reading)
        last = sentences[-1][-1] if sentences[-1] else ""
        if reading is not Reading.PROSE and writing.is_stop(last) and last != "...":
            sentences.append([])
        self.finished_prompt = len(sentences) > 1 and not sentences[-1]
        self.answering = self.finished_prompt and query.reply
        self.previous: list[int] = []  # the last finished sentence, with its markers
        if len(sentences) > 1:
            ids = [transcript.vocabulary.ids[reading.fold(token)] for token in sentences[-2]]
            self.previous = [BOS, *ids, EOS]
        # Remembering a question would draw the answer into echoing it.
        transcript.add([[]] if self.answering else sentences)
        self.rules = Rules(transcript, query.max_copy)
        self.openings: list[Opening] = []
        self.limit = query.length or USUAL_LIMIT * (query.sentences or 1)
        self.words = self.tokens = 0

    def run(self) -> None:
        query, said, failures = self.query, list[list[int]](), 0
        while self._has_room() and failures < _FAILED_TRIES:
            undo = self.text, len(self.openings)
            written = self._sentence()
            if written in said and (
                sampling.is_greedy(query) or not (query.length or query.sentences)
            ):
                self.text, self.openings = undo[0], self.openings[: undo[1]]
                return
            failures = 0 if written else failures + 1
            said += [written] * bool(written)
            enough = self.words >= (query.length or ENOUGH_WORDS)
            if len(said) >= query.sentences if query.sentences else enough:
                return

    def _has_room(self) -> bool:
        return self.words < self.limit and self.tokens < _TOKENS_PER_WORD * self.limit

    def _lead(self) -> replies.Lead | None:
        tables = self.tables
        if not self.previous or len(self.transcript.sentence) > 1 or tables.concordance is None:
            return None
        same_speaker = not self.answering if tables.dialogue else None
        random = None if sampling.is_greedy(self.query) else self.random
        return replies.lead(tables.concordance, self.previous, same_speaker, random)

    def _sentence(self) -> list[int]:
        """Finish the open sentence. Returns the tokens that this took."""
        transcript, rules = self.transcript, self.rules
        prompt = [transcript.spelling(token) for token in transcript.sentence[1:]]
        lead = self._lead()
        planned, written, led = lead.tokens if lead else [], list[int](), 0
        while True:
            if led == len(written) < len(planned) and rules.allow(planned[led]):
                token, led = planned[led], led + 1
            else:
                token = sampling.draw(rules, self.query, self.random)
            counts = is_word(transcript.spelling(token))
            # With the words used up, the sentence may still take its full stop.
            if token == EOS or not (
                self._has_room() or writing.is_stop(transcript.spelling(token))
            ):
                break
            rules.write(token)
            written.append(token)
            self.words, self.tokens = self.words + counts, self.tokens + 1
            if self.tokens > _TOKENS_PER_WORD * self.limit:
                break
        words = [transcript.spelling(token) for token in written]
        while words and words[-1] in writing.PAIRS:
            del words[-1], rules.open[-1]
        if words or (prompt and prompt[-1] not in writing.PAIRS):
            self._put(prompt, words + rules.open[::-1], lead, led)
        size = transcript.vocabulary.size
        self.previous = [*(token if token < size else UNK for token in transcript.sentence), EOS]
        self.answering = False
        rules.end_sentence()
        return written

    def _put(
        self, prompt: list[str], words: list[str], lead: replies.Lead | None, led: int
    ) -> None:
        reading = self.tables.reading
        if not prompt and self.text and not self.text.endswith("\n"):
            ends_itself = not open_sentences(self.text[-200:], reading)[-1]
            self.text += " " if ends_itself else "\n"
        capital = self.tables.capitalises and not any(map(is_word, prompt))
        pieces = writing.write(words, reading, prompt[-1] if prompt else "", capital)
        if lead and led:
            start, ending = len(self.text), sources.phrase(self.transcript.engine, lead.ending)
            end = start + sum(map(len, pieces[:led]))
            self.openings.append(Opening(start, end, ending, lead.occurrences))
        self.text += "".join(pieces)
