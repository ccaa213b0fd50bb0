"""Made-up text, the same on every run."""

import io
import random

import ngram

_WORDS = {
    "who": "sailor baker fox widow child judge miller crow doctor tailor queen thief".split(),
    "what": "lantern letter barrel ladder basket mirror anchor kettle saddle ribbon".split(),
    "how": "old quiet green heavy narrow bright crooked small".split(),
    "did": "found carried mended painted dropped borrowed hid sold".split(),
    "where": "harbour market orchard cellar bridge tower meadow".split(),
}
_SHAPES = [
    "The {who} {did} a {how} {what} near the {where}.",
    "A {how} {who} {did} the {what}, and then went to the {where}.",
    '"Who {did} my {what}?" asked the {who}.',
    "Nobody {did} the {how} {what} (or so the {who} said).",
    "We didn't see the {who} in Oslo that morning.",
]


def story(paragraphs=300, seed=0):
    """Each paragraph keeps to a few words, so a memory of them helps."""
    chance = random.Random(seed)

    def paragraph():
        topic = {kind: chance.sample(words, 2) for kind, words in _WORDS.items()}
        return " ".join(
            chance.choice(_SHAPES).format(**{k: chance.choice(v) for k, v in topic.items()})
            for _ in range(6)
        )

    return "\n\n".join(paragraph() for _ in range(paragraphs)) + "\n"


def train(text, **settings):
    """' / ' parts lines."""
    return ngram.train(io.StringIO(text.replace(" / ", "\n")), **settings)


def sentences_of(model):
    """The training text as the model holds it."""
    spellings = model.tables.vocabulary.spellings
    text = " ".join(spellings[token] for token in model.tables.concordance.tokens.tolist())
    return [sentence.strip() for sentence in text.replace("<s>", "").split("</s>")[:-1]]


def offered(model, text, k=3, **settings):
    return [each.word for each in model.suggest(text, k, **settings).suggestions]
