"""The app as it feels in Chromium: pictures a second, and the wait after each action.

python -m benchmarks.page_speed [first] [play] [drag] [tables]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page, expect

from .harness import STREAMLIT, chromium, player, press, rate_slider, serving, settle, stop_at, uploader

PLAYER = "[data-testid=player]"
ROOT = f"document.querySelector('{PLAYER}')"
COUNT_PICTURES = f"""seconds => new Promise(done => {{
    let pictures = 0, last = null;
    const began = performance.now(), look = now => {{
        if ({ROOT}.dataset.step !== last) [pictures, last] = [pictures + 1, {ROOT}.dataset.step];
        now - began < seconds * 1000 ? requestAnimationFrame(look) : done(pictures * 1000 / (now - began));
    }};
    requestAnimationFrame(look);
}})"""
# From the visitor's last key or click to the refresh after a new run's first picture.
WATCH_CHANGE = f"""() => {{
    const before = {ROOT}.dataset.run;
    const note = event => window.actedAt = event.timeStamp;
    for (const type of ['keydown', 'pointerup']) addEventListener(type, note, true);
    window.changed = new Promise(done => {{
        const look = () =>
            {ROOT}?.dataset.run !== before ? done(performance.now() - actedAt) : requestAnimationFrame(look);
        look();
    }});
}}"""
WATCH_BLANKS = f"""() => {{
    window.blanks = window.looks = 0;
    const probe = new OffscreenCanvas(16, 16).getContext('2d', {{willReadFrequently: true}});
    const isBlank = canvas => {{
        probe.clearRect(0, 0, 16, 16);
        probe.drawImage(canvas, 0, 0, 16, 16);
        return !probe.getImageData(0, 0, 16, 16).data.some(Boolean);
    }};
    const look = () => {{
        looks++;
        if (!{ROOT} || isBlank({ROOT}.querySelectorAll('canvas')[1])) blanks++;
        requestAnimationFrame(look);
    }};
    look();
}}"""
# From each move of the rate slider to the refresh that has its preview, and whether that was of the whole run.
WATCH_DRAG = f"""() => {{
    window.answers = [];
    {ROOT}.querySelector('.lab-rate-track input').addEventListener('input', event => {{
        const rate = Number(event.target.getAttribute('aria-valuetext'));
        const look = () => Number({ROOT}.dataset.preview) === rate
            ? answers.push([performance.now() - event.timeStamp, {ROOT}.textContent.includes('whole run')])
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }});
}}"""
TIME_PAUSE = f"""() => new Promise(done => {{
    const began = performance.now();
    {ROOT}.querySelector('.lab-toggle').click();
    requestAnimationFrame(() => done(performance.now() - began));
}})"""


def report(what: str, values: list[float], unit: str = "ms") -> None:
    spread = f" ({min(values):.0f} to {max(values):.0f})" if len(values) > 1 else ""
    print(f"{what}: {statistics.median(values):.0f} {unit}{spread}", flush=True)


def timed(action: Callable[[], object], then: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    then()
    return (time.perf_counter() - began) * 1000


def fresh_page(browser: Browser) -> Page:
    page = browser.new_context(viewport={"width": 1366, "height": 768}, locale="en-US").new_page()
    page.set_default_timeout(45_000)
    return page


def first_chart(browser: Browser, url: str, chart: str) -> float:
    """With an empty browser cache."""
    page = fresh_page(browser)
    page.goto(url, wait_until="commit")
    waited = page.wait_for_function(
        "chart => document.querySelector(chart) && performance.now()", arg=chart
    ).json_value()
    page.context.close()
    return float(waited)


def pictures(page: Page, url: str, slowdown: int = 1) -> float:
    page.goto(url)
    expect(player(page)).to_be_visible()
    settle(page)
    tools = page.context.new_cdp_session(page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    press(page, "Play")
    expect(player(page)).not_to_have_attribute("data-step", "0")
    rate = page.evaluate(COUNT_PICTURES, 5)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return float(rate)


def change(page: Page, action: Callable[[], object]) -> float:
    page.wait_for_timeout(400)
    page.evaluate(WATCH_CHANGE)
    action()
    return float(page.evaluate("changed"))


def changes(page: Page, name: str) -> None:
    def enter(rate: str) -> None:
        page.get_by_role("textbox", name="Exact rate").fill(rate)
        page.keyboard.press("Enter")

    def pick(option: str) -> None:
        page.get_by_role("combobox", name="Normalization").click()
        page.get_by_role("option", name=option).click()

    rates = ("0.011", "0.023", "0.037", "0.041", "0.053")
    report(f"{name}: a new rate on screen", [change(page, lambda rate=rate: enter(rate)) for rate in rates])
    options = ("Min-max", "Robust", "None (raw)", "Z-score")
    report(
        f"{name}: a new normalization on screen",
        [change(page, lambda option=option: pick(option)) for option in options],
    )


def drag(page: Page, name: str, stops: int = 8) -> None:
    """The pointer comes to the thumb, and half a second later drags it to the left at five stops a second."""
    settle(page)
    page.evaluate(WATCH_DRAG)
    first = int(rate_slider(page).input_value())
    page.mouse.move(*stop_at(page, first))
    page.wait_for_timeout(500)
    page.mouse.down()
    for done, place in enumerate(range(first - 1, first - 1 - stops, -1), 1):
        page.mouse.move(*stop_at(page, place))
        page.wait_for_function("done => answers.length >= done", arg=done)
        page.wait_for_timeout(200)
    page.keyboard.press("Escape")
    page.mouse.up()
    waits, whole = zip(*page.evaluate("answers"), strict=True)
    report(f"{name}: a dragged stop on screen, {sum(whole)} of {len(whole)} whole at once", list(waits))


def dragged_tables(browser: Browser, url: str) -> None:
    page = fresh_page(browser)
    for name in ("line", "iris", "moons", "spirals", "digits"):
        page.goto(f"{url}/?dataset={name}")
        expect(player(page)).to_be_visible()
        drag(page, name.capitalize())
    for name in ("moons", "spirals"):
        page.goto(f"{url}/?dataset={name}")
        press(page, "Health")
        drag(page, f"{name.capitalize()}, with Health open")
    page.context.close()


def pages(page: Page, name: str) -> None:
    card = page.locator(".st-key-card .stMarkdownBadge").first
    page.locator(".st-key-header strong").click()
    report(f"{name}: End, until the diagnosis", [timed(lambda: page.keyboard.press("End"), card.wait_for)])
    for link, sign in (
        ("Data", ".st-key-distribution-robust .main-svg"),
        ("Compare", ".st-key-race-player [data-testid=player]"),
        ("Playground", ".st-key-player [data-testid=player]"),
    ):
        report(
            f"{name}: the {link} page",
            [timed(page.get_by_role("link", name=link, exact=True).click, page.locator(sign).first.wait_for)],
        )
        settle(page)


@contextmanager
def large_table(rows: int = 100_000) -> Iterator[str]:
    """As a file, since Playwright takes far longer to pass this many bytes than the app takes to read them."""
    chance = np.random.default_rng(11)
    inputs = chance.normal(size=(rows, 50)) * 10.0 ** chance.integers(0, 4, 50)
    frame = pd.DataFrame(inputs, columns=[f"reading_{index}" for index in range(50)])
    frame["yield"] = (inputs / inputs.std(axis=0)) @ chance.normal(size=50) + chance.normal(size=rows)
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := f"{folder}/large.csv", index=False, float_format="%.6g")
        yield path


def time_upload(page: Page, path: str) -> float:
    return timed(
        lambda: uploader(page).set_input_files(path),
        player(page).get_by_text("reading_0").first.wait_for,
    )


@contextmanager
def blank_app() -> Iterator[str]:
    """The address of a Streamlit page that says one word."""
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "blank.py")).write_text('import streamlit as st\n\nst.write("Hello")\n')
        with serving(command=(*STREAMLIT[:-1], str(script))) as server:
            yield server.url


def first_pictures(browser: Browser, url: str, rounds: int = 5) -> None:
    """The pages take turns, so that all meet the same load. A first round warms the servers."""
    with blank_app() as blank:
        signs = {
            "A blank Streamlit page": (blank, "[data-testid=stMarkdown]"),
            "Playground": (url, PLAYER),
            "A lesson": (f"{url}/lessons?lesson=overshoot", PLAYER),
            "Compare": (f"{url}/compare", PLAYER),
            "Data": (f"{url}/data", ".main-svg"),
        }
        waits = [[first_chart(browser, *sign) for sign in signs.values()] for _ in range(1 + rounds)][1:]
    baseline = statistics.median(one[0] for one in waits)
    for name, own in zip(signs, zip(*waits, strict=True), strict=True):
        report(f"{name}: first picture, {statistics.median(own) / baseline:.1f}x the blank page", list(own))


def playing(browser: Browser, url: str) -> None:
    page, spirals = fresh_page(browser), f"{url}/?dataset=spirals&steps=6000"
    report("Spirals, 2-8-8-1", [pictures(page, spirals)], "pictures a second")
    report("Pause", [page.evaluate(TIME_PAUSE)])
    changes(page, "Spirals")
    page.evaluate(WATCH_BLANKS)
    changes(page, "Spirals, while watching for blanks")
    print("Blank pictures: {} of {}".format(*page.evaluate("[blanks, looks]")))
    report("Spirals, 2-8-8-1, CPU slowed 4x", [pictures(page, spirals, 4)], "pictures a second")
    for slowdown in (1, 4):
        report(
            f"A four-way race, CPU slowed {slowdown}x",
            [pictures(page, f"{url}/compare?dataset=iris&race=normalizations", slowdown)],
            "pictures a second",
        )
    page.context.close()


def tables(browser: Browser, url: str) -> None:
    page = fresh_page(browser)
    page.goto(f"{url}/?dataset=wine")
    expect(player(page)).to_be_visible()
    settle(page)
    pages(page, "Wine")
    with large_table() as table:
        report("100,000 x 50: upload, until its chart", [time_upload(page, table)])
    settle(page)
    drag(page, "100,000 x 50")
    changes(page, "100,000 x 50")
    pages(page, "100,000 x 50")
    page.context.close()


PARTS = {"first": first_pictures, "play": playing, "drag": dragged_tables, "tables": tables}

if __name__ == "__main__":
    with serving() as app, chromium() as opened:
        for part in sys.argv[1:] or PARTS:
            PARTS[part](opened, app.url)
            print(f"Load: {psutil.getloadavg()[0]:.1f}", flush=True)
