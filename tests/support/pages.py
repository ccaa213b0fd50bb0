"""Steps that browser tests share."""

from playwright.sync_api import expect


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def send(page, text, action="Send"):
    """Returns the new turn."""
    before = page.locator(".turn").count()
    page.fill("#message", text)
    button(page, action).click()
    turn = page.locator(".turn").nth(before)
    expect(turn.locator(".word").first).to_be_visible()
    return turn


def words_and_numbers(turn):
    expect(turn.locator(".word").first).to_be_visible()
    return turn.locator(".word").evaluate_all("words => words.map(word => word.ariaLabel)")


def train(page, text, name):
    button(page, "Your text").click()
    page.get_by_label("Or paste text").fill(text)
    page.locator("#upload-form").get_by_label("Name").fill(name)
    button(page, "Train").click()
    button(page, "Start typing").click()
    expect(page.locator("#model option:checked")).to_have_text(name)


def link_of(page, turn):
    button(turn, "Share").click()
    expect(button(page, "Copy link")).to_be_visible()
    link = page.get_by_label("Link", exact=True).input_value()
    page.keyboard.press("Escape")
    return link
