import json

import msgspec
import pytest

from ngram.settings import LONGEST_TEXT


@pytest.mark.parametrize(
    ("task", "query"),
    [
        ("suggest", {"text": "The fox ", "k": 2, "history": ["A crow hid."]}),
        ("generate", {"text": "The fox", "seed": 7}),
        ("score", {"text": "The fox hid", "method": "mle"}),
        ("explain", {"text": "The fox hid", "index": 1}),
        ("compare", {"text": "The fox hid"}),
        ("bigrams", {"text": "The fox hid"}),
    ],
)
def test_json_has_the_python_result(client, story, task, query):
    expected = json.loads(msgspec.json.encode(getattr(story, task)(**query)))
    assert client.post(f"/api/{task}", json=query).json == expected


def test_an_infinite_perplexity_is_null(client):
    found = client.post("/api/score", json={"text": "zebra", "method": "mle"}).json
    assert found["perplexity"] is None
    assert found["tokens"][-1]["text"] == "</s>"


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("{", 400, "JSON object"),
        ("[]", 400, "JSON object"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        ('{"text": 5}', 400, "text must be"),
        ('{"k": 101}', 400, "from 1 to 100"),
        ('{"model": 5}', 400, "model must be"),
        ('{"model": "other"}', 404, "no such model"),
        pytest.param(json.dumps({"text": "a" * (LONGEST_TEXT + 1)}), 400, "100,000", id="text"),
        pytest.param(json.dumps({"history": ["a"] * 1001}), 400, "1,000 items", id="history"),
        pytest.param(" " * 3_000_001, 413, "3 MB", id="body"),
    ],
)
def test_a_bad_request_says_what_is_wrong(client, body, status, message):
    response = client.post("/api/suggest", data=body)
    assert response.status_code == status
    assert message in response.json["error"]


def test_the_longest_text_fits_however_it_is_escaped(client):
    text = "😀 " * (LONGEST_TEXT // 2)
    assert client.post("/api/suggest", json={"text": text, "history": [text]}).status_code == 200


def test_one_visitors_words_never_reach_another(client):
    def offered(**query):
        return [
            each["word"] for each in client.post("/api/suggest", json=query).json["suggestions"]
        ]

    assert offered(text="plu", history=["code plum42"]) == ["plum42"]
    assert offered(text="plu") == []


def test_only_the_named_models_are_served(client, story_file):
    assert [model["id"] for model in client.get("/api/models").json["models"]] == ["story"]
    for name in ("chat", str(story_file), "../story", "story.ngram"):
        assert client.post("/api/score", json={"text": "a", "model": name}).status_code == 404


def test_the_operator_can_block_words(make_app, tmp_path):
    (tmp_path / "words.txt").write_text("Fox\r\ncrow, queen\r\n", "utf-16")
    client = make_app(block=str(tmp_path / "words.txt")).test_client()
    found = client.post("/api/suggest", json={"text": "The ", "k": 100}).json["suggestions"]
    assert {each["word"] for each in found} & {"fox", "crow", "queen", "judge"} == {"judge"}
