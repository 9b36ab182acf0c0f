import re

from playwright.sync_api import expect

from benchmarks.harness import open_group, player, press, settle, type_rate


def test_pinned_runs_race_and_one_nan_does_not_stop_the_other(server, page):
    page.goto(server.url + "/?dataset=line&steps=60")
    page.get_by_role("button", name="Pin to the race").click()
    expect(page.get_by_role("button", name="In the race")).to_be_disabled()
    type_rate(page, "500")
    page.get_by_role("button", name="Pin to the race").click()
    expect(page.get_by_role("button", name="In the race")).to_be_disabled()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".st-key-race-runs a:visible")).to_have_text(["● rate 0.02", "● rate 500"])
    expect(player(page)).to_be_in_viewport(ratio=1)
    press(page, "Play")
    expect(player(page)).to_have_attribute("data-step", "60")
    expect(page.get_by_role("row").filter(has_text="Blew up")).to_contain_text("No prediction")
    expect(page.get_by_text("with the lowest training cost").first).to_be_in_viewport()


def test_a_cell_of_the_map_opens_its_run(server, page):
    page.goto(server.url + "/compare?dataset=line&tab=map")
    expect(page.get_by_text("It blows up above").first).to_be_visible()
    page.locator(".barlayer .trace").last.locator(".point").last.click(force=True)
    expect(page).to_have_url(re.compile(r"/\?.*normalization=robust"))
    expect(player(page)).to_be_visible()
    page.keyboard.press("End")
    expect(page.get_by_text("Blew up")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("It blows up above").first).to_be_visible()


def test_a_run_is_added_and_removed_right_there_and_the_ranking_is_above_the_fold(server, page):
    page.goto(server.url + "/compare?dataset=line&steps=60")
    runs = page.locator(".st-key-race-runs a:visible")
    expect(runs).to_have_count(3)
    open_group(page, "new-run")
    page.get_by_role("textbox", name="Learning rate").fill("0.07")
    page.get_by_role("button", name="Add to the race").click()
    expect(runs.last).to_have_text("● rate 0.07")
    settle(page)
    page.keyboard.press("End")
    expect(page.get_by_role("row").last).to_contain_text("The learning rate is too high")
    expect(page.get_by_role("row").last).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Remove rate 0.07").click()
    expect(runs).to_have_count(3)
