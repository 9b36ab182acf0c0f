"""Editing a network on its diagram, and following one weight by hand."""

import re
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from benchmarks.harness import player, press, settle


def query(page):
    return {name: values[0] for name, values in parse_qs(urlparse(page.url).query).items()}


def opened(server, page, link, step=0):
    page.goto(f"{server.url}/?{link}")
    at_step(page, 0)
    for done in range(step):
        page.keyboard.press("ArrowRight")
        at_step(page, done + 1)


def at_step(page, step):
    expect(player(page)).to_have_attribute("data-step", str(step))


def unit(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_clicked_weight_forks_the_run_which_stays_there_and_back_undoes_it(server, page):
    opened(server, page, "dataset=xor&hidden=1:relu", step=3)
    before, one, other = (
        query(page),
        *(unit(page, name).bounding_box() for name in ("layer 1 unit 1", "class 1")),
    )
    page.mouse.click((one["x"] + one["width"] + other["x"]) / 2, one["y"] + one["height"] / 2)
    expect(page.get_by_role("combobox", name="Weight", exact=True)).to_have_value("layer 1 unit 1 → class 1")
    page.get_by_role("combobox", name="Weight", exact=True).select_option("Bias of layer 1 unit 1")
    page.get_by_label("New value").fill("-50")
    page.keyboard.press("Enter")
    expect(unit(page, "layer 1 unit 1")).to_have_attribute("data-condition", "dead")
    assert query(page) == before | {"weight_edits": "3:2:-50.0"}
    page.wait_for_timeout(300)
    at_step(page, 3)
    page.go_back()
    expect(unit(page, "layer 1 unit 1")).to_have_attribute("data-condition", "working")
    assert query(page) == before
    at_step(page, 3)


def test_the_keyboard_alone_builds_a_network(server, page):
    opened(server, page, "dataset=circles&hidden=2:tanh")
    unit(page, "Add a unit to layer 1").focus()
    for count in (3, 4):
        page.keyboard.press("Enter")
        expect(unit(page, f"layer 1 unit {count}")).to_be_visible()
    for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(unit(page, "x0²")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".lab-lens")).to_contain_text(re.compile("layer 1 unit 3.*Outputs", re.DOTALL))
    page.keyboard.press("Enter")
    page.keyboard.type("0.25")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("weight_edits"))
    expect(page.locator(".lab-lens")).to_contain_text("Bias: 0.25")
    expect(unit(page, "layer 1 unit 3")).to_be_focused()
    link = query(page)
    assert (link["hidden"], link["derived"], link["weight_edits"]) == ("4:tanh", "square:x0", "0:11:0.25")


def test_the_diagram_stays_in_view_as_its_last_layer_goes_and_comes_back(server, page):
    opened(server, page, "dataset=line&hidden=2:tanh")
    press(page, "Remove the last layer")
    expect(player(page)).to_contain_text("0 hidden layers")
    press(page, "Add a layer")
    expect(unit(page, "layer 1 unit 4")).to_be_visible()


def test_a_link_that_hides_controls_leaves_only_looking(server, page):
    opened(server, page, "dataset=xor&hide=hidden,settings")
    unit(page, "layer 1 unit 2").click()
    settle(page)
    for name in ("Add a layer", "Add a unit to layer 1", "Set a weight", "x0²", "Set"):
        expect(unit(page, name)).to_have_count(0)
    press(page, "By hand")
    expect(page.get_by_label("Weight to follow")).to_have_value("5")


def test_the_step_by_hand_waits_for_a_pause_and_then_ends_at_the_next_steps_weight(server, page):
    opened(server, page, "dataset=line&steps=5000&learning_rate=0.001")
    press(page, "By hand")
    page.get_by_label("Weight to follow").select_option(label="Weight of hours")
    press(page, "Play")
    expect(page.get_by_text("Pause to see this step")).to_be_visible()
    press(page, "Pause")
    expect(page.get_by_text("Pause to see this step")).to_be_hidden()
    update = page.locator("summary", has_text="Update").locator("span")
    new = update.inner_text().split(" → ")[1]
    page.keyboard.press("ArrowRight")
    expect(update).to_contain_text(new[:-2])
    expect(update).not_to_contain_text(f"→ {new}")
    assert abs(float(update.inner_text().split(" → ")[0]) - float(new)) < 2e-6
