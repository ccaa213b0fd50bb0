"""The page's routes, without a browser."""

import html
import re
import shlex

import pytest

from ngram.web import links
from ngram.web.turns import Turn
from tests.support import texts
from tests.support.server import ROOT

HTMX = {"HX-Request": "true"}


def field(page, pattern):
    return html.unescape(re.search(pattern, page)[1])


def turn_of(page):
    return field(page, r'name="turn" value="([^"]*)"')


def numbers(page):
    return re.findall(r'aria-label="([^"]*%)"', page)


def link_of(client, page):
    return field(
        client.post("/share", data={"turn": turn_of(page)}).text, r'id="link" value="(.*?)"'
    )


def act(client, page, action):
    return client.post("/turn", data={"turn": turn_of(page), "action": action}).text


def test_script_and_style_stay_under_150_kb():
    assert sum(path.stat().st_size for path in ROOT.glob("static/**/*.*")) < 150_000


@pytest.mark.parametrize(
    "actions", [[], ["again"], ["more"], ["branch 4 ladder"], ["more", "rescore laplace 2"]]
)
def test_a_link_shows_the_same_words_and_numbers_on_another_server(make_app, actions):
    client = make_app().test_client()
    page = client.post("/send", data={"text": "The crow hid the fox", "temperature": "1.5"}).text
    for action in actions:
        page = act(client, page, action)
    opened = make_app().test_client().get(link_of(client, page)).text
    assert numbers(opened) == numbers(page) != []
    one_line = " ".join(Turn.read(turn_of(opened)).message.text.split())
    assert one_line[:40] in field(opened, 'og:title" content="(.*?)"')


def test_a_link_carries_nothing_of_the_question(client):
    page = client.post("/send", data={"text": "Plum42 was in Oslo that morning."}).text
    assert Turn.read(turn_of(page)).message.openings[0].ending
    message = links.unpack(link_of(client, page).rpartition("/")[2])
    assert "Plum42" not in message.text
    assert not message.openings[0].ending


def test_a_link_says_when_its_model_changed_or_went(make_app, tmp_path):
    client = make_app().test_client()
    link = link_of(client, client.post("/send", data={"text": "The fox"}).text)
    texts.train("The fox is new.").save(tmp_path / "story.ngram")
    assert (
        "has changed"
        in make_app(model=[str(tmp_path / "story.ngram")]).test_client().get(link).text
    )
    assert "is gone" in make_app(model=["classroom"]).test_client().get(link).text
    assert "cut short" in client.get(link[:-3]).text


def test_text_stays_text_everywhere(client):
    text = """"><script>alert(1)</script>{{7*7}}' """
    page = client.post("/send", data={"text": text}).text
    parts = [
        page,
        client.get(link_of(client, page)).text,
        client.post("/suggest", data={"text": text}).text,
        client.post("/share", data={"turn": turn_of(page)}).text,
        client.post("/inspect", data={"turn": turn_of(page), "index": 3}).text,
        client.post("/models", data={"text": "a", "name": text}).text,
    ]
    assert not any("<script>alert" in part for part in parts)
    assert Turn.read(turn_of(page)).prompt == text


def test_the_curl_snippet_gives_the_same_reply(client):
    page = client.post("/send", data={"text": "The fox's $HOME", "top_k": "5"}).text
    curl = field(
        client.post("/share", data={"turn": turn_of(page)}).text, r'(?s)id="code-curl">(.*?)</pre>'
    )
    _, url, *_, body = shlex.split(curl)
    assert client.post(url, data=body).json["text"] == Turn.read(turn_of(page)).message.text


@pytest.mark.parametrize("method", ["mle", "stupid-backoff", "interpolation", "mixture"])
def test_every_token_can_be_inspected_and_compared(client, method):
    page = client.post(
        "/send", data={"text": "zebra fox", "action": "score", "method": method}
    ).text
    for index in range(3):
        assert (
            "The arithmetic"
            in client.post("/inspect", data={"turn": turn_of(page), "index": index}).text
        )
    assert (
        "∞" in client.post("/compare", data={"turn": turn_of(page), "sentence": "zebra fox"}).text
    )


@pytest.mark.parametrize("path", ["/turn", "/inspect", "/compare", "/share"])
@pytest.mark.parametrize("turn", ["", "[]", '{"id": "a", "prompt": "", "versions": []}'])
def test_a_broken_turn_is_a_readable_error(client, path, turn):
    response = client.post(path, data={"turn": turn}, headers=HTMX)
    assert (response.status_code, response.json) == (
        400,
        {"error": "This message cannot be read. Start a new chat."},
    )
