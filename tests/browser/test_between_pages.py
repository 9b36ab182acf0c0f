"""Nothing that a visitor has open is lost on the way from one page to another."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import player, press, serving, settle, upload

RACE = "learning_rate=0.07|learning_rate=0.3"
# Plain numbers can be open before the next click lands. These take seconds to read.
PRICES = "".join(f"-1.{row:03},50 €;" * 5 + f"{row},50 €\n" for row in range(1000))
SLOW_TO_READ = ("a;b;c;d;e;price\n" + PRICES * 280).encode()


def table(column, rows):
    numbers = np.random.default_rng(0).integers(0, 999, (rows, 6))
    return "\n".join(
        [f"{column},b,c,d,e,price", *(",".join(map(str, row)) for row in numbers.tolist())]
    ).encode()


def go_to(page, name):
    settle(page)
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def test_a_lesson_keeps_its_controls_and_gives_back_the_teachers_race(server, page):
    page.goto(f"{server.url}/compare?dataset=iris&race={RACE}&hide=learning_rate&assignment=Why")
    expect(player(page)).to_have_attribute("data-step", "0")
    shown = player(page).get_attribute("data-run")
    go_to(page, "Lessons")
    page.locator(".st-key-open-overshoot button").click()
    expect(page.get_by_role("slider", name=re.compile("Learning rate"))).to_be_attached()
    go_to(page, "Compare")
    expect(player(page)).to_have_attribute("data-run", shown)
    query = parse_qs(urlsplit(page.url).query)
    assert [query[name] for name in ("race", "hide", "assignment")] == [[RACE], ["learning_rate"], ["Why"]]


def test_leaving_out_a_lessons_column_brings_no_complaint(server, page):
    page.goto(f'{server.url}/lessons?lesson=raw-inputs&part=3&left_out=["Volume"]')
    expect(player(page)).to_be_visible()
    settle(page)
    expect(page.get_by_text("no column named")).to_have_count(0)


def test_a_click_on_the_map_keeps_the_pinned_race(server, page):
    page.goto(f"{server.url}/compare?dataset=line&tab=map&race={RACE}")
    expect(chart := page.locator(".st-key-map .nsewdrag").first).to_be_visible()
    settle(page)
    chart.hover(force=True)
    chart.click(force=True, delay=50)
    expect(player(page)).to_be_visible()
    assert (urlsplit(page.url).path, parse_qs(urlsplit(page.url).query)["race"]) == ("/", [RACE])


@pytest.mark.parametrize("path", ["data", "compare"])
def test_hidden_controls_are_offered_on_no_other_page(server, page, path):
    page.goto(f"{server.url}/{path}?dataset=iris&hide=dataset,normalization,learning_rate,settings")
    # Widgets load one by one. The choice of an outlier comes last, and changes only a picture.
    outlier = "[class*=st-key-outlier-] [role=combobox]"
    expect(page.locator(outlier).or_(player(page))).to_be_visible()
    settle(page)
    offered = "input[type=file], [role=combobox], [data-testid=stNumberInput], [data-testid=stButtonGroup]"
    controls = page.get_by_test_id("stMain").locator(f":is({offered}):not(.st-key-header *, {outlier})")
    assert controls.all_inner_texts() == []


@pytest.mark.parametrize("slowly", [False, True])
def test_a_second_upload_during_the_first_is_opened_too(server, page, slowly):
    page.goto(server.url)
    expect(player(page)).to_be_visible()
    settle(page)
    upload(page, "first.csv", SLOW_TO_READ)
    page.wait_for_function("document.querySelector('.st-key-data-working')")
    second = table("pears", 20_000 if slowly else 50)
    if slowly:
        # It is still on its way when the first is done.
        conditions = {
            "offline": False,
            "latency": 0,
            "downloadThroughput": -1,
            "uploadThroughput": len(second) / 8,
        }
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", conditions)
    upload(page, "second.csv", second)
    expect(page).to_have_url(re.compile("file=second.csv"))
    expect(player(page)).to_contain_text("pears")


def test_opening_a_file_can_be_stopped(server, page):
    page.goto(f"{server.url}/?dataset=iris")
    expect(player(page)).to_be_visible()
    settle(page)
    upload(page, "large.csv", SLOW_TO_READ)
    page.wait_for_function("document.querySelector('.st-key-stop-task button')")
    press(page, "Stop")
    expect(page.get_by_test_id("stSpinner")).to_have_count(0)
    settle(page)
    assert "dataset=iris" in page.url


@pytest.mark.parametrize("path", ["", "data"])
def test_a_file_counts_though_its_dialog_was_opened_before_the_last_file_had_arrived(server, page, path):
    page.goto(f"{server.url}/{path}")
    for name in ("apples", "pears"):
        settle(page)
        with page.expect_file_chooser() as dialog:
            page.locator(".st-key-quick-upload button:visible").click()
        dialog.value.set_files({"name": f"{name}.csv", "mimeType": "text/csv", "buffer": table(name, 50)})
        expect(page).to_have_url(re.compile(f"file={name}.csv"))
        settle(page)
        expect(page.locator(".st-key-quick-upload button:visible")).to_have_count(1)
        dialog.value.set_files(
            {"name": "late.csv", "mimeType": "text/csv", "buffer": table(f"late {name}", 50)}
        )
        expect(page).to_have_url(re.compile("file=late.csv"))
        expect(page.get_by_test_id("stMain")).to_contain_text(f"late {name}")


def test_the_refusal_of_too_large_a_file_goes_once_another_has_opened(new_page):
    with serving("--server.maxUploadSize=1") as server:
        (page := new_page()).goto(server.url)
        upload(page, "large.csv", table("apples", 60_000))
        expect(page.get_by_test_id("stFileChip").get_by_role("alert")).to_be_visible()
        upload(page, "small.csv", table("pears", 50))
        expect(player(page)).to_contain_text("pears")
        settle(page)
        expect(page.locator("[data-testid=stFileChip]:visible")).to_have_count(0)
        page.goto("about:blank")
