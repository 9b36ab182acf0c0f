"""The Playground in small windows, and without a mouse."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, open_group, player, settle

LAB_NAN = "/?dataset=lab_softmax&learning_rate=1.5"
MOST_TABS_TO_A_GROUP = 16


def ended(server, page, address=LAB_NAN):
    page.goto(server.url + address)
    expect(player(page)).to_have_attribute("data-step", "0")
    page.keyboard.press("End")
    expect(page.locator(".st-key-card .stMarkdownBadge")).to_be_visible()
    settle(page)


@pytest.mark.parametrize("size", [(1366, 650), (820, 1180)])
def test_the_charts_and_the_fix_are_in_view_and_settings_cover_neither(server, new_page, size):
    ended(server, page := new_page(viewport=dict(zip(("width", "height"), size, strict=True))))
    expect(page.get_by_role("button", name="Apply the fix")).to_be_in_viewport(ratio=1)
    expect(player(page)).to_be_in_viewport(ratio=1)
    open_group(page, "training")
    charts, group = player(page).bounding_box(), page.locator(".st-key-group-training").bounding_box()
    assert group["x"] + group["width"] <= charts["x"] or group["y"] >= charts["y"] + charts["height"]


def test_on_a_phone_the_verdict_is_one_tap_away(server, new_page):
    ended(server, page := new_page(**PHONE))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.get_by_role("button", name="Blew up: see why").tap()
    expect(page.get_by_role("button", name="Apply the fix")).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_challenge_shows_its_own_picture_first_and_its_verdict_is_one_tap_away(server, new_page):
    page = new_page(**PHONE)
    page.goto(server.url + "/lessons?lesson=thresholds&part=3&threshold=0.99")
    expect(player(page)).to_have_attribute("data-step", "0")
    cost, picture = (slot.bounding_box() for slot in page.locator(".lab-slot").all())
    assert picture["y"] < cost["y"]
    page.get_by_role("button", name="Show the code").scroll_into_view_if_needed()
    page.keyboard.press("End")
    page.get_by_role("button", name="Not yet").tap()
    expect(page.get_by_text("The goal is at most").first).to_be_in_viewport(ratio=1)


def test_the_keyboard_alone_changes_a_setting(server, page):
    page.goto(server.url + "/?dataset=line")
    expect(player(page)).to_be_visible()
    settle(page)
    heading, presses = page.locator(".st-key-group-training summary"), 0
    while not heading.evaluate("node => node === document.activeElement"):
        page.keyboard.press("Tab")
        assert (presses := presses + 1) <= MOST_TABS_TO_A_GROUP
    page.keyboard.press("Enter")
    expect(steps := page.get_by_role("spinbutton", name="Steps", exact=True)).to_be_visible()
    for _ in range(2):  # its help, and then its box
        page.keyboard.press("Tab")
    page.keyboard.type("70")
    page.keyboard.press("Enter")
    expect(player(page)).to_contain_text("Step 0 of 70")
    expect(steps).to_be_focused()


def test_the_verdict_is_announced_and_the_fix_plays_and_hands_on_the_focus(server, page):
    ended(server, page)
    expect(page.get_by_role("status").filter(has_text="Blew up")).to_be_attached()
    page.get_by_role("button", name="Apply the fix").press("Enter")
    expect(page.get_by_role("button", name="Pause", exact=True)).to_be_focused()


def test_a_change_of_steps_does_not_play(server, page):
    ended(server, page, "/?dataset=line&steps=50")
    open_group(page, "training")
    page.get_by_role("spinbutton", name="Steps", exact=True).fill("90")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("steps=90"))
    expect(player(page)).to_contain_text("Step 50 of 90")
    page.wait_for_timeout(400)
    expect(player(page)).to_contain_text("Step 50 of 90", timeout=1)


# Notes each word on a canvas that reaches past the area that it is clipped to.
WATCH_WORDS = """
const { rect, fillText } = CanvasRenderingContext2D.prototype;
window.cutOff = [];
CanvasRenderingContext2D.prototype.rect = function (...area) {
    rect.apply(this, (this.area = area));
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y, most = Infinity) {
    const [left, top, width] = this.area ?? [], size = this.measureText(text), length = Math.min(most, size.width);
    const start = x - { left: 0, center: 0.5, right: 1 }[this.textAlign] * length;
    const isCut = start < left - 1 || start + length > left + width + 1 || y - size.actualBoundingBoxAscent < top - 1;
    if (isCut && /guessing|at step/.test(text)) cutOff.push(text);
    fillText.apply(this, arguments);
};
"""


def test_the_projectors_cost_chart_keeps_its_labels_whole(server, new_page):
    page = new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(WATCH_WORDS)
    ended(server, page, "/?dataset=lab_stock&steps=4&view=projector")  # It blows up in mid-chart.
    assert page.evaluate("cutOff") == []


def test_a_legend_of_six_runs_takes_two_lines_on_a_projector(server, new_page):
    page = new_page(viewport={"width": 1280, "height": 720})
    page.goto(f"{server.url}/compare?view=projector&race=optimizers&lang=ko")
    expect(names := player(page).locator(".legendtext")).to_have_count(6)
    assert len({round(name.bounding_box()["y"] / 8) for name in names.all()}) <= 2


def test_on_a_phone_every_column_of_mistakes_has_its_class(server, new_page):
    page = new_page(**PHONE)
    page.goto(f"{server.url}/?dataset=iris")
    names = page.locator(".lab-main .xtick text").filter(visible=True)
    expect(names).to_have_text(["setosa", "versicolor", "virginica"] * 2, timeout=15_000)
