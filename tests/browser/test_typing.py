import pytest
from playwright.sync_api import expect

from tests.support.pages import send


@pytest.fixture
def page(visit, server):
    return visit(server.url)


def suggestion(page, word):
    return page.locator("#suggestions button").filter(
        has=page.locator("b").get_by_text(word, exact=True)
    )


def test_taking_a_word_adds_a_space_that_punctuation_removes(page):
    box = page.locator("textarea").first
    strip = page.locator("#suggestions").bounding_box()
    page.keyboard.type("See you Tom")
    suggestion(page, "Tomorrow").click()
    expect(box).to_have_value("See you Tomorrow ")
    assert page.locator("#suggestions").bounding_box() == strip
    page.keyboard.type("!")
    expect(box).to_have_value("See you Tomorrow!")


def test_undo_takes_a_suggestion_back(page):
    page.keyboard.type("see you tomorow")
    suggestion(page, "tomorrow").click()
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator("#message")).to_have_value("see you tomorow")


def test_suggestions_follow_the_caret(page):
    page.fill("#message", "😀 a bi dog")
    for _ in " dog":
        page.keyboard.press("ArrowLeft")
    suggestion(page, "big").click()
    expect(page.locator("#message")).to_have_value("😀 a big dog")


def test_tab_takes_grey_text_until_escape_frees_it(page):
    box = page.locator("#message")
    page.keyboard.type("thank you so m")
    expect(page.locator("#ghost")).to_have_text("uch")
    page.keyboard.press("Tab")
    expect(box).to_have_value("thank you so much ")
    expect(suggestion(page, "for")).to_be_visible()
    page.keyboard.press("Alt+1")
    expect(box).to_have_value("thank you so much for ")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(box).not_to_be_focused()


@pytest.mark.parametrize("event", [{"isComposing": True}, {"keyCode": 229}])
def test_enter_that_confirms_a_composition_does_not_send(page, event):
    page.fill("#message", "猫")
    page.dispatch_event("#message", "keydown", {"key": "Enter", **event})
    expect(page.locator("#message")).to_have_value("猫")
    expect(page.locator(".turn")).to_have_count(0)


def test_a_name_from_the_conversation_is_offered(page):
    send(page, "My cat is Zorblax", "Score")
    page.keyboard.type("I fed Zor")
    expect(suggestion(page, "Zorblax")).to_contain_text("from this chat")


def test_a_slow_answer_never_overwrites_a_newer_one(page):
    held = []
    page.route(
        "**/suggest",
        lambda route: (
            held.append(route) if "thank" in route.request.post_data else route.continue_()
        ),
    )
    with page.expect_request("**/suggest"):
        page.fill("#message", "thank you ")
    page.fill("#message", "see you tom")
    expect(suggestion(page, "tomorrow")).to_be_visible()
    held[0].continue_()
    page.wait_for_timeout(300)
    expect(suggestion(page, "tomorrow")).to_be_visible()


def test_a_limit_is_readable_and_loses_no_text(visit, server, check):
    page, text = visit(server.url, failing=True), "word " * 20_001
    page.fill("#message", text)
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("at most 100,000 characters")
    expect(page.locator("#message")).to_have_value(text)
    check(page)


@pytest.mark.parametrize(
    ("text", "back", "result"),
    [
        ("thank you", 0, "thank you "),
        ("I think taht", 0, "I think that "),
        ("I love my famly today", 8, "I love my family today"),
    ],
)
def test_tab_acts_on_the_text_as_it_stands_now(page, text, back, result):
    page.fill("#message", text)
    for key in ["ArrowLeft"] * back + ["Tab"]:
        page.keyboard.press(key)
    expect(page.locator("#message")).to_have_value(result)
