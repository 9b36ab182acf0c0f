"""The static site against its targets, in Chromium with a cold cache: `python -m benchmarks.site_speed`.

The host is on loopback, so a real line adds the time for the bytes. Give a published folder to measure a copy of it.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from . import harness, site_harness

VISITS = 3
# Notes when each picture is drawn, and when Python first answers.
WATCHER = """
window.pictures = [];
new MutationObserver((changes) => {
  for (const { attributeName } of changes) {
    if (attributeName === "data-live") window.liveAt ??= performance.now();
    else pictures.push(performance.now());
  }
}).observe(document, { subtree: true, attributeFilter: ["data-step", "data-live"] });
"""
NEW_RATE = """async (rate) => {
  const [box, player] = [".lab-rate > input", ".lab-player"].map((name) => document.querySelector(name));
  const [before, began] = [player.dataset.run, performance.now()];
  box.value = rate;
  box.dispatchEvent(new Event("input"));
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  while (player.dataset.run === before) {
    if (performance.now() - began > 30000) throw new Error("The new rate never came");
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - began;
}"""


def cold_visit(browser: Browser, url: str) -> tuple[Page, float, float]:
    """The page, and the seconds to its first picture and to Python's first answer."""
    page = browser.new_context(viewport={"width": 1366, "height": 768}, locale="en-US").new_page()
    page.set_default_timeout(3 * harness.PATIENCE_MS)
    page.add_init_script(WATCHER)
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.liveAt && pictures.length", polling=200)
    first, live = page.evaluate("[pictures[0], liveAt]")
    return page, first / 1000, live / 1000


def pictures_a_second(page: Page) -> float:
    page.wait_for_timeout(500)
    if page.get_by_role("button", name="Play", exact=True).count():
        harness.press(page, "Play")
    page.wait_for_timeout(500)
    page.evaluate("pictures.length = 0")
    page.wait_for_timeout(2500)
    times = page.evaluate("pictures")
    return float(1000 * (len(times) - 1) / (times[-1] - times[0]))


def new_rate_seconds(page: Page) -> float:
    spans = []
    for rate in ("0.011", "0.021", "0.051", "0.11", "0.21"):
        spans.append(page.evaluate(NEW_RATE, rate) / 1000)
        page.wait_for_timeout(400)
    return float(statistics.median(spans))


def report(name: str, value: float, target: str) -> None:
    print(f"| {name} | {value:.3g} | {target} |", flush=True)


def main() -> None:
    print("| measure | result | target |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as temporary:
        folder, began = Path(temporary, "course"), time.perf_counter()
        if sys.argv[1:]:
            shutil.copytree(sys.argv[1], folder)
        else:
            site_harness.publish(folder)
            report("publishing, s", time.perf_counter() - began, "")
        report("the whole site with gzip, MB", site_harness.zip_all(folder) / 1e6, "under 15")
        with site_harness.serving(folder.parent, site_harness.Zipping) as host, harness.chromium() as browser:
            page, starts = None, []
            for _ in range(VISITS):
                if page:
                    page.context.close()
                page, *seconds = cold_visit(browser, f"{host}/course/")
                starts.append(seconds)
            first, live = map(statistics.median, zip(*starts, strict=True))
            report("first picture, s", first, "2")
            report("live, s", live, "6")
            for name in ("line", "iris", "spirals", "digits"):
                # A run of fewer than 240 steps is played more slowly on purpose.
                site_harness.follow(page, f"?dataset={name}" + "&steps=500" * (name == "line"))
                report(f"{name}: pictures a second", pictures_a_second(page), "60")
                report(f"{name}: a new rate on screen, s", new_rate_seconds(page), "0.3")


if __name__ == "__main__":
    main()
