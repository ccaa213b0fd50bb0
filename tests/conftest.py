import os
import random
import shutil

import pytest
from hypothesis import settings

import ngram
from tests.support import texts

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never touch the user's own models or settings."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NGRAM_") or name == "PORT"]:
            patch.delenv(name)
        patch.setenv("NGRAM_HOME", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def seeds(monkeypatch):
    """Replies that ask for no seed are the same in every run."""
    chance = random.Random(0)
    monkeypatch.setattr("ngram.tasks.generate.SystemRandom", lambda: chance)


@pytest.fixture(scope="session")
def chat(home):
    return ngram.load("chat")


@pytest.fixture(scope="session")
def story():
    return texts.train(texts.story())


@pytest.fixture(scope="session")
def story_file(story, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "story.ngram"
    story.save(path)
    return path


@pytest.fixture(scope="session")
def program():
    """Finds a program. Without it a test is skipped, except in CI."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        if found is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
        return found

    return find
