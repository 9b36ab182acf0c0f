"""What is passed on must work for the person who receives it."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from benchmarks.harness import CLASSROOM_HOST, player, press, settle, uploader

ROWS = "=1+1,<b>x</b>\n" + "".join(f"{n},{3 * n - 40 + n % 3}\n" for n in range(30))


def open_tool(page, key, tab=None):
    expect(player(page)).to_be_visible()
    settle(page)
    page.locator(f".st-key-{key} button").click()
    if tab:
        page.get_by_role("tab", name=tab).click()


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_a_teachers_link_and_a_students_report(server, new_page, tmp_path):
    teacher = new_page()
    teacher.goto(f"{server.url}/?dataset=line&rate_changes=20:300")
    open_tool(teacher, "share")
    expect(teacher.get_by_text("means “this computer”")).to_be_visible()
    teacher.get_by_text("For teachers: hide controls").click()
    teacher.get_by_role("dialog").get_by_text("Hints about the rate").click()
    teacher.get_by_role("textbox", name="A task to show").fill("Why **now** & <b>how</b>?")
    link = teacher.locator(".st-key-share-link code")
    expect(link).to_contain_text(re.compile("hide=suggest&assignment="))

    student = new_page()
    student.goto(link.inner_text())
    expect(student.get_by_text("Why **now** & <b>how</b>?")).to_be_visible()
    expect(player(student)).to_have_attribute("data-run", player(teacher).get_attribute("data-run"))
    expect(student.get_by_role("button", name="Suggest a rate")).to_have_count(0)
    expect(player(teacher)).to_contain_text("blows up above")
    expect(player(student)).not_to_contain_text("blows up above")
    press(student, "Play")
    open_tool(student, "share", "Report")
    # The end of playback must not close the dialog.
    expect(student.locator(".lab-busy")).to_have_count(0)
    settle(student)
    student.get_by_role("textbox", name="Your notes").fill("</script><img src=x> It blew up.")
    report = download(student, "Download the report", tmp_path)

    reader, requests = new_page(offline=True, color_scheme="dark"), []
    reader.on(
        "request", lambda request: request.url.startswith(("data:", "blob:")) or requests.append(request.url)
    )
    reader.goto(report.as_uri())
    expect(reader.get_by_text("No prediction: the model")).to_be_visible()
    expect(reader.get_by_text("</script><img src=x> It blew up.")).to_be_visible()
    last = int(player(reader).get_attribute("data-step"))
    press(reader, "Step back")
    expect(player(reader)).to_have_attribute("data-step", str(last - 1))
    press(reader, "Restart")
    expect(player(reader)).to_have_attribute("data-step", "0")
    reader.get_by_label("Speed").select_option("16")
    press(reader, "Play")
    expect(player(reader)).to_have_attribute("data-step", str(last))
    assert requests == [report.as_uri()]


def test_an_upload_predicts_and_its_saved_file_opens_for_somebody_else(server, new_page, tmp_path):
    owner = new_page()
    owner.goto(server.url)
    rows = {"name": "mine.csv", "mimeType": "text/csv", "buffer": ROWS.encode()}
    uploader(owner).set_input_files(rows)
    expect(owner).to_have_url(re.compile("dataset=upload"))
    open_tool(owner, "predict", "Upload rows")
    uploader(owner.get_by_role("dialog")).set_input_files(rows | {"buffer": b"=1+1\n2\n"})
    header, row = download(owner, "Download 1 prediction", tmp_path).read_text("utf-8-sig").splitlines()
    assert header == '"\'=1+1","predicted_<b>x</b>"' and row.startswith('"2",-3')
    press(owner, "Close")
    open_tool(owner, "share", "Saved file")
    saved = download(owner, "Save to a file", tmp_path)

    other = new_page()
    other.goto(server.url)
    uploader(other).set_input_files(saved)
    expect(player(other)).to_have_attribute("data-run", player(owner).get_attribute("data-run"))
    assert parse_qs(urlsplit(other.url).query) == parse_qs(urlsplit(owner.url).query)


def pasted(page):
    page.goto("data:text/html,<textarea autofocus></textarea>")
    page.locator("textarea").press("Control+v")
    return page.locator("textarea").input_value()


def test_copy_takes_the_task_as_typed_on_plain_http_and_no_task_goes_in_unseen(server, page):
    page.goto(f"http://{CLASSROOM_HOST}:{server.port}/?dataset=iris")
    assert not page.evaluate("isSecureContext")
    open_tool(page, "share")
    page.get_by_text("For teachers: hide controls").click()
    page.get_by_role("textbox", name="A task to show").press_sequentially("왜 a+b & c?")
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    press(page, "Close")
    open_tool(page, "share")
    expect(page.get_by_role("textbox", name="A task to show")).to_be_visible()
    query = parse_qs(urlsplit(pasted(page)).query)
    assert (query["dataset"], query["assignment"]) == (["iris"], ["왜 a+b & c?"])


def test_the_link_of_a_race_of_one_opens_that_race(server, page):
    page.goto(f"{server.url}/compare?dataset=iris&race=learning_rate=0.07")
    open_tool(page, "share")
    shown = player(page).get_attribute("data-run")
    page.goto(page.locator(".st-key-share-link code").inner_text())
    expect(player(page)).to_have_attribute("data-run", shown)


def test_a_second_report_has_the_notes_that_were_typed_last(server, page, tmp_path):
    page.goto(f"{server.url}/?dataset=line")
    open_tool(page, "share", "Report")
    for notes in ("First thoughts.", "Second thoughts."):
        page.get_by_role("textbox", name="Your notes").fill(notes)
        assert notes in download(page, "Download the report", tmp_path).read_text("utf-8")
