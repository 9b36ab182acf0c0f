import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from lab.lessons import contents, course, marking, narration, progress, retraining
from lab.lessons.conditions import Condition
from lab.lessons.lesson import Challenge
from lab.lessons.place import Place, locate
from lab.session import Session

SAMPLES = Path(__file__).parents[2] / "samples"
LESSON, ANSWERS = ((SAMPLES / name).read_bytes() for name in ("lesson-v1.toml", "answers-v1.json"))
SHARED = Session().shared


def visit(session, ended=True, **query):
    place, problems = locate(session, query)
    assert not problems
    return place, session.finish(narration.narrating(session, place, ended))


def marked(files, session=None):
    session = session or Session(shared=SHARED)
    table = session.finish(marking.marking(session, [(f"{n}.json", one) for n, one in enumerate(files)]))
    rows = csv.DictReader(io.StringIO(session.finish(marking.as_csv(table)).decode("utf-8-sig")))
    return sorted(rows, key=lambda row: int(row["File"].partition(".")[0]))


def claiming(key, name="A", met=True, **settings):
    slug, _, part = key.partition(".")
    edition = next(one.edition for one in course.built_in()[slug].parts if one.name == part)
    answers = {key: {"edition": edition, "settings": settings, "met": met}}
    return json.dumps({"kind": progress.KIND, "version": 1, "name": name, "answers": answers}).encode()


def test_the_version_1_sample_keeps_being_marked(session):
    session.finish(course.opening(session, LESSON))
    [row] = marked([ANSWERS], session)
    marks = [row[f"flats.{part}"] for part in ("district", "fast", "challenge")]
    assert (row["Name"], row["Remarks"], marks) == ("김하나", "", ["right", "wrong", "met"])
    assert row["flats.challenge settings"] == "learning_rate=0.25&steps=40"


def test_new_wording_keeps_an_answer_and_a_new_goal_outdates_it(session):
    session.finish(course.opening(session, LESSON.replace(b"Well done.", b"Good.").replace(b"0.01", b"0.02")))
    [row] = marked([ANSWERS], session)
    assert (row["flats.district"], row["flats.challenge"], row["Challenges met"]) == (
        "right",
        "outdated",
        "0",
    )
    assert "changed afterwards: flats.challenge" in row["Remarks"]
    assert "Not among your lessons" in marked([ANSWERS])[0]["Remarks"]


def test_the_first_prediction_is_the_one_that_stood_when_the_run_was_seen(session):
    place, _ = visit(session, ended=False, lesson="overshoot")
    for choice in ("flat", "falls"):
        progress.predict(session, place.lesson, place.part, choice)
    assert visit(session, lesson="overshoot")[1].is_final
    progress.predict(session, place.lesson, place.part, "blows_up")
    place, _ = visit(session, lesson="overshoot", part="2", answer="shown")
    progress.predict(session, place.lesson, place.part, "bounces")
    [row] = marked([progress.written(session, "A").encode()])
    assert (row["overshoot.naive"], row["overshoot.naive prediction"], row["overshoot.stable"]) == (
        "wrong",
        "falls",
        "",
    )


def test_a_met_challenge_stays_met_across_a_reload_and_the_list_shows_it(session):
    for rate in ("1.0", "0.1", "5.0"):
        visit(session, lesson="overshoot", part="3", learning_rate=rate)
    visit(reloaded := Session(), lesson="overshoot", part="3", learning_rate="2.0")
    assert progress.restore(reloaded, progress.written(session))
    assert reloaded.progress["overshoot.challenge"].settings == {"learning_rate": "0.1"}
    weeks = contents.weeks(reloaded)
    assert [entry.done for entry in weeks[0].entries] == [0, 0, 1, 0]
    assert contents.way_in(weeks)[1].query() == {"lesson": "overshoot"}
    assert not progress.restore(reloaded, progress.written(session).replace('"version": 1', '"version": 2'))


def test_every_solution_is_met_on_the_page_and_in_the_teachers_table():
    student = Session(shared=SHARED)
    for lesson in course.built_in().values():
        for index, part in enumerate(lesson.parts):
            if isinstance(part, Challenge):
                solved = narration.disclosed(student, Place(lesson, index))
                assert visit(student, **solved.query())[1].verdict.kind == "met"
    [row] = marked([progress.written(student, "A").encode()])
    assert (row["Challenges met"], row["Of those, after the solution"], row["Remarks"]) == ("18", "18", "")


@pytest.mark.parametrize(
    ("key", "settings", "claim", "mark"),
    [
        ("overshoot.challenge", {"learning_rate": "0.1"}, False, "met"),
        ("overshoot.challenge", {"learning_rate": "0.001"}, True, "not met"),
        ("overshoot.challenge", {}, True, "not met"),
        ("overshoot.challenge", {"learning_rate": "0.1", "steps": "900"}, True, "settings not allowed"),
        ("overshoot.challenge", {"learning_rate": "nan"}, True, "settings not allowed"),
        ("overshoot.challenge", {"dataset": "iris"}, True, "settings not allowed"),
        ("initialization.challenge", {"steps": "1000000"}, True, "settings not allowed"),
        ("batch-norm.challenge", {"batch_size": "1"}, True, "settings not allowed"),
        ("raw-inputs.challenge", {"left_out": '["Nope"]'}, True, "settings not allowed"),
        ("too-slow.challenge", {"steps": "5001"}, True, "not met"),
        ("train-test.challenge", {"test_fraction": "0"}, True, "not met"),
        ("one-step.challenge", {"learning_rate": "0.44"}, True, "met within rounding"),
        ("one-step.challenge", {"learning_rate": "0.44"}, False, "not met"),
        ("one-step.challenge", {"learning_rate": "0.43"}, True, "not met"),
    ],
)
def test_a_challenge_is_marked_by_training_again(key, settings, claim, mark):
    [row] = marked([claiming(key, met=claim, **settings)])
    assert row[key] == mark and ("not met when trained again" in row["Remarks"]) == (
        claim and row["Challenges met"] == "0"
    )


def test_attempts_that_are_trained_together_get_the_marks_of_the_page(session):
    tried = [
        {"learning_rate": rate, "steps": steps} for rate in ("0.05", "0.3", "0.5", "2.0") for steps in "3589"
    ]
    rows = marked([claiming("z-score.challenge", str(one), met=False, **one) for one in tried])
    on_page = [visit(session, lesson="z-score", part="3", **one)[1].verdict.kind == "met" for one in tried]
    assert [row["z-score.challenge"] == "met" for row in rows] == on_page and len(set(on_page)) == 2


def test_each_bad_file_gets_its_own_line_and_stops_nothing():
    good = claiming("overshoot.challenge", "=1+1", learning_rate="0.1")
    files = {
        good: "has the same name",
        good[:60]: "Damaged",
        b"\xff\xfe\x00": "Damaged",
        b"[" * 100_000: "Damaged",
        b" " * 300_000: "more than 256 KB",
        good.replace(b'"version": 1', b'"version": 9'): "version 9",
        b"\xef\xbb\xbf" + good.replace(b",", b",\r\n"): "A copy of “0.json”",
        good.replace(b'"0.1"', b'"0.05"'): "“0.json” has the same name",
        good.replace(b"=1+1", b" "): "no name",
    }
    rows = marked(list(files))
    assert all(remark in row["Remarks"] for remark, row in zip(files.values(), rows, strict=True))
    assert [row["Challenges met"] for row in rows] == ["1", "", "", "", "", "", "", "1", "1"]
    assert rows[0]["Name"] == "'=1+1"


@given(st.text(max_size=150).filter(str.strip))
def test_any_name_comes_back_as_text(name):
    session = Session()
    [row] = marked([session.finish(progress.handing_in(session, name))])
    assert row["Name"].removeprefix("'") == " ".join(name.split())[:100].strip().removeprefix("'")
    assert not row["Name"].startswith(("=", "@")) and "/" not in progress.file_name(name)


def test_a_run_that_rounding_sends_elsewhere_keeps_its_claim(session):
    challenge = course.built_in()["overshoot"].parts[-1]
    run = session.run(challenge.trial({"learning_rate": 2.0}).experiment)
    nudged = engine.sweep(run.data, run.settings, [2.0 * nudge for nudge in retraining.NUDGES])
    here, there = (
        run.training_cost(),
        max((one.training_cost() for one in nudged), key=lambda cost: abs(cost / run.training_cost() - 1)),
    )
    assert abs(there / here - 1) > 2 * retraining.ROOM
    challenge = replace(challenge, goal=(Condition("cost", ">=" if there > here else "<=", there),))
    attempts = [retraining.Attempt(challenge, (("learning_rate", "2.0"),), claim) for claim in (True, False)]
    results = session.finish(retraining.retraining(session, attempts))
    assert [results[attempt] for attempt in attempts] == ["rounded", "unmet"]
