import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram import NgramError
from ngram.text.reading import Reading
from ngram.text.tokens import straighten
from ngram.text.writing import write
from tests.support.texts import sentences_of, train

FAMILY = "👨\u200d👩\u200d👧"
awkward = st.text(st.one_of(st.characters(), st.sampled_from(" \n.'\"’-ab1<>/")), max_size=40)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Don't pay $1,000.50 at 9:30, Mr. Ito!", ["Don't pay $ 1,000.50 at 9:30 , Mr . Ito !"]),
        ('(Softly) "Come in."', ["( Softly ) “ Come in . ”"]),
        ("buy milk\n\ncall the vet\nfeed the cat", ["buy milk", "call the vet", "feed the cat"]),
        ("Llegó tarde. Él no.", ["Llegó tarde .", "Él no ."]),
        ("Снег идёт. Кот спит.", ["Снег идёт .", "Кот спит ."]),
        (f"नमस्ते दुनिया {FAMILY}", [f"नमस्ते दुनिया {FAMILY}"]),
        ("猫が好き。犬も。", ["猫 が 好 き 。", "犬 も 。"]),
        ("soft\xadware zero\u200bwidth no\xa0break", ["software zerowidth no break"]),
        ("the <s> tag", ["the < s > tag"]),
    ],
)
def test_sentences_and_tokens(text, sentences):
    assert sentences_of(train(text)) == sentences


@pytest.mark.parametrize(
    "text", ['He said, "It\'s (nearly) well-known!"', "猫が好き。", "It costs $5, or 10% more..."]
)
def test_tokens_are_written_back_with_natural_spacing(text):
    assert "".join(write(Reading.PROSE.tokenize(text), Reading.PROSE)) == text


@given(awkward)
def test_tokens_hold_every_visible_character(text):
    def letters(text):
        return (
            straighten("".join(text.split())).replace("–", "-").replace("„", '"').replace("ʼ", "'")
        )

    tokens = [token for sentence in Reading.PROSE.sentences(text) for token in sentence]
    assert letters("".join(tokens)) == letters(Reading.PROSE.clean(text))


@given(awkward)
def test_decomposed_accents_give_the_same_tokens(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert Reading.PROSE.sentences(composed) == Reading.PROSE.sentences(decomposed)


@given(awkward)
def test_any_text_can_be_queried(story, text):
    assert text.endswith(story.suggest(text, inline=True, history=[text]).prefix)
    found = story.generate(text, seed=0)
    for token in found.tokens:
        assert token.text == "</s>" or found.text[token.start :].startswith(token.text)


@given(awkward.filter(Reading.PROSE.sentences))
def test_a_model_knows_every_token_of_its_own_text(text):
    text = "start " + text.replace("/", "")
    assert train(text).score(text).unknown == 0


def test_tokenized_text_is_taken_as_it_is():
    model = train("<s> The <unk> don't, </s> / the end", tokenized=True)
    assert sentences_of(model) == ["The <unk> don't,", "the end"]
    assert [token.unknown for token in model.score("THE <unk> the").tokens] == [
        True,
        True,
        False,
        False,
    ]


def test_lines_are_not_split():
    assert sentences_of(train("One. Two.", lines=True)) == ["One . Two ."]


def test_an_endless_token_is_refused():
    with pytest.raises(NgramError, match="the limit is 10,000"):
        train("a" * 10_001)
