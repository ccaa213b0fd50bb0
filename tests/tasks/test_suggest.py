import io

import pytest

from ngram import NgramError
from tests.support.texts import offered, train


@pytest.mark.parametrize(
    ("text", "word"),
    [("Mor", "Morning"), ("good ", "morning"), ("in osl", "Oslo"), ("MOR", "MORNING")],
)
def test_words_come_in_the_typed_or_usual_case(text, word):
    assert offered(train("Good morning, Oslo."), text)[0] == word


@pytest.mark.parametrize("typed", ["didn’", "didn'", "didnt"])
def test_a_contraction_replaces_the_whole_word(typed):
    found = train("we didn't go").suggest(f"we {typed}")
    assert (found.suggestions[0].word, found.prefix) == ("didn't", typed)


def test_a_word_is_completed_and_a_space_predicts():
    model = train("the theory holds / the theory holds")
    assert (offered(model, "the"), model.suggest("the").prefix) == (["theory"], "the")
    assert (offered(model, "the ")[0], model.suggest("the ").prefix) == ("theory", "")


@pytest.mark.parametrize("text", ["Tur", "tur", "TUR", "a ", "a turnp"])
def test_a_blocked_word_is_never_offered(text):
    model = train("a turnip / a Turnip / a turtle").blocking(["TURNIP"])
    words = offered(model, text, 10, history=["a turnip"])
    assert "turnip" not in [word.lower() for word in words]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("thank you ", "for"),
        ("see you tom", "tomorrow"),
        ("see you tomorow", "tomorrow"),
        ("did you recieve", "receive"),
        ("I didnt", "didn't"),
        ("I like teh", "the"),
    ],
)
def test_everyday_chat(chat, text, word):
    assert word in offered(chat, text)


def test_a_correction_does_not_displace_good_completions(chat):
    assert all(word.startswith("thin") for word in offered(chat, "I was thin"))


@pytest.mark.parametrize("text", ["", "well", "I ", "I don", "hello,", "that is it. "])
def test_no_slot_is_wasted(chat, text):
    words = [word.lower() for word in offered(chat, text)]
    assert len({word.replace("'", "") for word in words}) == 3
    assert all(word[0].isalnum() and word != text for word in words)


def test_it_says_how_much_history_matched(story):
    found = story.suggest("Yesterday we didn't see ")
    assert found.context[-found.suggestions[0].matched :] == ["we", "didn't", "see"]


@pytest.mark.parametrize(
    ("corpus", "text", "insert"),
    [
        ("yes, please", "yes,", " please "),
        ("a well-known cat", "a well-", "known "),
        ("猫が好き", "猫", "が"),
    ],
)
def test_a_suggestion_brings_the_spaces_it_needs(corpus, text, insert):
    assert train(corpus).suggest(text).suggestions[0].insert == insert


def test_inline_text_shows_only_when_confident(story):
    assert story.suggest("We did", inline=True).inline == "n't see the"
    assert story.suggest("The ", inline=True).inline == ""


def test_inline_text_can_follow_a_phrase_of_the_conversation(chat):
    history = ["Ask Captain Walrus Jones now."] * 20
    found = chat.suggest("Ask Captain Walr", history=history, inline=True)
    assert found.inline.startswith("us Jones")


def test_a_typo_or_a_finished_word_gets_no_inline_text(chat):
    typo, finished = (chat.suggest(text, inline=True) for text in ("I think taht", "thank you"))
    assert (typo.inline, typo.finished, typo.suggestions[0].word) == ("", False, "that")
    assert (finished.inline, finished.finished) == ("", True)


def test_keystrokes_are_counted_by_the_rules():
    model = train("aa / aa / aa / bb / bb / cc / cc / ddd")
    found = model.evaluate(io.StringIO("aa\n\nddd\n\nzz!"), typing=True, method="mle")
    assert (found.top1, found.top3) == (1 / 3, 1 / 3)
    assert found.keystrokes_saved == pytest.approx(1 - (1 + 2 + 3) / (3 + 4 + 3))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 0}, "k must be a whole number from 1 to 100"),
        ({"order": 6}, "highest order is 5"),
        ({"method": "magic"}, "method must be one of"),
        ({"text": "a" * 100_001}, "at most 100,000 characters"),
        ({"history": ["a" * 60_000] * 2}, "at most 100,000 characters"),
        ({"colour": "red"}, "no setting 'colour'"),
    ],
)
def test_a_bad_setting_is_named(story, settings, message):
    with pytest.raises(NgramError, match=message):
        story.suggest(**settings)
