import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.server import Server

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser(program):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def server(home, chat):
    with Server(home) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh profile. A console error or an outside request fails the test."""
    contexts, faults = [], []

    def visit(url, width=1280, scheme="light", failing=False):
        context = browser.new_context(
            viewport={"width": width, "height": 780}, color_scheme=scheme, has_touch=width < 500
        )
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(60_000)
        contexts.append(context)
        page, origin = context.new_page(), "/".join(url.split("/")[:3])
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
        if not failing:
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(url)
        expect(page.locator("#suggestions button").first).to_be_visible()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def check():
    """Checks the page as it stands: no axe violation, and nothing wider than the screen."""

    def check(page):
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
