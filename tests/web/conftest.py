import io
import time

import pytest

from ngram.web.config import Config
from ngram.web.factory import create_app


@pytest.fixture
def make_app(story_file, tmp_path, monkeypatch):
    monkeypatch.setenv("NGRAM_HOME", str(tmp_path / "home"))
    return lambda **config: create_app(Config(**{"model": [str(story_file)], **config}))


@pytest.fixture
def client(make_app):
    return make_app().test_client()


@pytest.fixture
def upload():
    """Trains through the API. Returns the model's listing, and its owner's headers."""

    def upload(client, text="secret plum42 recipe", filename="diary.txt", headers=None, **fields):
        files = (io.BytesIO(text.encode() if isinstance(text, str) else text), filename)
        started = client.post("/api/models", data={"files": files, **fields}, headers=headers)
        assert started.status_code == 202, started.json
        headers = {"Authorization": f"Bearer {started.json['token']}"}
        while (model := client.get(started.location, headers=headers).json)["state"] == "training":
            time.sleep(0.05)
        return model, headers

    return upload
