import os
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import choose, player, press, settle

HOUSES = "id,**area**,<b>town</b>,rent\n" + "".join(
    f"{n},{50 + n * 7 % 90},{'ab'[n % 2]},{900 + n * 37 % 500}\n" for n in range(40)
)


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").first.set_input_files(file)


def test_an_upload_plays_follows_its_owner_and_is_asked_for_after_a_reload(server, page):
    # Tall enough to need no scrolling, which closes an open menu.
    page.set_viewport_size({"width": 1366, "height": 1100})
    page.goto(server.url)
    expect(player(page)).to_be_visible()
    upload(page, "houses.csv", HOUSES)
    expect(page.get_by_text("houses.csv gives 40 rows")).to_be_visible()
    settle(page)
    press(page, "Play")
    expect(player(page)).not_to_have_attribute("data-step", "0")

    page.get_by_role("link", name="Data", exact=True).click()
    expect(page.get_by_text("<b>town</b> becomes 2 columns")).to_be_visible()
    settle(page)
    choose(page, "Target: the column to predict", "**area**")
    chosen = page.get_by_text("The target **area** is a number")
    expect(chosen).to_be_visible()
    settle(page)

    link = page.url
    page.reload()
    expect(page.get_by_text("This experiment uses the file")).to_contain_text("houses.csv")
    upload(page, "houses.csv", HOUSES)
    expect(chosen).to_be_visible()
    assert page.url == link


def test_a_pasted_table_can_be_read_with_a_typed_separator(server, page):
    page.goto(f"{server.url}/data")
    page.get_by_role("button", name="Paste a table").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("x~y\n1~2\n2~5\n3~6\n4~9")
    press(page, "Use this table")
    expect(page.get_by_text("pasted.txt could not be used")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="Separator").fill("~")
    page.get_by_role("option", name="~").click()
    press(page, "Read again")
    expect(page.get_by_text("The target y is a number from 2 to 9")).to_be_visible()


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="It watches the server's open files in /proc.")
def test_a_large_upload_opens_no_temporary_file(server, page, tmp_path):
    (large := tmp_path / "large.pdf").write_text("%PDF-1.4\n" + "x" * 20_000_000)
    page.goto(f"{server.url}/data")
    expect(page.get_by_text("1. Check the table")).to_be_visible()
    opened, done = set(), threading.Event()

    def look():
        for handle in Path(f"/proc/{server.process.pid}/fd").iterdir():
            with suppress(OSError):
                yield os.readlink(handle)

    def watch():
        while not done.wait(0.001):
            opened.update(look())

    before, watcher = set(look()), threading.Thread(target=watch)
    watcher.start()
    try:
        page.locator("input[type=file]").first.set_input_files(large)
        expect(page.get_by_text("large.pdf could not be used")).to_be_visible()
    finally:
        done.set()
        watcher.join()
    assert opened
    assert not [path for path in opened - before if path.endswith("(deleted)")]
