"""A real server on loopback and a real Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).parent.parent
STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))
# A name for loopback that a browser does not trust, as it does not trust a classroom's plain-HTTP address.
CLASSROOM_HOST = "classroom.test"
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 40_000))
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen[bytes]
    output: IO[bytes]

    def log(self) -> str:
        return Path(self.output.name).read_text(encoding="utf-8", errors="replace")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(
    *flags: str, port: int = 0, base: str = "", command: Sequence[str] = STREAMLIT, cwd: Path = ROOT
) -> Iterator[Server]:
    port = port or free_port()
    url = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    flags = (
        f"--server.port={port}",
        "--server.headless=true",
        *([f"--server.baseUrlPath={base}"] if base else []),
        *flags,
    )
    with tempfile.NamedTemporaryFile() as output:
        server = Server(
            url, port, subprocess.Popen([*command, *flags], cwd=cwd, stdout=output, stderr=output), output
        )
        try:
            deadline = time.monotonic() + 60
            while not _is_up(url):
                if server.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{server.log()}")
                time.sleep(0.1)
            yield server
        finally:
            server.process.kill()
            server.process.wait()


def _is_up(url: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(f"{url}/_stcore/health", timeout=2):
        return True
    return False


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server"]
        flags.append(f"--host-resolver-rules=MAP {CLASSROOM_HOST} 127.0.0.1")
        yield playwright.chromium.launch(executable_path=path, args=flags)


def player(page: Page) -> Locator:
    return page.get_by_test_id("player")


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()


def settle(page: Page) -> None:
    """Wait until Streamlit has finished its rerun."""
    page.wait_for_timeout(150)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def open_group(page: Page, name: str) -> None:
    """One of the rail's groups: data, model, training, restraint or new-run."""
    group = page.locator(f".st-key-group-{name} details")
    if group.get_attribute("open") is None:
        group.locator("summary").click()
    expect(group.get_by_test_id("stElementContainer").first).to_be_visible()
    settle(page)


def type_rate(page: Page, text: str) -> None:
    box = page.get_by_role("textbox", name="Exact rate")
    box.clear()
    box.press_sequentially(text)
    box.press("Enter")
    box.blur()
    settle(page)


def rate_slider(page: Page) -> Locator:
    return page.get_by_role("slider", name="Learning rate")


def stop_at(page: Page, place: int) -> tuple[float, float]:
    """Where on the page the rate slider has this stop."""
    x, y = rate_slider(page).evaluate(
        """(slider, place) => {
            const box = slider.getBoundingClientRect(), thumb = 1.35 * parseFloat(getComputedStyle(slider).fontSize);
            return [box.x + thumb / 2 + (box.width - thumb) * place / slider.max, box.y + box.height / 2];
        }""",
        place,
    )
    return x, y


def swipe(page: Page, start: tuple[float, float], end: tuple[float, float], moves: int = 8) -> None:
    """A real touch, which the browser may take for scrolling."""
    tools = page.context.new_cdp_session(page)
    for move in range(moves + 1):
        x, y = (first + (last - first) * move / moves for first, last in zip(start, end, strict=True))
        kind = "touchMove" if move else "touchStart"
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        page.wait_for_timeout(30)
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def uploader(within: Page | Locator) -> Locator:
    """The first that is in sight. One that has taken a file stays on the page, hidden."""
    return within.locator("[data-testid=stFileUploader]:visible input[type=file]").first


def upload(page: Page, name: str, content: bytes) -> None:
    uploader(page).set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
