import gzip
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ngram
from tests.support import texts


def ask(client, model, headers=None):
    return client.post("/api/suggest", json={"text": "secret ", "model": model}, headers=headers)


def test_a_model_is_trained_on_everything_and_reported_on(client, upload, story):
    model, _ = upload(client, texts.story())
    assert (model["name"], model["info"]["words"]) == ("diary", story.info.words)
    assert len(model["report"]["samples"]) == 3
    assert model["report"]["perplexity_by_order"][0] > model["report"]["perplexity_by_order"][-1]
    assert 0.5 < model["report"]["keystrokes_saved"] < 1


def test_only_its_owner_has_a_model(client, upload):
    model, owner = upload(client)
    path = f"/api/models/{model['id']}"
    assert ask(client, model["id"], owner).json["suggestions"][0]["word"] == "plum42"
    for other in ({}, {"Authorization": "Bearer " + "x" * 43}):
        assert len(client.get("/api/models", headers=other).json["models"]) == 1
        refused = [
            ask(client, model["id"], other),
            ask(client, model["id"] + ".", other),
            client.get(path, headers=other),
            client.get(path + "/file", headers=other),
            client.patch(path, json={"shared": True}, headers=other),
            client.delete(path, headers=other),
        ]
        assert {response.status_code for response in refused} == {404}


def test_rename_download_restart_and_delete(make_app, upload, tmp_path):
    model, owner = upload(make_app().test_client())
    client, path = make_app().test_client(), f"/api/models/{model['id']}"
    renamed = client.patch(path, json={"name": '../é"\r\nX: 1'}, headers=owner).json
    assert renamed["name"] == '../é" X: 1'
    with client.get(path + "/file", headers=owner) as response:
        assert response.headers["Content-Disposition"].startswith(
            'attachment; filename="___e_ X_ 1.ngram"'
        )
        (tmp_path / "mine.ngram").write_bytes(response.data)
    assert ngram.load(tmp_path / "mine.ngram").info.words == 3
    listed = json.loads(
        subprocess.check_output([sys.executable, "-m", "ngram", "models", "--json"])
    )
    assert ngram.load(listed[-1]["path"]).info.words == 3
    assert client.delete(path, headers=owner).status_code == 204
    assert ask(client, model["id"], owner).status_code == 404
    assert not list(tmp_path.glob("home/**/*.ngram"))


def test_sharing_gives_use_alone_and_can_be_revoked(client, upload):
    model, owner = upload(client)

    def share(shared):
        return client.patch(
            f"/api/models/{model['id']}", json={"shared": shared}, headers=owner
        ).json["address"]

    address = share(True)
    assert share(True) == address
    assert ask(client, address).status_code == 200
    assert ask(client, address[:-1]).status_code == 404
    assert client.get(f"/api/models/{address}").json["report"] is None
    assert client.get(f"/api/models/{address}/file").status_code == 403
    assert client.delete(f"/api/models/{address}").status_code == 403
    assert share(False) is None
    assert share(True) != address
    assert ask(client, address).status_code == 404


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.7\n\0", "diary.txt is a PDF"),
        (gzip.compress(b"ha " * 10**6), "over the limit of 1 MB"),
    ],
    ids=["pdf", "unpacked"],
)
def test_a_failure_says_why_and_keeps_no_text(make_app, upload, tmp_path, content, message):
    model, _ = upload(make_app(max_text_mb=1).test_client(), content)
    assert model["state"] == "failed"
    assert message in model["error"]
    assert not list(tmp_path.glob("home/models/jobs/*/inputs"))


def test_an_upload_over_the_limit_is_refused(make_app):
    response = (
        make_app(max_upload_mb=0.1).test_client().post("/api/models", json={"text": "a " * 400_000})
    )
    assert response.status_code == 413
    assert "0.1 MB" in response.json["error"]


def test_a_full_quota_refuses_new_models_and_deletes_none(make_app, upload):
    client = make_app(quota_mb=0.05).test_client()
    first, owner = upload(client)
    assert "space for models is full" in upload(client, texts.story(50))[0]["error"]
    assert client.post("/api/models", json={"text": texts.story()}).status_code == 413
    assert ask(client, first["id"], owner).status_code == 200


def test_an_expiry_is_shown_and_kept(make_app, upload, tmp_path):
    client = make_app(expire_hours=24, temporary=True).test_client()
    model, owner = upload(client)
    assert model["expires"]
    assert "deleted after 24 hours" in client.get("/").text
    assert "Models here are temporary" in client.get("/").text
    assert ask(make_app(expire_hours=1e-9).test_client(), model["id"], owner).status_code == 404
    assert not list(tmp_path.glob("home/**/*.ngram"))


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's list of mapped files")
def test_a_model_that_another_worker_deleted_frees_its_space(make_app, upload, monkeypatch):
    monkeypatch.setattr("ngram.web.opened.CHECK_SECONDS", 0)
    first, second = make_app().test_client(), make_app().test_client()
    model, owner = upload(first)
    assert ask(first, model["id"], owner).status_code == 200
    assert model["id"] in Path("/proc/self/maps").read_text()
    second.delete(f"/api/models/{model['id']}", headers=owner)
    first.get("/healthz")
    assert model["id"] not in Path("/proc/self/maps").read_text()


def test_another_worker_can_cancel_a_job(make_app, tmp_path):
    first, second = make_app().test_client(), make_app().test_client()
    started = first.post("/api/models", json={"text": texts.story(3000)})
    owner = {"Authorization": f"Bearer {started.json['token']}"}
    assert second.get(started.location, headers=owner).json["state"] == "training"
    assert second.delete(started.location, headers=owner).status_code == 204
    assert first.get(started.location, headers=owner).status_code == 404
    while list(tmp_path.glob("home/models/jobs/*/")):
        time.sleep(0.05)
    assert not list(tmp_path.glob("home/**/*.ngram"))
