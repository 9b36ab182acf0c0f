import re
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from benchmarks.harness import choose, open_group, player, press, settle, type_rate

LAB_NAN = "/?dataset=lab_softmax&learning_rate=1.5"


def query(page):
    return {name: values[0] for name, values in parse_qs(urlparse(page.url).query).items()}


def at_step(page, step):
    expect(player(page)).to_have_attribute("data-step", str(step))


def legend(page):
    return player(page).locator(".lab-slot", has_text="Training cost").locator(".legend")


def test_play_reaches_nan_says_why_and_the_fix_works(server, page):
    page.goto(server.url + "/?dataset=lab_softmax")
    at_step(page, 0)
    type_rate(page, "1.5")
    press(page, "Play")
    at_step(page, 8)
    expect(player(page)).to_contain_text("Test: no prediction")
    expect(page.get_by_text("Blew up")).to_be_visible()
    fix = page.get_by_role("button", name="Apply the fix")
    expect(fix).to_be_in_viewport(ratio=1)

    press(page, "Step back")
    at_step(page, 7)
    expect(player(page)).not_to_contain_text("no prediction")

    fix.click()
    expect(legend(page)).to_contain_text("Previous run")
    expect(page.get_by_role("button", name="Pause", exact=True)).to_be_visible()
    page.keyboard.press("End")
    expect(page.get_by_text(re.compile("Converged|Still improving"))).to_be_visible()
    page.get_by_role("button", name="Undo the fix").click()
    expect(page).to_have_url(re.compile(r"learning_rate=1\.5&"))


def test_the_trace_moves_the_player_to_the_first_nan(server, page):
    page.goto(server.url + LAB_NAN)
    at_step(page, 0)
    page.keyboard.press("End")
    page.get_by_role("button", name="Trace the NaN").click()
    press(page, "Go to step 7")
    at_step(page, 7)


def test_back_is_undo_even_for_a_control_in_a_closed_group(server, page):
    page.goto(server.url + "/?dataset=iris&steps=120")
    at_step(page, 0)
    open_group(page, "training")
    steps = page.get_by_role("spinbutton", name="Steps", exact=True)
    expect(steps).to_have_value("120")
    steps.fill("77")
    steps.press("Enter")
    expect(player(page)).to_contain_text("of 77")
    page.locator(".st-key-group-training summary").click()
    settle(page)
    page.go_back()
    expect(player(page)).to_contain_text("of 120")
    choose(page, "Normalization", "Robust")
    expect(page).to_have_url(re.compile("normalization=robust"))
    page.reload()
    expect(player(page)).to_contain_text("of 120")
    expect(page.get_by_role("combobox", name="Normalization")).to_have_value("Robust")


def test_keys_rate_changes_and_training_further(server, page):
    page.goto(server.url + "/?dataset=line&steps=40")
    at_step(page, 0)
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowLeft")
    at_step(page, 9)
    press(page, "From here")
    type_rate(page, "0.3")
    at_step(page, 40)
    assert query(page)["rate_changes"] == "9:0.3"
    settle(page)
    press(page, "Train further")
    at_step(page, 80)


def test_a_paused_chart_has_hover_and_saves_an_image(server, page):
    page.goto(server.url + LAB_NAN)
    at_step(page, 0)
    heatmap = page.locator(".lab-chart").last
    heatmap.hover(position={"x": 70, "y": 50})
    heatmap.hover(position={"x": 75, "y": 55})
    expect(heatmap.locator(".hoverlayer")).to_contain_text("x0 → class 0: -0.52927")
    with page.expect_download() as saving:
        heatmap.get_by_role("button", name="Save as an image").click()
    assert saving.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_bad_parameter_is_named_and_the_rest_load(server, page):
    page.goto(
        server.url + "/?dataset=moons&learning_rate=fast&steps=99999999&seed=4&assignment=**<b>Try</b>**"
    )
    expect(player(page)).to_contain_text("of 1,000")
    for words in ("learning_rate was ignored", "steps was ignored", "**<b>Try</b>**"):
        expect(page.get_by_text(words)).to_be_visible()


def test_a_long_run_shows_at_once_and_a_long_seek_can_be_stopped(server, page):
    page.goto(server.url + "/?dataset=spirals&steps=1000000&hidden=64:tanh,64:tanh&learning_rate=0.01")
    at_step(page, 0)
    page.keyboard.press("End")
    press(page, "Pause")
    stopped_at = player(page).get_attribute("data-step")
    page.wait_for_timeout(500)
    assert 0 < int(stopped_at) < 1_000_000
    at_step(page, stopped_at)


def test_with_reduced_motion_a_change_jumps_to_the_result(server, new_page):
    page = new_page(reduced_motion="reduce")
    page.goto(server.url + "/?dataset=line")
    press(page, "Play")
    press(page, "Pause")
    page.evaluate("""() => {
        const root = document.querySelector('[data-testid=player]'), before = root.dataset.run;
        window.shown = [];
        new MutationObserver(() => root.dataset.run !== before && shown.push(root.dataset.step))
            .observe(root, {attributeFilter: ['data-step']});
    }""")
    type_rate(page, "0.05")
    at_step(page, 200)
    assert set(page.evaluate("shown")) == {"200"}
