"""The server's memory while tab after tab uploads a table of its own: python -m benchmarks.memory [TABS] [MB]"""

import io
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import expect

from .harness import chromium, player, serving, settle, uploader

COLUMNS, BYTES_A_CELL = 50, 7.5


def table(megabytes: int) -> bytes:
    rows = int(megabytes * 2**20 / COLUMNS / BYTES_A_CELL)
    text, header = io.BytesIO(), ",".join([*(f"x{at}" for at in range(COLUMNS - 1)), "price"])
    np.savetxt(
        text, np.random.default_rng(0).normal(size=(rows, COLUMNS)), "%.4f", ",", header=header, comments=""
    )
    return text.getvalue()


def main(tabs: int = 20, megabytes: int = 40) -> None:
    with serving() as server, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mine.csv")).write_bytes(table(megabytes))
        context, process, opened = browser.new_context(locale="en-US"), psutil.Process(server.process.pid), []
        for tab in range(1, tabs + 1):
            (page := context.new_page()).goto(server.url)
            uploader(page).set_input_files(file)
            refusal = page.get_by_role("alert").filter(has_text="mine.csv")
            expect(player(page).filter(has_text="price").or_(refusal)).to_be_visible(timeout=180_000)
            settle(page)
            outcome = "refused" if refusal.count() else "opened"
            print(f"tab {tab}: {process.memory_info().rss / 2**20:,.0f} MB, {outcome}", flush=True)
            if outcome == "opened":
                opened.append(page)
            else:
                page.close()
        for page in opened:
            page.bring_to_front()
            player(page).get_by_role("button", name="Step forward").click()
            expect(player(page)).to_have_attribute("data-step", "1")
        print(f"all {len(opened)} still train, in {process.memory_info().rss / 2**20:,.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
