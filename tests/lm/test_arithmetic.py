import io
import math

import pytest
from nltk.lm import WittenBellInterpolated
from nltk.util import everygrams
from pytest import approx  # noqa: PT013

from ngram import NgramError
from tests.support.texts import offered, train


@pytest.fixture(scope="module")
def pets():
    return train("the cat sat / the cat ran / the dog sat")


def probabilities(score):
    return [token.probability for token in score.tokens]


def test_the_vocabulary_counts_the_end_and_the_unknown_word(pets):
    assert pets.info.vocabulary == 7


def test_mle(pets):
    score = pets.score("the cat sat", method="mle", order=2)
    assert probabilities(score) == approx([1, 2 / 3, 1 / 2, 1])
    assert score.perplexity == approx(3 ** (1 / 4))


def test_a_zero_makes_the_perplexity_infinite_and_is_named(pets):
    score = pets.score("the dog ran", method="mle", order=2)
    assert score.tokens[2].probability == 0
    assert score.perplexity == math.inf
    assert "“ran”" in score.note


def test_laplace(pets):
    score = pets.score("the cat sat", method="laplace", order=2)
    assert probabilities(score) == approx([4 / 10, 3 / 10, 2 / 9, 3 / 9])
    assert score.perplexity == approx(3.2568, abs=1e-4)


def test_add_k(pets):
    score = pets.score("the", method="laplace", order=2, add_k=0.5)
    assert score.tokens[0].probability == approx(3.5 / 6.5)


def test_backoff_breaks_ties_with_shorter_histories(pets):
    assert offered(pets, "zebra the ", method="backoff", order=2) == ["cat", "dog", "the"]


def test_interpolation_with_given_weights(pets):
    score = pets.score("the cat", method="interpolation", order=2, weights=[0.25, 0.75])
    assert score.tokens[1].probability == approx(0.25 * 2 / 12 + 0.75 * 2 / 3)
    with pytest.raises(NgramError, match="takes 2 weights"):
        pets.score("the cat", method="interpolation", order=2, weights=[1])


def test_stupid_backoff_has_no_perplexity_and_says_why(pets):
    score = pets.score("the sat", method="stupid-backoff", order=2)
    assert score.tokens[1].probability == approx(0.4 * 2 / 12)
    assert score.perplexity is None
    assert "do not sum to 1" in score.note


def test_witten_bell_agrees_with_nltk_above_the_unigrams():
    """NLTK leaves its unigrams unsmoothed, so its recursion is given ours to stand on."""
    lines = ["a b c a b", "b c c a", "a b d", "d a b c"]
    model, padded = train(" / ".join(lines)), [["<s>", *line.split(), "</s>"] for line in lines]
    peer = WittenBellInterpolated(3)
    peer.fit([everygrams(words, max_len=3) for words in padded], sum(padded, []))  # noqa: RUF017
    peer.estimator.unigram_score = model.distribution("", method="witten-bell", order=1).get
    for history in ("a b", "b c", "c a", "d d"):
        ours = model.distribution(history + " ", method="witten-bell", order=3)
        for word in ("a", "b", "c", "d", "</s>"):
            assert ours[word] == approx(peer.score(word, history.split()))


def test_an_unknown_word_is_marked_and_finite():
    score = train("the owl sleeps").score("the zebra sleeps")
    assert [token.unknown for token in score.tokens] == [False, True, False, False]
    assert math.isfinite(score.perplexity)


def test_kneser_ney_prefers_a_word_of_many_contexts():
    model = train("hong kong / " * 5 + "red cup / old cup / tin cup")
    after_unseen = model.distribution("zebra ", method="kneser-ney")
    assert after_unseen["cup"] > after_unseen["kong"]


def test_repeated_text_trains_on_fallback_discounts():
    model = train("tea is hot / tea is hot / tea is hot")
    term = model.explain("tea is hot", 0, method="kneser-ney").terms[0]
    assert term.arithmetic == "(3 − 1.500) / 3"


def test_evaluation_pools_the_tokens(pets):
    found = pets.evaluate(io.StringIO("go\nwe go home now"), method="kneser-ney")
    logs = [pets.score(line, method="kneser-ney").log10 for line in ("go", "we go home now")]
    assert found.tokens == 7
    assert found.perplexity == approx(10 ** (-sum(logs) / 7))


def test_the_share_of_unknown_words_stands_beside_the_perplexity():
    score = train("two words").score("qqq zzz")
    assert (score.unknown, score.unknown_share) == (2, 1)
