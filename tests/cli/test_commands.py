import json
import os
import signal
import socket
import subprocess
import sys

import pytest

import ngram
from tests.support import texts
from tests.support.server import ROOT


@pytest.fixture
def run(tmp_path):
    def run(*arguments, stdin="", fails=False):
        done = subprocess.run(
            [sys.executable, "-m", "ngram", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
        )
        assert bool(done.returncode) == fails, done.stderr
        assert len(done.stderr.splitlines()) == fails, done.stderr
        return done.stderr if fails else done.stdout

    return run


def test_train_from_a_pipe_then_query(run):
    assert "9 words in 3 sentences" in run(
        "train", "-", "-o", "m.ngram", stdin="the cat sat\nthe cat ran\nthe dog sat"
    )
    options = "--model", "m.ngram", "--method", "mle", "--order", 2
    assert run("suggest", "the ", "-k", 2, *options) == "cat\t0.6667\ndog\t0.3333\n"
    assert "perplexity 1.32" in run("score", "the cat sat", *options)
    assert json.loads(run("score", "the dog ran", "--json", *options))["perplexity"] is None
    assert run("generate", "the dog", "--sentences", 1, *options) == "the dog sat\n"
    found = json.loads(run("evaluate", "-", "--typing", "--json", *options, stdin="the cat ate"))
    assert (found["tokens"], found["unknown"], found["top1"]) == (4, 1, 2 / 3)


def test_score_gives_one_line_for_each_line(run, story, story_file):
    lines = ["The fox hid. Twice.", "", "zebra"]
    printed = run("score", "--file", "-", "--model", story_file, stdin="\n".join(lines))
    rows = [line.split("\t") for line in printed.splitlines()]
    assert [row[3] for row in rows] == lines
    assert float(rows[0][0]) == pytest.approx(story.score(lines[0]).log10, abs=1e-4)


def test_convert_both_ways(run, story, story_file, tmp_path):
    assert "Kneser-Ney part" in run("convert", story_file, "a.arpa.gz")
    run("convert", "a.arpa.gz", "b.ngram")
    expected = story.score("The fox hid.", method="kneser-ney").log10
    assert ngram.load(tmp_path / "b.ngram").score("The fox hid.").log10 == pytest.approx(
        expected, abs=1e-4
    )


def test_text_cannot_steer_the_terminal(run):
    run("train", "-", "-o", "m.ngram", "--tokenized", stdin="plain words " * 99 + "a\x1b[2Jb")
    assert "a\\u001b[2Jb" in run("suggest", "a", "--model", "m.ngram")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "missing.txt", "-o", "m.ngram"], "Cannot read missing.txt"),
        (["train", "book.txt", "-o", "book.txt"], "not a model file, so it was left alone"),
        (["train", "book.txt", "-o", "m.ngram", "--order", "9"], "from 1 to 6"),
        (["suggest", "a", "--model", "book.txt"], "use train"),
        (["suggest"], "Missing argument"),
        (["score", " ", "--model", "classroom"], "nothing to score"),
    ],
)
def test_a_users_error_is_one_line(run, tmp_path, arguments, message):
    (tmp_path / "book.txt").write_text("my only copy")
    assert message in run(*arguments, fails=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my only copy"]


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in run("--port", port, fails=True)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_save_leaves_nothing_behind(tmp_path, number):
    (tmp_path / "book.txt").write_text(texts.story(5))
    interrupt = f"import os; os.fsync = lambda _: os.kill(os.getpid(), {number:d}) or os.getpid()"
    command = [sys.executable, "-c", f"{interrupt}\nfrom ngram.cli import main; main()"]
    done = subprocess.run(
        [*command, "train", tmp_path / "book.txt", "-o", tmp_path / "m.ngram"],
        capture_output=True,
        cwd=ROOT,
    )
    assert (done.returncode, done.stderr.strip()) == (128 + number, b"")
    assert [path.name for path in tmp_path.iterdir()] == ["book.txt"]
