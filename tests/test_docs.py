"""The manual's `sh` and `python` examples run, and its tables name every setting."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ngram.settings import Training, table
from ngram.web.api import QUERIES
from ngram.web.config import Config
from tests.support import texts
from tests.support.server import ROOT, Server

PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if EXAMPLE.search(text)])
def test_the_examples_run(page, home, chat, program, tmp_path):
    (tmp_path / "book.txt").write_text(texts.story())
    (tmp_path / "test.txt").write_text(texts.story(3, seed=1))
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": search_path, "PYTHONPATH": str(ROOT)}
    runners = {"sh": [program("bash"), "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    prelude = {
        "sh": 'ngram-chat() { python -m ngram "$@"; }; curl() { command curl -fsS "$@"; }\n',
        "python": "",
    }
    with Server(home) as server:
        for language, code in EXAMPLE.findall(PAGES[page]):
            command = [
                *runners[language],
                prelude[language] + code.replace(":8000", f":{server.port}"),
            ]
            done = subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, code + done.stderr


def test_every_setting_and_field_is_documented():
    def missing(kinds, page):
        names = {name for kind in kinds for name in kind.__struct_fields__}
        return sorted(name for name in names if f"`{name}`" not in PAGES[page])

    assert missing([Training, *(query.settings for query in QUERIES.values())], "settings.md") == []
    assert missing([query.result for query in QUERIES.values()], "api.md") == []
    flags = [f"`--{name.replace('_', '-')}" for name in table(Config)]
    assert [flag for flag in flags if flag not in PAGES["deployment.md"]] == []


def test_links_between_pages_lead_somewhere():
    for name, text in PAGES.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        for target in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (folder / target).exists(), f"{name}: {target}"
