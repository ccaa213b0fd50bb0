import shutil
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ngram
from ngram.store.shelf import Shelf
from tests.support import texts

FORMAT_1 = Path(__file__).parent / "format-1"
corpora = st.text("abcé猫 .\n", min_size=1, max_size=60).filter(str.strip)


@given(corpora, st.integers(1, 6), st.booleans())
def test_a_saved_model_is_the_same_model(tmp_path_factory, text, order, tokenized):
    model = texts.train(text, order=order, tokenized=tokenized)
    path = tmp_path_factory.mktemp("saved") / "a.ngram"
    model.save(path)
    loaded = ngram.load(path)
    assert loaded.info == model.info
    assert loaded.generate(text, seed=1) == model.generate(text, seed=1)


@given(st.data())
def test_any_cut_or_changed_byte_is_noticed(story_file, data):
    content = bytearray(story_file.read_bytes())
    place = data.draw(st.one_of(st.integers(0, 64), st.integers(0, len(content) - 1)))
    content[place] ^= 0x10
    for damaged in (content, content[:place]):
        story_file.with_name("damaged.ngram").write_bytes(damaged)
        with pytest.raises(ngram.NgramError, match=r"damaged|neither a model|Upgrade"):
            ngram.load(story_file.with_name("damaged.ngram"))


def test_a_newer_format_asks_for_an_upgrade(story_file, tmp_path):
    content = bytearray(story_file.read_bytes())
    struct.pack_into("<I", content, 8, 2)
    (tmp_path / "new.ngram").write_bytes(content)
    with pytest.raises(ngram.NgramError, match=r"has format 2.*Upgrade"):
        ngram.load(tmp_path / "new.ngram")


def test_a_foreign_file_is_neither_loaded_nor_overwritten(story, tmp_path):
    (tmp_path / "diary.txt").write_text("Dear diary")
    with pytest.raises(ngram.NgramError, match="neither a model file nor an ARPA file"):
        ngram.load(tmp_path / "diary.txt")
    with pytest.raises(ngram.NgramError, match="left alone"):
        story.save(tmp_path / "diary.txt")
    assert (tmp_path / "diary.txt").read_text() == "Dear diary"


def test_a_failed_save_keeps_the_old_file(story_file, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = Path(shutil.copy(story_file, tmp_path))
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ngram.NgramError, match="No space left"):
        texts.train("other words").save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == story_file.read_bytes()


def test_format_1_still_opens(tmp_path, monkeypatch):
    """Every release must open these files as they are. Never make them again."""
    shutil.copytree(FORMAT_1, tmp_path / "models")
    monkeypatch.setenv("NGRAM_HOME", str(tmp_path))
    (stored,) = Shelf().all()
    model = ngram.load(Shelf().model_path(stored.id))
    assert (stored.name, stored.info) == ("Format 1", model.info)
    perplexities = model.compare("The fox hid a Zorblax, and the fox hid.").perplexities
    assert perplexities["kneser-ney"][-1] == pytest.approx(32.69068)
    assert perplexities["interpolation"][-1] == pytest.approx(51.37655)
    assert perplexities["mixture"][-1] == pytest.approx(42.51296)
    assert texts.offered(model, "in Olso")[0] == "Oslo"
    assert model.explain("in Oslo", 1).excerpts
    assert ngram.load(FORMAT_1 / "imported.ngram").score("a b").log10 == pytest.approx(-0.9)
