"""What a visitor does before the page has answered, or has even loaded, still counts."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.harness import player, press, settle, upload


@pytest.fixture
def unanswered(page):
    """Inside it, the server's messages wait on the line. They all arrive at its end."""
    waiting = None

    def connect(socket):
        def pass_on(message):
            socket.send(message) if waiting is None else waiting.append((socket, message))

        socket.connect_to_server().on_message(pass_on)

    def until_sent(text):
        for _ in range(400):
            if any(text.encode() in message for _, message in waiting):
                return
            page.wait_for_timeout(100)
        pytest.fail(f"The server never sent {text}.")

    @contextmanager
    def hold():
        nonlocal waiting
        waiting = []
        yield until_sent
        page.wait_for_timeout(500)
        while waiting:
            socket, message = waiting.pop(0)
            socket.send(message)
        waiting = None
        settle(page)

    page.route_web_socket(re.compile("_stcore/stream"), connect)
    return hold


def open_iris(server, page):
    page.goto(f"{server.url}/?dataset=iris")
    expect(player(page)).to_be_visible()
    settle(page)


def normalize(page):
    page.get_by_role("combobox", name="Normalization").click()
    page.get_by_role("option", name="Robust").click()


def test_a_second_change_keeps_the_first_and_back_still_undoes_each(server, page, unanswered):
    open_iris(server, page)
    with unanswered() as until_sent:
        normalize(page)
        until_sent("normalization=robust")
        page.locator(".st-key-projector button").click()
    expect(page).to_have_url(re.compile("view=projector"))
    assert "normalization=robust" in page.url
    page.go_back()
    page.go_back()
    expect(page.get_by_role("combobox", name="Normalization")).not_to_have_value(re.compile("Robust"))
    settle(page)
    assert "normalization=robust" not in page.url


def test_a_link_to_another_page_takes_the_change_along(server, page, unanswered):
    open_iris(server, page)
    with unanswered() as until_sent:
        normalize(page)
        until_sent("normalization=robust")
        page.get_by_role("link", name="Data", exact=True).click()
    expect(page.get_by_role("heading").first).to_be_visible()
    settle(page)
    expect(page).to_have_url(re.compile("/data.*normalization=robust"))


def test_a_click_keeps_the_file_that_has_just_been_opened(server, page, unanswered):
    open_iris(server, page)
    sending = []
    page.route("**/upload_file/**", lambda route: sending.append(route))
    with page.expect_request("**/upload_file/**"):
        upload(page, "pears.csv", b"pears,price\n" + b"".join(b"%d,%d\n" % (n, n * n) for n in range(50)))
    page.wait_for_timeout(100)
    with unanswered() as until_sent:
        sending[0].continue_()
        page.unroute("**/upload_file/**")
        until_sent("file=pears.csv")
        normalize(page)
    expect(page).to_have_url(re.compile("normalization=robust"))
    assert "file=pears.csv" in page.url


def test_a_solution_that_was_asked_for_before_the_player_loaded_plays(server, page):
    loading = []
    page.route("**/plotly.min.js*", lambda route: loading.append(route))
    page.goto(f"{server.url}/lessons?lesson=overshoot&part=3", wait_until="commit")
    press(page, "Show a solution")
    expect(page).to_have_url(re.compile("learning_rate"))
    settle(page)
    for route in loading:
        route.continue_()
    page.unroute("**/plotly.min.js*")
    expect(player(page)).to_have_attribute("data-step", re.compile("[1-9]"))
