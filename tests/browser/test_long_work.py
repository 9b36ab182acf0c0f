"""Long work shows progress, can be stopped, ends with its tab, and holds up neither others nor Ctrl-C."""

import signal
import time

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import PATIENCE_MS, player, press, serving, settle, upload

HOURS = "dataset=spirals&size=5000&hidden=256:tanh,256:tanh,256:tanh&steps=1000000&learning_rate=0.001"
# For each kind of work: the tool that opens its dialog, a tab in that, and the button that starts it.
WORK = {
    "history": ("download", "Numbers", "History"),
    "report": ("share", "Report", "Download the report"),
    "predict": ("predict", None, None),
}


def begin(page, address, kind):
    tool, tab, button = WORK[kind]
    page.goto(address)
    expect(player(page)).to_be_visible()
    settle(page)
    page.locator(f".st-key-{tool} button").first.click()
    if tab:
        page.get_by_role("tab", name=tab).click()
    if button:
        page.get_by_role("dialog").get_by_role("button", name=button).click()


def under_way(page):
    bars = page.get_by_role("dialog").locator("progress[value], [role=progressbar]")
    expect(bars.first).to_be_visible()


def comes_to_rest(server):
    process, deadline = psutil.Process(server.process.pid), time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        if process.cpu_percent(1.5) < 3:
            return True
    return False


@pytest.mark.parametrize("kind", WORK)
def test_work_ends_on_stop_and_with_its_tab(server, page, kind):
    begin(page, f"{server.url}/?{HOURS}", kind)
    under_way(page)
    press(page, "Stop")
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)
    assert comes_to_rest(server)
    begin(page, f"{server.url}/?{HOURS}", kind)
    under_way(page)
    page.goto("about:blank")
    assert comes_to_rest(server)


def test_busy_tabs_hold_up_neither_a_download_nor_ctrl_c(new_page):
    with serving() as server:
        tabs = [new_page() for _ in range(len(WORK) + 1)]
        for busy, kind in zip(tabs, WORK, strict=False):
            begin(busy, f"{server.url}/?{HOURS}", kind)
            under_way(busy)
        tabs[-1].goto(f"{server.url}/?{HOURS}")
        expect(player(tabs[-1])).to_have_attribute("data-step", "0")
        tabs[-1].keyboard.press("End")
        with (page := new_page()).expect_download() as started:
            begin(page, f"{server.url}/?dataset=iris&steps=20", "history")
        assert len(started.value.path().read_text("utf-8-sig").splitlines()) > 20
        server.process.send_signal(signal.SIGINT)
        server.process.wait(PATIENCE_MS / 1000)
        for tab in (*tabs, page):
            tab.goto("about:blank")
    # The browser itself complains of each failed request.
    new_page.faults[:] = [
        fault for fault in new_page.faults if "ERR_" not in fault and "Client Error" not in fault
    ]


def test_no_address_serves_an_upload_once_its_tab_has_gone(new_page):
    with serving("--server.disconnectedSessionTTL=6") as server:
        page, asked = new_page(), []
        page.on("request", lambda request: asked.append((request.method, request.url)))
        page.goto(server.url)
        upload(page, "mine.csv", b"secret,y\n" + b"".join(b"%d,%d\n" % (n, n * n) for n in range(40)))
        expect(player(page)).to_contain_text("secret")
        settle(page)
        page.locator(".st-key-share button").first.click()
        page.get_by_role("tab", name="Saved file").click()
        with page.expect_download():
            press(page, "Save to a file")
        page.goto("about:blank")
        own = [(method, url) for method, url in asked if "/lab/frames/" in url or "/lab/downloads/" in url]
        assert {method for method, _ in own} == {"GET", "POST"}
        assert not [url for _, url in asked if url.startswith(f"{server.url}/media/")]
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while any(page.request.fetch(url, method=method).status == 200 for method, url in own):
            assert time.monotonic() < deadline
            time.sleep(0.5)


def test_a_file_past_the_servers_bound_is_refused_and_the_open_one_stays(new_page, monkeypatch):
    monkeypatch.setenv("DESCENT_LAB_MEMORY_MB", "100")
    with serving() as server:
        (page := new_page()).goto(server.url)
        upload(page, "small.csv", b"apples,y\n" + b"".join(b"%d,%d\n" % (n, n * n) for n in range(40)))
        expect(player(page)).to_contain_text("apples")
        settle(page)
        upload(page, "large.csv", b"pears,y\n" + b"1234567.25,1234567.75\n" * 1_000_000)
        expect(page.get_by_role("alert").filter(has_text="large.csv")).to_contain_text(
            "the server allows 68 MB"
        )
        expect(player(page)).to_contain_text("apples")
        page.goto("about:blank")
