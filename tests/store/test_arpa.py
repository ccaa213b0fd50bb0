import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

import ngram
from tests.support import texts

CLEAN = """\\data\\
ngram 1=5
ngram 2=3

\\1-grams:
-2\t<unk>\t0
-99\t<s>\t-0.5
-0.7\t</s>\t0
-0.6\ta\t-0.00002
-0.8\tb\t-0.25

\\2-grams:
-0.2\t<s> a
-0.3\ta b
-0.4\tb </s>

\\end\\
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "model.arpa").write_bytes(text.encode())
        return ngram.load(tmp_path / "model.arpa")

    return load


def logs(model, text, **settings):
    return [token.probability for token in model.score(text, **settings).tokens]


def powers(*exponents):
    return approx([10**exponent for exponent in exponents], rel=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "This is a bigram model.\nIts \\data\\ section follows.\n\n" + CLEAN,
        CLEAN.replace("ngram 1=5", "ngram  1=  5"),
        CLEAN.replace("\t", " "),
        CLEAN.replace("-0.00002", "-2e-05"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n\n\\end\\\n", "\n\\end\\"),
        CLEAN.replace("<unk>", "<UNK>"),
        CLEAN.replace("\ta b", "\ta b\t-0.1"),
    ],
    ids=["clean", "prose", "spaced", "no-tabs", "exponent", "crlf", "tight", "UNK", "top-back-off"],
)
def test_dialects_score_by_the_back_off_rule(load, text):
    assert logs(load(text), "a b b a zebra") == powers(-0.2, -0.3, -1.05, -0.85, -2.00002, -0.7)


def test_a_file_without_unk_gives_it_minus_100(load):
    model = load(CLEAN.replace("-2\t<unk>\t0\n", "").replace("1=5", "1=4"))
    assert model.score("zebra").log10 == approx(-0.5 - 100 - 0.7)


def test_an_ngram_whose_suffix_or_prefix_is_not_listed(load):
    extra = "\\3-grams:\n-0.1\t<s> a a\n-0.05\tb b a\n\n\\end\\"
    model = load(CLEAN.replace("2=3", "2=3\nngram 3=2").replace("\\end\\", extra))
    assert logs(model, "a a") == powers(-0.2, -0.1, -0.70002)
    assert logs(model, "b b a") == powers(-1.3, -1.05, -0.05, -0.70002)
    longer = extra.replace("\\end\\", "\\4-grams:\n-0.01\tb b a b\n\\end\\")
    model = load(CLEAN.replace("2=3", "2=3\nngram 3=2\nngram 4=1").replace("\\end\\", longer))
    assert logs(model, "b b a b")[3] == approx(10**-0.01)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN[: CLEAN.index("-0.4")], "Line 14 .* cut short"),
        (CLEAN.replace("1=5", "1=6"), "Line 12 .* 5 1-grams end here, but the header says 6"),
        (CLEAN.replace("-0.3", "much"), "Line 14 .*'much' is not a number"),
        (CLEAN.replace("a b\n", "a c\n"), "Line 14 .*'c' is not among the 1-grams"),
    ],
)
def test_a_broken_file_gives_the_line(load, text, message):
    with pytest.raises(ngram.NgramError, match=message):
        load(text)


def test_an_imported_model_works_but_has_no_counts(load, tmp_path):
    load(CLEAN).save(tmp_path / "kept.ngram")
    model = ngram.load(tmp_path / "kept.ngram")
    assert texts.offered(model, "a ")[0] == "b"
    assert model.generate("a", greedy=True).text.startswith("a b")
    assert sum(term.share for term in model.explain("b b", 1).terms) == approx(10**-1.05)
    with pytest.raises(ngram.NgramError, match="needs counts"):
        model.score("a", method="laplace")


words = st.sampled_from(["a", "b", "A", "é", "<s>x", "\\end\\", "a\u3000c", "a\vb", "-1", "x" * 40])
corpora = st.lists(st.lists(words, min_size=1, max_size=6).map(" ".join), min_size=1, max_size=12)


@given(corpora, corpora, st.integers(1, 6), st.booleans(), st.sampled_from(["a.arpa", "a.arpa.gz"]))
def test_out_and_in_gives_the_same_scores(tmp_path_factory, lines, probe, order, tokenized, name):
    model = texts.train("\n".join(lines), order=order, tokenized=tokenized)
    path, text = tmp_path_factory.mktemp("arpa") / name, "\n".join(probe)
    model.save(path)
    assert logs(ngram.load(path), text) == approx(logs(model, text, method="kneser-ney"), rel=1e-4)


@pytest.mark.parametrize(
    "text", ["x x y y x / y", "the <s> tag <script>alert(1)</script>", "a\vb\u3000c"]
)
def test_an_export_is_finite_and_says_what_it_holds(tmp_path, text):
    texts.train(text).save(tmp_path / "a.arpa.gz")
    written = gzip.decompress((tmp_path / "a.arpa.gz").read_bytes()).decode()
    assert not re.search(r"nan|inf", written)
    assert written.count("\t<s>\t") == 1
    assert "Kneser-Ney" in written


@pytest.mark.parametrize("prune", [[0, 1], [0, 0, 2, 5], [90]])
def test_a_pruned_export_is_smaller_and_still_sums_to_one(story, tmp_path, prune):
    story.save(tmp_path / "a.arpa", prune=prune)
    pruned = ngram.load(tmp_path / "a.arpa")
    assert sum(pruned.info.ngrams) < sum(story.info.ngrams)
    for text in ("", "The fox ", "A green crow hid the "):
        assert sum(pruned.distribution(text).values()) == approx(1, abs=1e-4)
