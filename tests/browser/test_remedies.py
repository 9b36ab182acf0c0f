import numpy as np
from playwright.sync_api import expect

from benchmarks.harness import player, settle, upload


def weather():
    temp, wind = np.random.default_rng(0).uniform(0, 30, (2, 300)).round(1)
    lines = [
        f"{-9999 if row % 20 == 0 else t},{w},{2 * t + w:.1f}"
        for row, (t, w) in enumerate(zip(temp, wind, strict=True))
    ]
    return "\n".join(["temp,wind,y", *lines]).encode()


def test_a_remedy_in_the_data_is_one_click_that_the_link_carries_and_back_undoes(server, page):
    page.goto(server.url)
    settle(page)
    upload(page, "weather.csv", weather())
    page.wait_for_url("**/*weather.csv*")
    settle(page)
    player(page).press("End")
    expect(page.get_by_text("training rows temp is -9,999")).to_be_visible()
    page.get_by_role("button", name="Apply the fix").click()
    page.wait_for_url("**/*9999*")
    settle(page)
    player(page).press("End")
    expect(page.get_by_text("Converged")).to_be_visible()
    expect(page.get_by_role("button", name="Apply the fix")).to_have_count(0)
    page.go_back()
    page.wait_for_url(lambda url: "9999" not in url)
