import re
import subprocess
import sys

import pytest

import ngram
from ngram.store import builtin
from ngram.store.corpora import voices
from ngram.store.corpora.chat import Sieve


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("write to someone@example.com", False),
        ("call 555-010-1234", False),
        ("see www.example.org", False),
        ("My name is Quentin", False),
        ("Hi, I'm Quentin and I like ducks", False),
        ("aaaaaaaaaa", False),
        ("we are top of the leaderboard", False),
        ("my brother is gay", True),
        ("I'm Jewish, and I'm Canadian", True),
        ("the sex of the baby is a secret", True),
    ],
)
def test_which_chat_messages_stay(message, kept):
    assert Sieve([message]).keeps(message) == kept


def test_the_chat_model_lacks_the_campus_vocabulary(chat):
    assert chat.score("BYU leaderboard").unknown == 2
    assert chat.info.words > 1_500_000


@pytest.mark.parametrize(
    ("name", "documents", "clutter"),
    [
        ("shakespeare", voices.plays, r"\bExeunt\b|\*\*|\bSCENE\b"),
        ("sotu", voices.speeches, r"[\[(](?i:applause|laughter)"),
    ],
)
def test_the_voices_are_cleaned(name, documents, clutter):
    if not builtin.BUILTINS[name].installed:
        pytest.skip("the voices extra is not installed")
    text = "\n".join(documents())
    assert len(text) > 2_000_000
    assert not re.findall(clutter, text)


def test_a_changed_recipe_rebuilds_and_removes_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setenv("NGRAM_HOME", str(tmp_path))
    classroom = builtin.BUILTINS["classroom"]
    first = classroom.ensure()
    monkeypatch.setitem(vars(classroom), "_recipe", "changed")
    assert classroom.ensure().exists()
    assert not first.exists()


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ngram.NgramError, match="chat, shakespeare, sotu, classroom"):
        ngram.load("chta")


def test_importing_the_package_loads_no_flask():
    code = "import sys, ngram; ngram.load('classroom').suggest(''); print('flask' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
