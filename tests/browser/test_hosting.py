import re
import subprocess
import time
import urllib.request

from playwright.sync_api import expect

from tests.support.pages import button, link_of, send, train, words_and_numbers
from tests.support.server import ROOT, Server, free_port


def test_a_link_opens_in_a_fresh_profile_after_a_restart(visit, home, chat, check):
    with Server(home) as server:
        page = visit(server.url)
        send(page, "My private remark", "Score")
        turn = send(page, "I was thinking")
        button(turn, "More").click()
        expect(turn).to_contain_text("2/2")
        link, expected = link_of(page, turn), words_and_numbers(turn)
        server.stop()
        server.start()
        friend = visit(link, 375, "dark")
        assert words_and_numbers(friend.locator(".turn")) == expected
        check(friend)
        button(friend, "More").click()
        expect(friend.locator(".turn")).to_contain_text("2/2")


def test_a_stopped_server_shows_a_message_and_loses_no_text(visit, home, chat, check):
    with Server(home) as server:
        page = visit(server.url, failing=True)
        server.stop()
        page.keyboard.type("my careful words\n")
        expect(page.locator("#notice")).to_contain_text("The server is not answering")
        expect(page.locator("#message")).to_have_value("my careful words")
        check(page)
        server.start()
        page.keyboard.press("Enter")
        expect(page.locator(".words")).to_contain_text("my careful words")
        expect(page.locator("#notice")).to_be_hidden()


def test_the_page_behind_nginx_as_the_manual_sets_it_up(visit, home, chat, program, tmp_path):
    location = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL
    )[1]
    port, folders = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    with Server(home, "--allow-host", "demo.localhost", "--client-header", "X-Real-IP") as server:
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; "
            + "".join(f"{folder}_temp_path {folder}; " for folder in folders)
            + f"server {{ listen 127.0.0.1:{port}; "
            + location.replace("8000", str(server.port))
            + "} }"
        )
        command = [
            program("nginx", "/usr/sbin/nginx"),
            "-p",
            tmp_path,
            "-c",
            "nginx.conf",
            "-e",
            "error.log",
        ]
        with subprocess.Popen(command) as nginx:
            try:
                while not (tmp_path / "nginx.pid").exists() and nginx.poll() is None:
                    time.sleep(0.02)
                urllib.request.urlopen(f"http://127.0.0.1:{port}/healthz").close()
                page = visit(f"http://demo.localhost:{port}/")
                train(page, "Plums ripen late.", "Plums")
                expect(send(page, "Plums")).to_contain_text("ripen late")
                page.get_by_label("Model", exact=True).select_option("chat")
                link = link_of(page, send(page, "I was"))
                assert link.startswith(f"http://demo.localhost:{port}/s/")
                expect(visit(link).locator(".words")).to_contain_text("I was")
            finally:
                nginx.terminate()
