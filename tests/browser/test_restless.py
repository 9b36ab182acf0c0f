"""A seeded random walk. RESTLESS_MOVES and RESTLESS_SEED make a longer or a different one."""

import os
import random
from urllib.parse import parse_qsl, urlparse

from playwright.sync_api import expect

from benchmarks.harness import open_group, player, settle
from engine.stored import links
from lab.player.scene import fingerprint


def test_a_random_walk_meets_no_traceback_console_error_or_stale_picture(server, page):
    chance = random.Random(int(os.environ.get("RESTLESS_SEED", 1)))

    def any_of(found):
        if count := found.count():
            found.nth(chance.randrange(count)).click()

    def pick(label):
        if (box := page.get_by_role("combobox", name=label)).count():
            # A list of options closes when the page scrolls.
            box.first.scroll_into_view_if_needed()
            settle(page)
            box.first.click()
            page.get_by_role("option").first.wait_for()
            any_of(page.get_by_role("option"))

    def rates():
        # Several in a row, without waiting for the page. In mid-rerun it can have an old box beside the new.
        for _ in range(chance.randint(1, 3)):
            if (box := page.get_by_role("textbox", name="Exact rate")).count():
                box.first.fill(chance.choice(["1e-15", "0.003", "0.4", "7", "1000", "-1", "fast"]))
                page.keyboard.press("Enter")

    def inside(group, action):
        if page.locator(f".st-key-group-{group}").count():
            open_group(page, group)
            action()

    def key():
        page.locator(".st-key-header strong").click()
        page.keyboard.press(chance.choice(["Space", "End", "End", "ArrowRight", "Home"]))

    def back():
        if page.evaluate("navigation.canGoBack"):
            page.go_back()

    moves = [
        lambda: pick("Data"),
        lambda: pick("Normalization"),
        rates,
        lambda: inside("training", lambda: pick(chance.choice(["Optimizer", "Schedule", "Batch size"]))),
        lambda: inside("model", lambda: pick(chance.choice(["First weights", "Cost form", "Norm"]))),
        lambda: inside(
            "model", lambda: any_of(page.locator(".st-key-group-model .stButton button:enabled:visible"))
        ),
        key,
        lambda: any_of(page.locator(".lab-tabs button:visible")),
        lambda: any_of(
            page.locator(
                ".st-key-fix button:visible, .st-key-undo button:visible, .lab-rate > button:visible"
            )
        ),
        lambda: any_of(page.locator(".st-key-header a")),
        lambda: page.locator(".st-key-header a").first.click(),
        back,
    ]
    page.goto(server.url)
    expect(player(page)).to_be_visible()
    for _ in range(int(os.environ.get("RESTLESS_MOVES", 30))):
        chance.choice(moves)()
        settle(page)
        expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)
        address = urlparse(page.url)
        if address.path == "/":
            experiment, _ = links.from_query(dict(parse_qsl(address.query, keep_blank_values=True)))
            expect(player(page)).to_have_attribute("data-run", fingerprint(experiment))
