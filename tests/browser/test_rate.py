"""The one rate control, by mouse, keys and touch."""

import json
import re
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, player, press, rate_slider, settle, stop_at, swipe, type_rate

# Of the usual slider's stops, which start at 1e-6.
PLACES = {0.02: 13, 0.1: 15, 0.5: 17, 5: 20}


def opened(server, page, query):
    page.goto(f"{server.url}/?{query}")
    expect(player(page)).to_have_attribute("data-step", "0")
    expect(page).to_have_url(re.compile("v=2"))
    settle(page)


def link(page, name):
    return parse_qs(urlparse(page.url).query)[name][0]


def hold_at(page, *rates):
    page.mouse.move(*stop_at(page, int(rate_slider(page).input_value())))
    page.mouse.down()
    for rate in rates:
        page.mouse.move(*stop_at(page, PLACES[rate]))
        expect(player(page)).to_have_attribute("data-preview", str(rate))


def test_a_drag_previews_each_stop_and_its_release_writes_the_link_once(server, page):
    opened(server, page, "dataset=line")
    entries = page.evaluate("history.length")
    hold_at(page, 0.1, 0.5, 5)
    expect(player(page)).to_contain_text("Preview of the whole run")
    expect(player(page)).to_contain_text("Training cost NaN")
    assert link(page, "learning_rate") == "0.02"
    page.mouse.up()
    expect(page.locator(".st-key-card")).to_contain_text("Blew up")
    assert (link(page, "learning_rate"), page.evaluate("history.length")) == ("5.0", entries + 1)
    page.go_back()
    expect(rate_slider(page)).to_have_attribute("aria-valuetext", "0.02")


def test_a_heavy_run_previews_its_beginning_and_escape_changes_nothing(server, page):
    opened(server, page, "dataset=spirals&steps=1000000")
    hold_at(page, 0.1)
    expect(player(page)).to_contain_text(re.compile(r"Preview: first [\d,]+ of 1,000,000"))
    page.keyboard.press("Escape")
    page.mouse.up()
    expect(player(page)).to_contain_text("Step 0 of 1,000,000")
    expect(rate_slider(page)).to_have_attribute("aria-valuetext", "0.3")
    settle(page)
    assert link(page, "learning_rate") == "0.3"


def test_a_paused_run_takes_a_rate_from_here_and_shows_the_rate_in_force(server, page):
    opened(server, page, "dataset=line&steps=40")
    expect(page.get_by_role("button", name="From here")).to_be_hidden()
    page.keyboard.press("Shift+ArrowRight")
    press(page, "From here")
    hold_at(page, 0.5)
    page.mouse.up()
    expect(player(page)).to_have_attribute("data-step", "40")
    assert (link(page, "learning_rate"), link(page, "rate_changes")) == ("0.02", "10:0.5")
    expect(rate_slider(page)).to_have_attribute("aria-valuetext", "0.5")
    press(page, "Restart")
    expect(page.get_by_role("textbox", name="Exact rate")).to_have_value("0.02")


def test_the_keys_move_from_a_rate_between_the_stops(server, page):
    opened(server, page, "dataset=lab_stock&learning_rate=6e-13")
    expect(rate_slider(page)).to_have_attribute("aria-valuetext", "6e-13")
    rate_slider(page).press("ArrowRight")
    expect(page).to_have_url(re.compile("learning_rate=1e-12&"))
    expect(rate_slider(page)).to_be_focused()


def test_a_refused_rate_names_the_control_and_the_box_goes_back(server, page):
    opened(server, page, "dataset=line")
    type_rate(page, "fast")
    expect(page.get_by_text("“Learning rate” must be a number")).to_be_visible()
    expect(page.get_by_role("textbox", name="Exact rate")).to_have_value("0.02")


def test_a_finger_drags_the_rate_but_scrolls_over_a_chart(server, new_page):
    opened(server, page := new_page(**PHONE), "dataset=line")
    swipe(page, stop_at(page, PLACES[0.02]), stop_at(page, PLACES[0.5]))
    expect(page).to_have_url(re.compile(r"learning_rate=0\.5&"))
    settle(page)
    chart = page.locator(".lab-chart").first
    before, axis = chart.bounding_box(), "plot => plot._fullLayout.xaxis.range"
    span = chart.locator(".lab-plot").evaluate(axis)
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] * 0.7
    swipe(page, (x, y), (x + 20, y - 150))
    assert chart.bounding_box()["y"] < before["y"] - 80
    assert chart.locator(".lab-plot").evaluate(axis) == span and link(page, "start") == "none"
    ground = chart.locator(".nsewdrag").bounding_box()
    page.touchscreen.tap(ground["x"] + ground["width"] / 2, ground["y"] + ground["height"] / 2)
    expect(page).to_have_url(re.compile("start=%5B"))
    assert json.loads(link(page, "start"))[0][0][0][0] == pytest.approx(sum(span) / 2, abs=0.03)


def test_quick_drags_in_a_row_end_on_the_last_rate(server, page):
    opened(server, page, "dataset=line")
    places = [stop_at(page, PLACES[rate]) for rate in (5, 0.1, 5, 0.02, 0.5)]
    for index, place in enumerate(places):
        page.mouse.click(*place)
        page.wait_for_timeout(70 * index)
    expect(page).to_have_url(re.compile(r"learning_rate=0\.5&"))
    expect(page.locator(".st-key-card")).to_contain_text("Converged")
    expect(rate_slider(page)).to_have_attribute("aria-valuetext", "0.5")
    expect(player(page)).to_contain_text("Step 200 of 200")
