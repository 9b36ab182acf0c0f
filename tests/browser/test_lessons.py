from playwright.sync_api import expect

from benchmarks.harness import player, press, settle


def test_a_student_predicts_plays_and_meets_the_challenge(server, page):
    page.goto(f"{server.url}/lessons?lesson=overshoot")
    expect(player(page)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Show the answer")).to_be_in_viewport(ratio=1)
    page.get_by_text("The cost blows up.").click()
    settle(page)
    press(page, "Play")
    page.get_by_role("button", name="Show the answer").click()
    expect(page.get_by_text("You predicted it")).to_be_in_viewport()

    press(page, "Challenge")
    expect(page.get_by_text("Find a learning rate")).to_be_visible()
    settle(page)
    box = page.get_by_label("Or type it")
    box.fill("0.1")
    box.press("Enter")
    expect(page.get_by_text("Challenge met!")).to_be_visible()
    page.go_back()
    expect(box.first).to_have_value("1.5")
    expect(box).to_have_count(1)
    assert "learning_rate" not in page.url


def test_a_clicker_drives_the_projector_view(server, page):
    page.goto(f"{server.url}/lessons?lesson=deeper&view=projector")
    expect(player(page)).to_have_attribute("data-step", "0")
    page.keyboard.press("PageDown")
    expect(player(page)).not_to_have_attribute("data-step", "0")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    settle(page)
    before = player(page).bounding_box()
    page.keyboard.press("PageDown")
    expect(page.get_by_text("What happens")).to_be_in_viewport()
    settle(page)
    assert player(page).bounding_box() == before
    page.keyboard.press("PageDown")
    expect(page.get_by_text("with a normalized target?")).to_be_visible()
    expect(player(page)).to_have_attribute("data-step", "0")
    settle(page)
    page.keyboard.press("PageUp")
    expect(page.get_by_text("with the hidden layer?")).to_be_visible()
