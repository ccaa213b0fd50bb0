import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from tests.support import texts
from tests.support.texts import offered

WORDS = ["the", "The", "fox", "found", "a", "kettle", "Zorblax", "quux", ".", ",", "?"]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)


@given(st.lists(phrases, max_size=4), phrases, st.integers(1, 5))
def test_it_sums_to_one_with_the_conversations_words(story, history, text, order):
    found = story.distribution(text + " ", history=history, order=order)
    assert sum(found.values()) == approx(1)
    assert ("Zorblax" in found) == ("Zorblax" in " ".join([*history, text]))


@given(st.lists(phrases, max_size=4), phrases, st.sampled_from(["fox", "Zorblax", "never"]))
def test_a_score_sees_no_later_word(story, history, text, word):
    text = text.replace(".", ",").replace("?", ",")
    before = story.distribution(text + " ", history=history)
    tokens = story.score(f"{text} {word} quux fox", history=history).tokens
    assert tokens[-4].probability == approx(before.get(word, before["<unk>"]))


def test_evaluate_equals_score_line_by_line(story):
    documents = [
        [*texts.story(130, seed=1).split("\n\n"), "Zorblax met Zorblax."],
        ["Zorblax hid.", "The fox saw Zorblax."],
    ]
    total = sum(
        story.score(line, history=lines[:i]).log10
        for lines in documents
        for i, line in enumerate(lines)
    )
    text = "\n\n".join("\n".join(line.strip() for line in lines) for lines in documents)
    assert story.evaluate(io.StringIO(text)).log10 == approx(total)


def test_it_beats_kneser_ney_on_new_text(story):
    mixture, plain = (
        story.evaluate(io.StringIO(texts.story(30, seed=2)), method=method).perplexity
        for method in ("mixture", "kneser-ney")
    )
    assert mixture < 0.9 * plain


def test_a_name_typed_once_is_offered_and_then_forgotten(chat):
    found = chat.suggest("I saw Zor", history=["My cat is Zorblax"]).suggestions[0]
    assert (found.word, found.source) == ("Zorblax", "conversation")
    assert "Zorblax" not in offered(chat, "I saw Zor", 20)


@pytest.mark.parametrize("method", ["kneser-ney", "mle"])
def test_training_for_one_method_builds_no_mixture(method):
    info = texts.train(texts.story(), method=method).info
    assert info.default_method == method
    assert "mixture" not in info.methods


def test_weights_come_from_valid_text_and_the_counts_from_all(story):
    fitted = texts.train(texts.story(), valid=io.StringIO(texts.story(20, seed=3)))
    assert fitted.info == story.info
    assert fitted.score("The fox hid").log10 != story.score("The fox hid").log10
