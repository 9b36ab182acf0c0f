import json
import re
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, player, press

# Pixels for one unit on each axis, and the axes' ranges.
AXES = """plot => {
  const axes = [plot._fullLayout.xaxis, plot._fullLayout.yaxis];
  return axes.map((axis) => [axis._length / (axis.range[1] - axis.range[0]), ...axis.range]);
}"""


def test_a_click_on_the_landscape_starts_the_descent_there(server, page):
    page.goto(f"{server.url}/?steps=10")
    press(page, "Landscape")
    slot = page.locator(".lab-slot", has_text="Condition number 1: a round bowl")
    (x_scale, left, right), (y_scale, bottom, top) = slot.locator(".lab-plot").evaluate(AXES)
    assert x_scale == pytest.approx(y_scale, rel=0.01)
    box = slot.locator(".nsewdrag").bounding_box()
    page.mouse.click(box["x"] + 0.8 * box["width"], box["y"] + 0.25 * box["height"])
    expect(page).to_have_url(re.compile("start=%5B"))
    [[[[weight]], [bias]]] = json.loads(parse_qs(urlparse(page.url).query)["start"][0])
    assert weight == pytest.approx(left + 0.8 * (right - left), abs=2 / x_scale)
    assert bias == pytest.approx(top - 0.25 * (top - bottom), abs=2 / y_scale)
    expect(player(page)).to_have_attribute("data-step", "10")


def test_raw_stands_beside_normalized(server, page):
    page.goto(server.url)
    page.get_by_role("button", name="Raw vs normalized").click()
    captions = page.locator(".lab-caption")
    expect(captions.nth(0)).to_contain_text("a narrow valley")
    expect(captions.nth(1)).to_contain_text("a round bowl")
    expect(page.get_by_text("95% of its stable limit")).to_be_visible()
    page.get_by_role("button", name="Back to one run").click()
    expect(page.get_by_role("button", name="Gradients")).to_be_visible()


def test_on_a_phone_raw_beside_normalized_comes_into_view(server, new_page):
    page = new_page(**PHONE)
    page.goto(server.url)
    expect(page.locator(".lab-caption").first).to_contain_text("a round bowl")
    page.get_by_role("button", name="Raw vs normalized").tap()
    expect(page.locator(".lab-title").filter(has_text="None (raw)")).to_be_in_viewport()
