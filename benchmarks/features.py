"""Every feature through every interface, on a small, a medium and a large model."""

import json
import shutil
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

import ngram
from benchmarks.data import Data
from benchmarks.measure import milliseconds, ours, percentile, row, seconds, shown, table
from tests.support.server import Server

# From a key going down to the frame after its suggestions arrive.
_STOPWATCH = """() => {
  window.delays = [];
  let down;
  addEventListener("keydown", (event) => (down = event.timeStamp), true);
  new MutationObserver(() => {
    const [since, painted] = [down, new MessageChannel()];
    painted.port1.onmessage = () => since && delays.push(performance.now() - since);
    requestAnimationFrame(() => painted.port2.postMessage(0));
  }).observe(document.querySelector("#suggestions"), { childList: true });
}"""


def run(data: Data) -> None:
    novel = data.scratch / "novel.ngram"
    ngram.train(data.texts[0]).save(novel)
    paths = [novel, data.model("chat"), data.model("swiftkey")]
    table("Features, median ms (p99)", "feature", "through", *(path.stem for path in paths))
    with (
        Server(data.scratch, *(f"--model={path}" for path in paths)) as server,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        columns = [dict(_timings(data, path, server, page)) for path in paths]
        for key in columns[0]:
            row(*key, *(column[key] for column in columns))
        table("Waiting", "from", "to", "s")
        page.goto(server.url)
        row(
            "a novel chosen in the page",
            "its first suggestion",
            seconds(lambda: _upload(page, data)),
        )
    for start in ("the first start", "a later start"):
        fresh = Server(data.scratch / "fresh")
        row(start, "an answer", seconds(lambda: fresh.start().call("GET", "/healthz")))  # noqa: B023
        fresh.stop()


def _summary(times: list[float]) -> str:
    spread = f" ({percentile(times, 99):.3g})" if len(times) >= 100 else ""
    return shown(percentile(times)) + spread


def _requests(data: Data) -> Iterator[tuple[str, str, list[dict[str, Any]]]]:
    drafts, lines = data.keystrokes("chat", 1000), list(filter(None, data.lines("chat", "test")))
    texts = [{"text": line[:200]} for line in lines if len(line.split()) > 5][:100]
    yield "suggest", "suggest", [{"text": draft} for draft in drafts]
    yield (
        "suggest, 30 messages of history",
        "suggest",
        [{"text": text, "history": lines[i // 20 :][:30]} for i, text in enumerate(drafts)],
    )
    yield "generate", "generate", [{"text": draft, "seed": 1} for draft in drafts[::10]]
    yield "score", "score", texts
    yield "score 100,000 characters", "score", [{"text": "\n".join(lines)[:100_000]}] * 3
    yield "explain", "explain", [{**text, "index": 3} for text in texts]
    yield "compare", "compare", texts[:10]


def _timings(
    data: Data, path: Path, server: Server, page: Page
) -> Iterator[tuple[tuple[str, str], str]]:
    model, connection = ngram.load(path), HTTPConnection("127.0.0.1", server.port)

    def post(address: str, body: str, kind: str) -> None:
        connection.request("POST", address, body.encode(), {"Content-Type": f"application/{kind}"})
        response = connection.getresponse()
        if response.read() and response.status != 200:
            raise RuntimeError(f"{address} gave {response.status}")

    def time_each(feature: str, task: str, queries: list[dict[str, Any]]) -> Iterator[Any]:
        yield (
            (feature, "Python"),
            _summary(milliseconds(lambda q: getattr(model, task)(**q), queries)),
        )
        named = [{**query, "model": path.stem} for query in queries]
        times = milliseconds(
            lambda body: post(f"/api/{task}", body, "json"), map(json.dumps, named)
        )
        yield (feature, "JSON API"), _summary(times)
        if task in ("suggest", "generate", "score"):
            address = "/suggest" if task == "suggest" else "/send"
            forms = [urlencode({**query, "action": task}, doseq=True) for query in named]
            times = milliseconds(lambda body: post(address, body, "x-www-form-urlencoded"), forms)
            yield (feature, "the page's route"), _summary(times)
        if feature in ("suggest", "generate", "score"):
            costs = [ours(task, "--model", path, "--", query["text"]) for query in queries[:5]]
            yield (feature, "command line"), _summary([1000 * cost.seconds for cost in costs])

    for request in _requests(data):
        yield from time_each(*request)
    page.goto(server.url)
    page.select_option("#model", path.stem)
    page.evaluate(_STOPWATCH)
    for line in list(filter(None, data.lines("chat", "typing")))[:8]:
        page.locator("#message").press_sequentially(line[:40], delay=110)
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.press("Delete", delay=110)
    delays = page.evaluate("delays")
    yield ("key to painted suggestion, p95", "Chromium"), f"{percentile(delays, 95):.3g}"


def _upload(page: Page, data: Data) -> None:
    page.get_by_role("button", name="Your text").click()
    page.set_input_files("[type=file]", data.texts[0])
    page.click("#train")
    page.click("#start-typing")
    with page.expect_response("**/suggest"):
        page.keyboard.type("a")
