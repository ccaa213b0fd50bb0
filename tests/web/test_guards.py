import pytest
from limits import RateLimitItemPerHour

from ngram.web import throttle
from ngram.web.config import configure

QUERY = {"text": "The "}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1", 200),
        ("[::1]:80", 200),
        ("demo.example:443", 200),
        ("evil.example", 400),
        ("localhost.evil.example", 400),
    ],
)
def test_a_loopback_server_answers_only_to_named_hosts(make_app, host, status):
    client = make_app(allow_host=["Demo.example"]).test_client()
    assert client.get("/", headers={"Host": host}).status_code == status
    assert client.get("/healthz", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Origin": "https://evil.example"}, 403),
    ],
)
def test_other_sites_cannot_post(client, headers, status):
    response = client.post("/api/suggest", json=QUERY, headers=headers)
    assert response.status_code == status
    assert "Access-Control-Allow-Origin" not in response.headers


def test_a_named_origin_gets_the_api_but_not_the_cookie(make_app):
    client = make_app(cors=["https://app.example/"]).test_client()
    headers = {"Origin": "https://app.example", "Sec-Fetch-Site": "cross-site"}
    for response in (
        client.options("/api/suggest", headers=headers),
        client.post("/api/suggest", json=QUERY, headers=headers),
    ):
        assert response.status_code == 200
        assert response.headers["Access-Control-Allow-Origin"] == "https://app.example"
        assert "Access-Control-Allow-Credentials" not in response.headers
    assert client.post("/models", data={"text": "a"}, headers=headers).status_code == 403


@pytest.mark.parametrize("path", ["/", "/nowhere", "/api/models", "/static/main.js"])
def test_every_response_has_the_strict_headers(client, path):
    with client.get(path) as response:
        assert "script-src 'self';" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]
        assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    ("config", "peer", "allowed"),
    [
        ({}, "127.0.0.1", True),
        ({}, "192.0.2.1", False),
        ({"host": "0.0.0.0"}, "127.0.0.1", False),
        ({"host": "0.0.0.0", "uploads": True}, "192.0.2.1", True),
        ({"uploads": False}, "127.0.0.1", False),
    ],
)
def test_uploads_are_on_for_loopback_alone(make_app, config, peer, allowed):
    client = make_app(**config).test_client()
    response = client.post("/api/models", json={}, environ_base={"REMOTE_ADDR": peer})
    assert ("Uploads are off" not in response.json["error"]) == allowed


@pytest.mark.parametrize(("header", "last_status"), [("X-Forwarded-For", 400), (None, 429)])
def test_uploads_are_limited_for_each_visitor_behind_a_proxy(
    make_app, monkeypatch, header, last_status
):
    monkeypatch.setattr(throttle, "UPLOADS_PER_ADDRESS", RateLimitItemPerHour(2))
    client = make_app(client_header=header).test_client()
    chains = ["192.0.2.1", "a, 192.0.2.1", "b, 192.0.2.1", "192.0.2.1, 192.0.2.2"]
    responses = [
        client.post("/api/models", json={}, headers={"X-Forwarded-For": c}) for c in chains
    ]
    assert [response.status_code for response in responses] == [400, 400, 429, last_status]
    assert responses[2].headers["Retry-After"]


@pytest.mark.parametrize(("host", "status"), [("127.0.0.1", 200), ("0.0.0.0", 429)])
def test_queries_are_limited_only_in_public(make_app, monkeypatch, host, status):
    monkeypatch.setattr(throttle, "POINTS_PER_ADDRESS", RateLimitItemPerHour(3))
    client = make_app(host=host).test_client()
    assert [client.post("/api/suggest", json=QUERY).status_code for _ in range(4)][2:] == [
        200,
        status,
    ]


def test_a_fault_logs_nothing_that_was_typed(client, monkeypatch, caplog):
    def fail(self, text):
        raise KeyError(text)

    monkeypatch.setattr("ngram.Model.score", fail)
    query = {"text": "plum42"}
    assert client.post("/api/score", json=query).status_code == 500
    assert "KeyError" in caplog.text
    assert "plum42" not in caplog.text


def test_flags_win_over_variables(monkeypatch):
    for name, value in {
        "PORT": "9000",
        "NGRAM_JOBS": "3",
        "NGRAM_UPLOADS": "true",
        "NGRAM_CORS": "a, b",
    }.items():
        monkeypatch.setenv(name, value)
    config = configure({"jobs": "2"})
    assert (config.port, config.jobs, config.uploads, config.cors) == (9000, 2, True, ["a", "b"])
