"""The Chit-Chat Dataset (BYU Perception, Control and Cognition Lab; MIT licence), cleaned.

These are real people's messages, so anything that could identify or hurt someone is dropped.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator

import msgspec

from ngram.store.corpora import package_file
from ngram.text.corpus import SENTENCE_BREAK
from ngram.text.tokens import straighten

MOST_WORDS_PER_SENDER = 30_000  # the heaviest senders wrote up to 228,000
_LONGEST_MESSAGE = 700  # characters; longer ones are mostly pasted

# In ROT13, so that nobody has to read them. Words for who people are do not belong here.
_OFFENSIVE = codecs.decode(
    "avttre avttref avttn avttnf avttnm snt sntf snttbg snttbgf qlxr qlxrf genaal genaavrf "
    "ergneq ergneqf ergneqrq puvax puvaxf tbbx fcvp fcvpf xvxr jrgonpx ornare pbba enturnq wnc "
    "wncf fyhg fyhgf fyhggl juber juberf phag phagf ovgpu ovgpurf shpx shpxf shpxrq shpxre "
    "shpxvat shpxva zbgureshpxre cbea cbeab cbeabtencul cbeabtencuvp uragnv qvpx qvpxf pbpx pbpxf "
    "cravf intvan chffl obbof gvgf gvggvrf oybjwbo unaqwbo qvyqb betnfz betl phz frzra nany obare "
    "ubeal ahqrf znfgheongr znfgheongvat znfgheongvba rerpgvba encr encrq encvat encvfg frkgvat",
    "rot13",
).split()
_CAMPUS_AND_CONTEST = "byu byui provo leaderboard leaderboards chitchat ipad ipads".split()
_DROPPED_WORDS = frozenset(_OFFENSIVE + _CAMPUS_AND_CONTEST)
_DROPPED_PHRASES = (
    *("http", "www.", "my name", "name is ", "name's ", "names ", "call me ", "i go by "),
    *("chit chat", "chit-chat", "leader board", "have sex", "had sex", "having sex", "oral sex"),
)
_ADDRESS = re.compile(r"@\w|\.(?:com|org|net|edu|gov|io|ly|be|me|co)\b|\d{3}\W{0,2}\d{4}")
_SPAM = re.compile(r"(.)\1{5}|\S{30}|^the \w+ \w+ \w+ \w+ly\.$")
_WORD = re.compile(r"[a-z]+")
_NAMED = re.compile(r"\b[Mm]y name(?: is|'?s) (\w+)")
_INTRODUCED = re.compile(
    r"\b(?:i'?m|i am|this is|it'?s|hi|hey|hello|meet you(?: too)?),? (?=(\w+))"
)
_SELF_DESCRIBED = re.compile(r"\b(?:[Ii]'?m|[Ii] am) ([A-Z][a-z]+)\b(?!')")
_IDENTITY = re.compile(
    r".*(?:[cinsdelt]an|ish|ese|ic|ist|mormon|muslim|hindu|latin[oa]|french|dutch|greek|german)"
)


class _Message(msgspec.Struct):
    text: str
    sender: str


class _Conversation(msgspec.Struct):
    messages: list[list[_Message]]


class Sieve:
    """Decides which messages stay. It learns people's names from the messages themselves."""

    def __init__(self, messages: list[str]) -> None:
        text = "\n".join(messages)
        self.uses = Counter(text.split())
        given = {name.lower() for name in _NAMED.findall(text)}
        self.names = {name for name in given if not self._is_common(name)}
        self.long_ones: set[str] = set()

    def _is_common(self, word: str) -> bool:
        return self.uses[word] > max(20, self.uses[word.title()])

    def keeps(self, message: str) -> bool:
        lower = message.lower()
        words = _WORD.findall(lower)
        if len(message) > _LONGEST_MESSAGE or len(words) > 3 * len(set(words)) + 2:
            return False
        if len(words) > 12:  # a long message that comes twice was pasted
            if lower in self.long_ones:
                return False
            self.long_ones.add(lower)
        if not _DROPPED_WORDS.isdisjoint(words) or any(map(lower.__contains__, _DROPPED_PHRASES)):
            return False
        if _SPAM.search(lower) or _ADDRESS.search(lower):
            return False
        if not self.names.isdisjoint(words) and (
            len(words) <= 3 or not self.names.isdisjoint(_INTRODUCED.findall(lower))
        ):
            return False
        described = map(str.lower, _SELF_DESCRIBED.findall(message))
        return all(self._is_common(word) or _IDENTITY.fullmatch(word) for word in described)


def documents() -> Iterator[str]:
    """One turn a line. Where a turn is lost, a blank line says that the next is no answer."""
    source = package_file("chitchat-dataset", "chitchat_dataset/dataset.json").read_bytes()
    conversations = msgspec.json.decode(source, type=dict[str, _Conversation]).values()
    messages = [m for c in conversations for turn in c.messages for m in turn]
    for message in messages:
        message.text = " ".join(straighten(message.text).split())
    sieve, spent = Sieve([message.text for message in messages]), Counter[str]()
    for conversation in conversations:
        lines, asked_name = [], False
        for turn in conversation.messages:
            kept = []
            for message in turn[asked_name:]:
                if spent[message.sender] < MOST_WORDS_PER_SENDER and sieve.keeps(message.text):
                    kept.append(message.text)
                    spent[message.sender] += message.text.count(" ") + 1
            asked_name = any("your name" in message.text.lower() for message in turn)
            lines.append(SENTENCE_BREAK.join(kept))
        yield "\n".join(lines)
