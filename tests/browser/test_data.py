import csv
import os
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import choose, player, press, settle, uploader

HOUSES = "id,**area**,<b>town</b>,rent\n" + "".join(
    f"{n},{50 + n * 7 % 90},{'ab'[n % 2]},{900 + n * 37 % 500}\n" for n in range(40)
)


def upload(page, name, text, within="body"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    uploader(page.locator(within)).set_input_files(file)


def plots(rows, cents):
    """Without cents, nothing in the file tells 1.250 from one and a quarter."""
    lines = [f"{1000 + 50 * n:_};0{n % 2 + 1};{100_000 + 5000 * n + 7000 * (n % 2):_}{cents}" for n in rows]
    return "\n".join(["Fläche;Lage;Preis", *lines]).replace("_", ".")


def test_upload_train_test_on_a_second_file_and_download_predictions_for_a_third(server, page):
    page.goto(f"{server.url}/data")
    upload(page, "plots.csv", plots(range(30), ",00"))
    expect(page.get_by_text("The target Preis is a number from 100,000")).to_be_visible()
    settle(page)
    upload(page, "later.csv", plots(range(30, 36), ""), ".st-key-test-upload")
    expect(page.get_by_text("Training rows: 30 · Test rows: 6")).to_be_visible()
    expect(page.locator(".st-key-test-rows").get_by_role("cell", name="250000")).to_be_visible()
    settle(page)

    page.get_by_role("link", name="Train on this data").click()
    press(page, "Play")
    expect(player(page)).not_to_have_attribute("data-step", "0")
    page.get_by_role("button", name="Predict").last.click()
    page.get_by_role("tab", name="Upload rows").click()
    rows = [["123456789012345678", "1.250", "01"], ["007", "2.000", "02"]]
    upload(page, "new.csv", "\n".join(map(";".join, [["Nr", "Fläche", "Lage"], *rows])), "[role=dialog]")
    with page.expect_download() as saving:
        press(page, "Download 2 predictions (CSV)")
    header, *found = csv.reader(saving.value.path().read_text("utf-8-sig").splitlines(), delimiter=";")
    assert (header, [row[:3] for row in found]) == (["Nr", "Fläche", "Lage", "predicted_Preis"], rows)
    assert [float(row[3].replace(",", ".")) for row in found] == pytest.approx([125_000, 207_000], rel=1e-3)


def test_an_upload_plays_follows_its_owner_and_is_asked_for_after_a_reload(server, page):
    # Tall enough to need no scrolling, which closes an open menu.
    page.set_viewport_size({"width": 1366, "height": 1100})
    page.goto(server.url)
    expect(player(page)).to_be_visible()
    upload(page, "houses.csv", HOUSES)
    press(page, "Yes, predict rent")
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


def test_a_moved_threshold_finds_more_and_reaches_the_typed_answer(server, page):
    page.goto(f"{server.url}/?dataset=breast_cancer&steps=5")
    page.get_by_role("button", name="Predict").last.click()
    page.get_by_role("tab", name="Move the threshold").click()
    counts = page.get_by_text("Of the training rows that are")
    expect(page.locator(".st-key-roc .scatterlayer")).to_be_visible()
    before = counts.inner_text()
    page.get_by_role("dialog").get_by_role("slider").press("Home")
    expect(counts).not_to_have_text(before)
    page.get_by_role("tab", name="Type a row").click()
    expect(page.get_by_text("where its probability is above 1%")).to_be_visible()

    page.keyboard.press("Escape")
    settle(page)
    for name in ("Data", "Playground"):
        page.get_by_role("link", name=name, exact=True).click()
        settle(page)
    page.get_by_role("button", name="Share").last.click()
    page.get_by_role("tab", name="Saved file").click()
    with page.expect_download() as saving:
        press(page, "Save to a file")
    page.goto(server.url)
    expect(player(page)).to_be_visible()
    uploader(page).set_input_files(saving.value.path())
    page.wait_for_url("**threshold=*")
    page.reload()
    page.get_by_role("button", name="Predict").last.click()
    expect(page.get_by_text("where its probability is above 1%")).to_be_visible()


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
    expect(page.get_by_text("1. The table")).to_be_visible()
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
        uploader(page).set_input_files(large)
        expect(page.get_by_text("large.pdf could not be used")).to_be_visible()
    finally:
        done.set()
        watcher.join()
    assert opened
    assert not [path for path in opened - before if path.endswith("(deleted)")]


def test_a_columns_dots_are_painted_and_still_name_their_values_on_hover(server, page):
    page.goto(f"{server.url}/data?dataset=iris")
    chart = page.locator(".st-key-distribution-zscore")
    chart.locator(".nsewdrag").wait_for()
    settle(page)
    has_ink = (
        "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"
    )
    assert chart.locator("canvas").evaluate(has_ink)
    size = chart.locator(".nsewdrag").bounding_box()
    chart.locator(".nsewdrag").hover(position={"x": size["width"] / 2, "y": size["height"] / 8}, force=True)
    expect(chart.locator(".hovertext")).to_contain_text("sepal_length")
