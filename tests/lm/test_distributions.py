"""Properties that hold for every text, history, method and order."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from ngram.lm import counting
from tests.support import texts
from tests.support.reference import Reference

REFERENCED = ["mle", "laplace", "backoff", "stupid-backoff", "witten-bell", "kneser-ney"]
PROBABILITIES = sorted({*REFERENCED, "interpolation", "mixture"} - {"stupid-backoff"})
corpora = st.lists(
    st.lists(st.sampled_from("abcde"), min_size=1, max_size=8), min_size=1, max_size=25
)
histories = st.lists(st.sampled_from("abcdez"), max_size=6)
orders = st.integers(1, 6)


def train(sentences, order):
    return texts.train("\n".join(map(" ".join, sentences)), order=order, tokenized=True)


@given(corpora, histories, orders, orders, st.sampled_from(REFERENCED))
def test_the_distribution_equals_the_reference(sentences, history, built, asked, method):
    order = min(built, asked)
    found = train(sentences, built).distribution(" ".join(history), method=method, order=order)
    reference = Reference(sentences, order)
    assert found == approx(
        {w: reference.probability(method, history, w) for w in reference.outcomes}
    )


@given(corpora, histories, orders)
def test_every_distribution_sums_to_one(sentences, history, order):
    model = train(sentences, order)
    for method in PROBABILITIES:
        assert sum(model.distribution(" ".join(history), method=method).values()) == approx(1)


@pytest.mark.parametrize("method", PROBABILITIES)
@pytest.mark.parametrize("text", ["down ", "zebra "])
def test_sums_after_a_seen_and_an_unseen_word(method, text):
    found = texts.train("up up down up left").distribution(text, method=method)
    assert sum(found.values()) == approx(1)


@given(corpora, histories, orders, st.sampled_from([*PROBABILITIES, "stupid-backoff"]))
def test_suggest_and_score_agree_with_the_distribution(sentences, history, order, method):
    model, text = train(sentences, order), " ".join([*history, ""])
    expected = model.distribution(text, method=method)
    words = sorted((p for word, p in expected.items() if word.isalpha()), reverse=True)
    found = model.suggest(text, 3, method=method).suggestions
    assert [each.probability for each in found] == approx(words[: len(found)])
    assert len(found) >= min(3, sum(p > 0 for p in words))
    for each in found:
        token = model.score(text + each.word, method=method).tokens[-2]
        assert token.probability == approx(expected[each.word]) == each.probability
        assert token.order == each.order


def test_counting_in_many_ranges_gives_the_same_model(monkeypatch):
    whole = texts.train(texts.story(20))
    monkeypatch.setattr(counting, "RANGE_TOKENS", 50)
    ranged = texts.train(texts.story(20))
    assert ranged.info == whole.info
    assert ranged.score(texts.story(3, seed=1)) == whole.score(texts.story(3, seed=1))
