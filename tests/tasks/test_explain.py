import math

import pytest
from pytest import approx  # noqa: PT013

import ngram
from tests.support.texts import train

TEXT = "The fox found a Zorblax. The fox saw Zorblax near the queen"


def worked_out(arithmetic):
    for sign, python in [("−", "-"), ("×", "*"), (",", ""), ("never seen", "0")]:
        arithmetic = arithmetic.replace(sign, python)
    return eval(arithmetic)


@pytest.mark.parametrize("order", [1, 2, 5])
def test_the_terms_add_up_for_every_method(story, order):
    for method in story.info.methods:
        for index, token in enumerate(story.score(TEXT, method=method, order=order).tokens):
            terms = story.explain(TEXT, index, method=method, order=order).terms
            assert sum(term.share for term in terms) == approx(token.probability), method
            for term in terms:
                assert term.weight * term.estimate == approx(term.share)
                assert worked_out(term.arithmetic) == approx(term.estimate, rel=0.02), term


def test_the_mixture_shows_each_component(story):
    components = {term.component for term in story.explain(TEXT, 7).terms}
    assert {"Kneser-Ney", "Conversation"} < components
    assert any("word classes" in name for name in components)


def test_temperature_changes_the_chance_but_not_the_probability(story):
    likeliest = story.suggest("The ").suggestions[0].word
    cool, warm = (story.explain(f"The {likeliest}", 1, temperature=t) for t in (0.2, 2))
    assert cool.token.probability == warm.token.probability
    assert cool.sampling_probability > warm.sampling_probability


def test_alternatives_are_the_likeliest_tokens(story):
    found = story.explain("The fox found a", 2)
    best = sorted(story.distribution("The fox ").values(), reverse=True)
    assert [each.probability for each in found.alternatives] == approx(best[:8])
    assert found.before == "The fox"


def test_excerpts_show_a_few_words_on_each_side():
    found = train("one two three four five six seven red hen a b c d e f g").explain("red hen", 1)
    assert (found.ngram, found.occurrences) == ("red hen", 1)
    assert "".join(getattr(found.excerpts[0], part) for part in ("before", "match", "after")) == (
        "… three four five six seven red hen a b c d e …"
    )


def test_a_chat_message_is_never_shown_whole(chat):
    excerpts = [each for i in range(4) for each in chat.explain("Pretty good thanks", i).excerpts]
    assert excerpts
    assert all("…" in each.before + each.after for each in excerpts)


def test_compare_equals_score(story):
    found = story.compare(TEXT)
    assert set(found.perplexities) == set(story.info.methods)
    assert (
        found.perplexities["witten-bell"][2]
        == story.score(TEXT, method="witten-bell", order=3).perplexity
    )
    assert found.perplexities["stupid-backoff"] == [None] * 5


def test_the_classroom_shows_a_zero_and_its_repair():
    model = ngram.load("classroom")
    counted, smoothed = model.bigrams(), model.bigrams(method="laplace")
    row, column = counted.histories.index("green"), counted.words.index("soup")
    assert counted.whole
    assert counted.counts[row][column] == counted.probabilities[row][column] == 0
    assert smoothed.probabilities[row][column] == approx(1 / (2 + 10))
    assert model.score("you like green soup").perplexity == math.inf
    assert math.isfinite(model.score("you like green soup", method="laplace").perplexity)


def test_a_large_model_tabulates_the_words_of_the_text(story):
    assert story.bigrams("The fox hid the Zorblax").histories == ["<s>", "the", "fox", "hid"]
