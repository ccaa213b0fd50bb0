import re

import pytest
from playwright.sync_api import expect

from ngram.store.builtin import BUILTINS
from tests.support import texts
from tests.support.pages import button, link_of, send, train, words_and_numbers

SCREENS = [(width, scheme) for width in (1280, 375) for scheme in ("light", "dark")]


@pytest.mark.parametrize(("width", "scheme"), SCREENS)
def test_from_typing_to_the_inspector(visit, server, check, width, scheme):
    page = visit(server.url, width, scheme)
    check(page)
    page.keyboard.type("thank you so m")
    expect(page.locator("#ghost")).to_contain_text("uch")
    check(page)

    turn = send(page, "I was thinking")
    expect(turn).to_contain_text("perplexity")
    first = words_and_numbers(turn)
    button(turn, "Again").click()
    expect(turn).to_contain_text("2/2")
    button(turn, "Previous version").click()
    expect(turn).to_contain_text("1/2")
    assert words_and_numbers(turn) == first
    button(turn, "More").click()
    expect(turn).to_contain_text("3/3")
    assert len(words_and_numbers(turn)) > len(first)
    button(turn, "Copy").click()
    assert page.evaluate("navigator.clipboard.readText()").startswith("I was thinking")

    word = turn.locator(".word").nth(2)
    word.tap() if width < 500 else word.click()
    expect(page.get_by_role("heading", name="Why “thinking”?")).to_be_visible()
    for section in ("The whole sentence", "Compare methods", "Bigram table"):
        page.get_by_text(section).click()
    expect(page.locator(".comparison")).to_be_visible()
    check(page)
    page.locator(".alternatives").get_by_role("button", name="just").click()
    expect(turn.locator(".words")).to_contain_text("I was just")
    expect(page.get_by_role("heading", name="Why “just”?")).to_be_visible()
    button(page, "Close the inspector").click()

    for opener in (button(page, "Settings"), button(turn, "Share"), button(page, "Your text")):
        opener.click()
        expect(page.locator("dialog[open]")).to_be_visible()
        check(page)
        page.keyboard.press("Escape")

    kept = words_and_numbers(turn)
    page.reload()
    assert words_and_numbers(turn) == kept
    expect(turn).to_contain_text("4/4")
    button(page, "New chat").click()
    page.reload()
    expect(page.locator(".turn")).to_have_count(0)


def test_the_keyboard_alone(visit, server):
    page = visit(server.url)
    focused = page.locator(":focus")

    def reach(name, key):
        for _ in range(40):
            page.keyboard.press(key)
            if focused.count() and re.match(
                name, focused.evaluate("e => e.ariaLabel ?? e.innerText")
            ):
                return
        pytest.fail(f"{name} cannot be reached")

    page.keyboard.type("I was thinking\n")
    expect(page.locator(".word").first).to_be_visible()
    reach("I, ", "Shift+Tab")
    page.keyboard.press("ArrowRight")
    assert "%" in focused.evaluate("word => getComputedStyle(word, '::after').content")
    page.keyboard.press("Enter")
    expect(focused).to_have_text("Why “was”?")
    reach("think", "Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#why-title")).to_have_text("Why “think”?")
    page.keyboard.press("Escape")
    expect(focused).to_have_text("think")
    reach("Again", "Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".versions")).to_contain_text("3/3")
    expect(focused).to_have_text("Again")
    reach("Settings", "Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Method")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), SCREENS[::3])
def test_a_student_watches_smoothing_repair_a_zero(visit, server, check, width, scheme):
    page = visit(server.url, width, scheme)
    page.get_by_label("Model", exact=True).select_option("classroom")
    expect(page.locator("#whole-table")).to_contain_text("Probabilities by Maximum likelihood")
    turn = send(page, "you like green soup", "Score")
    expect(turn).to_contain_text("perplexity ∞")
    check(page)
    button(page, "Settings").click()
    page.get_by_label("Method").select_option("laplace")
    button(page, "Done").click()
    expect(turn).to_contain_text("perplexity 6.40")
    expect(page.locator("#whole-table")).to_contain_text("Probabilities by Laplace")
    page.reload()
    expect(page.locator("#whole-table")).to_contain_text("Probabilities by Laplace")


def test_a_voice_is_built_on_first_use(visit, server):
    if not BUILTINS["sotu"].installed:
        pytest.skip("the voices extra is not installed")
    page = visit(server.url)
    page.get_by_label("Model", exact=True).select_option("sotu")
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "My fellow Americans,").click()
    expect(page.locator(".figures").first).to_contain_text("State of the Union")
    expect(page.get_by_role("progressbar")).to_be_hidden()


def test_a_reply_explains_its_opening_and_its_copies(visit, server):
    page = visit(server.url)
    train(page, "Is it late? The tall clock by the door has just struck ten.", "Clock")
    turn = send(page, "Is it late?")
    turn.locator(".word").first.click()
    expect(page.locator("#why")).to_contain_text("is one of those that followed “Is it late?”")
    turn.get_by_role("button", name="tokens copied").click()
    expect(page.locator("#copied-from + blockquote")).to_contain_text("struck ten")


@pytest.mark.parametrize(("width", "scheme"), SCREENS[::3])
def test_a_dropped_novel_is_its_writers_alone(visit, server, check, width, scheme):
    page = visit(server.url, width, scheme)
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer();"
        " data.items.add(new File([text], 'My novel.txt')); return data }",
        texts.story(3200),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    button(page, "Train").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#job")).to_contain_text("keystrokes saved")
    check(page)
    button(page, "Start typing").click()
    page.keyboard.type("We didn't see the fox in ")
    expect(page.locator("#suggestions b").first).to_have_text("Oslo")
    expect(visit(server.url).locator("#model")).not_to_contain_text("My novel")

    page.reload()
    button(page, "Manage this model").click()
    page.locator("#new-name").fill("Tales")
    button(page, "Rename").click()
    expect(page.locator("#model option:checked")).to_have_text("Tales")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "Tales.ngram"
    page.once("dialog", lambda question: question.accept())
    button(page, "Delete").click()
    expect(page.locator("#model")).not_to_contain_text("Tales")


def test_cancelled_or_failed_training_keeps_the_pasted_text(visit, server):
    page = visit(server.url)
    button(page, "Your text").click()
    page.get_by_label("Or paste text").fill("my words")
    for name, content in [("long.txt", texts.story(9000).encode()), ("scan.pdf", b"%PDF-1.7\n\0")]:
        page.set_input_files(
            "[type=file]", {"name": name, "mimeType": "text/plain", "buffer": content}
        )
        button(page, "Train").click()
        if name == "long.txt":
            button(page, "Cancel").click()
            expect(button(page, "Train")).to_be_visible()
    expect(page.locator("#job")).to_contain_text("scan.pdf is a PDF")
    expect(page.get_by_label("Or paste text")).to_have_value("my words")


def test_a_private_model_is_shared_by_choice_until_revoked(visit, server):
    page = visit(server.url)
    train(page, "Plums ripen late in the north.", "Plums")
    turn = send(page, "Plums")
    button(turn, "Share").click()
    button(page, "Share the model and make a link").click()
    expect(button(page, "Copy link")).to_be_visible()
    page.keyboard.press("Escape")
    friend = visit(link_of(page, turn), failing=True)
    assert words_and_numbers(friend.locator(".turn")) == words_and_numbers(turn)
    expect(send(friend, "late in")).to_contain_text("the north")
    button(page, "Manage this model").click()
    button(page, "Stop sharing").click()
    expect(button(page, "Stop sharing")).to_be_hidden()
    friend.reload()
    expect(friend.locator(".turn").first).to_contain_text("no longer shared")
    expect(friend.locator("#model")).to_have_value("chat")


def test_two_tabs_keep_each_others_changes(visit, server):
    first = visit(server.url)
    turn = send(first, "I was")
    second = first.context.new_page()
    second.goto(server.url)
    expect(second.locator(".word").first).to_be_visible()
    button(turn, "More").click()
    expect(turn).to_contain_text("2/2")
    send(second, "You are")
    first.reload()
    expect(first.locator(".turn")).to_contain_text(["2/2", "You are"])


def test_a_bad_setting_or_a_link_leaves_the_other_settings_alone(visit, server):
    other = visit(server.url)
    link, page = link_of(other, send(other, "I was")), visit(server.url, failing=True)
    button(page, "Settings").click()
    page.get_by_label("Temperature").fill("1.2")
    page.get_by_label("Top-p").fill("5")
    button(page, "Done").click()
    page.fill("#message", "Hello")
    button(page, "Send").click()
    expect(page.locator("#notice")).to_contain_text("In Settings, top_p must be")
    for address in (link, link, server.url):
        page = page.context.new_page()
        page.goto(address)
    expect(page.locator("#temperature")).to_have_value("1.2")
    expect(page.locator(".turn")).to_have_count(1)
