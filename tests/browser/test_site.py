"""The static site, published once, behind a plain file server and under a sub-path."""

import json
import os
import re
import shutil
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import engine
from benchmarks import site_harness
from benchmarks.harness import PHONE, player, press
from benchmarks.site_harness import follow, settle
from engine import BuiltIn, Experiment
from engine.data.builtin import LAB_RUNS
from engine.stored import links
from engine.work import finish
from lab.lessons import course, marking, progress
from lab.lessons.lesson import Challenge
from lab.lessons.place import Place
from lab.session import Session

pytestmark = pytest.mark.skipif(
    not (shutil.which("npm") or os.environ.get("CI")), reason="publishing needs Node.js and npm"
)
MARKUP = "<img src=x onerror=alert(1)>"
ROWS = f"{MARKUP},price\n" + "".join(f"{x},{3 * x + x % 5}\n" for x in range(40))
LESSON = f"""
version = 1
slug = "own"
title = "Mine {MARKUP}"
summary = "On my own table"
code = ["update"]
table = {{ name = "flats.csv", rows = '''{ROWS}''' }}
settings = {{ target = ["price"], learning_rate = 1e-4, steps = 50 }}

[[part]]
name = "challenge"
controls = ["learning_rate"]
goal = ["cost < 0.1"]
solution = {{ learning_rate = 0.1 }}
task = "Get below {{goal_cost}}."
result = "It ends at {{cost}}."
success = "Well done."
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    own, hosted = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("hosted")
    (own / "own.toml").write_text(LESSON, encoding="utf-8")
    (own / "shops.csv").write_text(ROWS, encoding="utf-8")
    said = site_harness.publish(hosted / "a" / "course", "--lessons", own, "--table", own / "shops.csv")
    assert said.index("PUBLIC") < said.index("flats.csv: 40 rows") < said.index("Writing")
    with site_harness.serving(hosted) as host, site_harness.serving(own, host="127.0.0.2") as other:
        frame = f'<iframe src="{host}/a/course/?lang=ko" width="1300" height="740"></iframe>'
        (own / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
        yield SimpleNamespace(url=f"{host}/a/course/", course_page=other, own=own)


def to_the_end(page):
    settle(page)
    expect(player(page)).to_be_visible()
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("End")


def test_the_opening_plays_before_python_has_started_and_what_is_done_meanwhile_is_kept(site, page):
    held = []
    page.context.route("**/libraries.zip", lambda route: held.append(route))
    page.goto(site.url)
    expect(player(page)).to_have_attribute("data-step", "0")
    page.keyboard.press("Space")
    expect(player(page)).to_have_attribute("data-step", re.compile(r"^[1-9]\d"))
    page.get_by_role("combobox", name="Normalization").select_option("None (raw)")
    page.get_by_role("slider", name="Learning rate").press("End")
    page.keyboard.press("Enter")
    press(page, "Train further")
    expect(page.get_by_text("Starting Python")).to_be_visible()
    held[0].continue_()
    expect(page).to_have_url(re.compile("normalization=none.*learning_rate=1000.0&steps=400"))

    to_the_end(page)
    press(page, "Apply the fix")
    expect(page.get_by_role("button", name="Undo the fix")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("textbox", name="Exact rate")).to_have_value("1000")

    page.get_by_role("combobox", name="Data").select_option("shops.csv")
    expect(player(page).get_by_text(MARKUP).first).to_be_visible()
    press(page, "Share")
    page.get_by_text("For teachers").click()
    page.get_by_label("A task to show").fill(MARKUP)
    shared = page.locator(".lab-link code").inner_text()
    page.keyboard.press("Escape")
    assert shared.startswith(f"{site.url}?v=2&dataset=upload&file=shops.csv")
    follow(page, shared)
    expect(page.locator(".messages")).to_have_text(MARKUP)


def test_the_labs_runs_blow_up_on_the_same_steps_with_the_same_causes(site, page):
    page.goto(site.url)
    settle(page)
    for name, lab in LAB_RUNS.items():
        experiment = Experiment(BuiltIn(lab.dataset), lab.settings)
        run = engine.train(experiment.source.load(), lab.settings)
        diagnosis = engine.diagnose(run)
        follow(page, "?" + urlencode(links.to_query(experiment)))
        to_the_end(page)
        expect(page.locator(".card .badge")).to_be_visible()
        if run.diverged_at is not None:
            assert str(diagnosis.summary).partition(".")[0] in page.locator(".card").inner_text(), name
            expect(page.locator(".card button", has_text="Go to step")).to_have_text(
                f"Go to step {diagnosis.trace.step}"
            )
        headings = [
            text.strip(". ") for text in page.locator(".card p > strong:first-child").all_text_contents()
        ]
        assert headings == [str(cause.heading).rstrip(".") for cause in diagnosis.causes], name


def test_every_challenge_can_be_met_and_handed_in(site, page):
    page.goto(f"{site.url}lessons?lesson=own")
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"Mine {MARKUP}")
    page.get_by_role("textbox", name="Exact rate").fill("0.2")
    page.keyboard.press("Enter")
    to_the_end(page)
    expect(page.get_by_text("Challenge met!")).to_be_visible()
    press(page, "Show the code")
    expect(page.locator("dialog math")).to_be_visible()
    expect(page.locator("dialog pre")).to_contain_text("def update")

    places = [
        Place(lesson, index).with_edits(part.solution)
        for lesson in course.built_in().values()
        for index, part in enumerate(lesson.parts)
        if isinstance(part, Challenge)
    ]
    for place in places:
        follow(page, "?" + urlencode(place.query()))
        to_the_end(page)
        expect(page.locator(".verdict .heading"), place.key).to_have_text("Challenge met!")

    press(page, "Hand in")
    page.get_by_label("Your name").fill("김민지")
    with page.expect_download() as saving:
        press(page, "Download my answers")
    handed = progress.read(content := saving.value.path().read_bytes())
    assert handed.name == "김민지"
    assert {key for key, one in handed.answers.items() if one.met} == {
        "own.challenge",
        *(one.key for one in places),
    }
    marked = finish(marking.marking(Session(lesson_folder=site.own), [("one.json", content)]))
    cells = dict(zip(marked.header, marked.rows[0], strict=True))
    assert (cells["Challenges met"], cells["Remarks"]) == (len(places) + 1, "")
    assert len(json.loads(page.evaluate("Object.values(localStorage)[0]"))["answers"]) == len(handed.answers)


def test_it_runs_inside_another_sites_page(site, page):
    page.goto(site.course_page)
    inside = page.frames[1]
    inside.get_by_role("combobox", name="데이터").select_option(
        engine.Message("datasets.xor.name").sentence("ko")
    )
    settle(inside)
    inside.get_by_role("button", name="재생", exact=True).click()
    expect(player(inside)).to_have_attribute("data-step", re.compile(r"^[1-9]\d"))
    expect(inside.locator(".lab-field").first).to_be_visible()
    inside.get_by_role("button", name="발표 화면", exact=True).click()
    expect(inside.get_by_role("combobox", name="데이터")).to_have_count(0)
    assert "dataset=xor" in inside.url and "view=projector" in inside.url


def test_on_a_phone_the_verdicts_word_leads_to_the_card(site, new_page):
    page = new_page(**PHONE)
    page.goto(site.url + "?learning_rate=5")
    to_the_end(page)
    page.get_by_text("Blew up: see why").tap()
    expect(page.get_by_role("button", name="Apply the fix")).to_be_in_viewport(ratio=1)
