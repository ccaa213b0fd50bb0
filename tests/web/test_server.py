"""The real server, when things go wrong."""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection

import psutil
import pytest

from tests.support import texts
from tests.support.server import Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process controls")
LONG = {"text": texts.story(6000)}


@pytest.fixture
def server(tmp_path, story_file):
    with Server(tmp_path, "--model", str(story_file), "--max-upload-mb", "5") as server:
        yield server


@pytest.fixture
def kept(server, tmp_path):
    """Stores a model. Returns a check that it still answers, and that no other is stored."""
    _, started = server.call("POST", "/api/models", {"text": "keep this safe"})
    server.finished(started)
    wait_until(lambda: not list(tmp_path.glob("models/jobs/*/")))

    def check():
        query = {"text": "keep ", "model": started["id"]}
        assert server.call("POST", "/api/suggest", query, started["token"])[0] == 200
        assert len(list(tmp_path.glob("**/*.ngram*"))) == 1
        assert not list(tmp_path.glob("models/jobs/*/inputs"))

    return check


def worker_of(server):
    while True:
        for process in psutil.Process(server.process.pid).children(recursive=True):
            with suppress(psutil.Error):
                if "ngram.web.worker" in process.cmdline():
                    return process
        time.sleep(0.01)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def copies_of(server):
    """Its other processes, once they all answer."""
    assert {server.call("GET", "/healthz")[0] for _ in range(40)} == {200}
    return psutil.Process(server.process.pid).children()


@pytest.mark.parametrize(
    "moment",
    ["models/jobs/*/status.json", "models/jobs/*/output/*model.ngram*"],
    ids=["training", "saving"],
)
def test_a_killed_server_leaves_no_half_model(server, kept, tmp_path, moment):
    _, started = server.call("POST", "/api/models", LONG)
    worker = worker_of(server)
    overseer = worker.parent()
    overseer.suspend()  # so that it cannot finish the job before the moment is seen
    wait_until(lambda: list(tmp_path.glob(moment)))
    overseer.kill()
    server.stop(kill=True)
    wait_until(lambda: has_ended(worker))
    assert "server stopped during training" in server.start().finished(started)["error"]
    kept()


def test_a_killed_worker_is_reported(server, kept):
    _, started = server.call("POST", "/api/models", LONG)
    worker_of(server).kill()
    assert "stopped unexpectedly" in server.finished(started)["error"]
    kept()


@pytest.mark.parametrize("kill", [False, True])
def test_every_process_of_the_server_stops_with_it(server, kill):
    (copy,) = copies_of(server)
    assert server.stop(kill) == ""
    wait_until(lambda: has_ended(copy))
    assert server.start().call("GET", "/healthz")[0] == 200


def test_the_other_processes_answer_when_one_is_killed(server):
    (copy,) = copies_of(server)
    copy.kill()
    wait_until(lambda: has_ended(copy) and copy.num_threads() == 1)  # then its socket is closed
    assert {server.call("GET", "/healthz")[0] for _ in range(20)} == {200}


def test_a_second_server_cannot_share_the_port(server, tmp_path):
    second = Server(tmp_path, *server.flags)
    second.port = server.port
    with pytest.raises(RuntimeError, match="is in use"):
        second.start()


def test_a_disk_that_fills_up_is_reported(server, kept, program, tmp_path):
    server.stop()
    server.wrapper = [program("prlimit"), "--fsize=200000"]
    _, started = server.start().call("POST", "/api/models", {"text": texts.story()})
    error = server.finished(started)["error"]
    assert "has room" in error
    assert str(tmp_path) not in error
    kept()


def test_a_read_only_folder_still_serves(server, kept, program, tmp_path):
    server.stop()
    if os.geteuid() == 0:  # root would write anyway
        server.wrapper = [program("setpriv"), "--bounding-set=-dac_override"]
    subprocess.run(["chmod", "-R", "a-w", tmp_path], check=True)
    try:
        status, answer = server.start().call("POST", "/api/models", {"text": "more"})
        assert status == 400
        assert "can be written to" in answer["error"]
        kept()
        server.stop()
        server.flags = ("--model", "classroom")
        with pytest.raises(RuntimeError, match=r"\AError: Cannot write .*NGRAM_HOME.*\n\Z"):
            server.start()
    finally:
        subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)


def test_two_first_starts_at_once_build_one_model(tmp_path):
    with ThreadPoolExecutor() as pool:
        servers = list(pool.map(Server.start, [Server(tmp_path), Server(tmp_path)]))
    answers = [server.call("POST", "/api/suggest", {"text": "thank you "}) for server in servers]
    assert [server.stop() for server in servers] == ["", ""]
    assert answers[0] == answers[1]
    assert answers[0][0] == 200
    assert len(list(tmp_path.glob("builtin/*ngram*"))) == 1


def test_sigterm_stops_it_cleanly_and_nothing_typed_is_logged(server):
    for path in ("/api/score", "/api/plum42"):
        assert server.call("POST", path, {"text": "plum42"})[0] < 500
    assert server.stop() == ""
    assert server.process.returncode == 0


@pytest.mark.parametrize("paths", [["/suggest"] * 3, ["/suggest", "/send"], ["/send", "/suggest"]])
def test_requests_that_arrive_together_are_all_answered(server, paths):
    head = "POST {} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n"
    last = "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(("".join(map(head.format, paths)) + last).encode())
        with connection.makefile("rb") as answers:
            assert answers.read().count(b"HTTP/1.1 200 OK") == len(paths) + 1


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.request("POST", "/api/models", headers={"Content-Length": "9000000000"})
    response = connection.getresponse()
    assert response.status == 413
    assert b'{"error":"That is too much at once. The limits are 5 MB' in response.read()


def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [os.path.join(os.path.dirname(sys.executable), "schemathesis"), "run"]
    options = [
        "--checks",
        checks,
        "--max-examples",
        "25",
        "--seed",
        "1",
        "--phases",
        "coverage,fuzzing",
    ]
    done = subprocess.run(
        [*command, f"{server.url}/api/openapi.json", *options],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout[-5000:]
    assert server.stop() == ""
