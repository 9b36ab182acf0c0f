import csv
import io
import json

from playwright.sync_api import expect

from benchmarks.harness import player, press, settle, type_rate, uploader


def click(page, name):
    """For a button whose name starts with its icon."""
    page.get_by_role("button", name=name).click()


def downloaded(page, name):
    with page.expect_download() as download:
        click(page, name)
    return download.value.suggested_filename, download.value.path().read_bytes()


def drop(page, files):
    given = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files]
    uploader(page.get_by_role("dialog")).set_input_files(given)


def test_a_student_meets_a_challenge_reloads_and_hands_in_and_the_teacher_marks_it(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/lessons?lesson=overshoot")
    expect(player(page)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Show the answer")).to_be_in_viewport(ratio=1)
    page.get_by_text("The cost blows up.").click()
    settle(page)
    press(page, "Play")
    expect(page.get_by_text("Your first prediction stays.")).to_be_visible()
    click(page, "Show the answer")
    expect(page.get_by_text("You predicted it")).to_be_in_viewport()

    press(page, "Challenge")
    expect(page.get_by_text("Find a learning rate")).to_be_visible()
    settle(page)
    type_rate(page, "0.1")
    expect(page.get_by_text("Challenge met!")).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.get_by_role("textbox", name="Exact rate")).to_have_value("1.5")
    assert "learning_rate" not in page.url

    page.goto(f"{server.url}/lessons")
    expect(page.get_by_text("2 of 3")).to_be_visible()
    click(page, "Hand in")
    click(page, "Download my answers")
    expect(page.get_by_text("Type your name first.")).to_be_visible()
    assert "422" in new_page.faults.pop()
    page.get_by_label("Your name").fill("=김 하나")
    name, content = downloaded(page, "Download my answers")
    assert name == "answers-김-하나.json" and json.loads(content)["name"] == "=김 하나"
    page.get_by_text("Forget my progress").click()
    press(page, "Clear it")
    expect(page.get_by_text("2 of 3")).to_have_count(0)
    page.wait_for_function("!localStorage.getItem('descent-lab.progress').includes('overshoot')")

    teacher = new_page()
    teacher.goto(f"{server.url}/lessons")
    click(teacher, "Mark answers")
    drop(teacher, [(name, content), ("again.json", content)])
    expect(teacher.get_by_text("Files: 2.")).to_be_visible()
    settle(teacher)
    drop(teacher, [("cut.json", content[:50])])
    expect(teacher.get_by_text("Files: 3. With a remark: 2.")).to_be_visible()
    first, *_ = csv.DictReader(io.StringIO(downloaded(teacher, "Download as CSV")[1].decode("utf-8-sig")))
    assert (first["Name"], first["overshoot.naive"], first["overshoot.challenge"]) == (
        "'=김 하나",
        "right",
        "met",
    )


def test_two_tabs_keep_each_others_progress(server, page):
    pages = page, page.context.new_page()
    for tab, slug in zip(pages, ("overshoot", "too-slow"), strict=True):
        tab.goto(f"{server.url}/lessons?lesson={slug}")
        expect(player(tab)).to_be_visible()
    for tab in pages:
        click(tab, "Show the answer")
        expect(tab.get_by_text("What happens")).to_be_visible()
        settle(tab)
    page.wait_for_function("/overshoot[^]*too-slow/.test(localStorage.getItem('descent-lab.progress'))")


def test_a_teacher_starts_a_lesson_from_a_run_and_its_text_stays_text(server, page):
    page.goto(f"{server.url}/?dataset=iris")
    click(page, "Share")
    page.get_by_text("For teachers: write a lesson").click()
    name, content = downloaded(page, "Start a lesson from this run")
    page.goto(f"{server.url}/lessons")
    click(page, "Open a lesson file")
    drop(page, [(name, content.replace(b"{rows}", b"{rowz}"))])
    expect(page.get_by_role("alert")).to_contain_text("part 1 › intro")
    markup = "![a](/a.png) <img src=/b.png> $x$ :red[c]"
    for words in (b"My lesson", b"The model trains", b"What will this run do?"):
        content = content.replace(words, markup.encode())
    drop(page, [(name, content)])
    expect(page.get_by_text(f"{markup} on 120 rows")).to_be_visible()
    expect(player(page)).to_have_attribute("data-step", "0")
    assert page.get_by_test_id("stMain").locator("img, .katex").count() == 0
    press(page, "Challenge")
    expect(page.get_by_text("Find a learning rate")).to_be_visible()
    settle(page)
    click(page, "Show a solution")
    expect(page.get_by_text("Challenge met!")).to_be_visible()
    click(page, "All lessons")
    expect(page.get_by_text("More lessons")).to_be_visible()
    assert page.get_by_test_id("stMain").locator("img, .katex").count() == 0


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


def test_korean_has_its_own_words_for_no_results_and_a_task_keeps_its_lines(server, page):
    page.goto(f"{server.url}/lessons?lesson=derived-inputs&part=2&lang=ko&assignment=첫째%0A둘째")
    assert page.get_by_role("status").filter(has_text="첫째").inner_text().split("\n")[-2:] == [
        "첫째",
        "둘째",
    ]
    expect(player(page)).to_be_visible()
    page.locator(".st-key-lesson-controls").get_by_role("combobox").press_sequentially("없는 것")
    shown = "node => [getComputedStyle(node).fontSize, getComputedStyle(node, '::after').content]"
    assert page.get_by_text("No results").evaluate(shown) == ["0px", '"결과 없음"']
