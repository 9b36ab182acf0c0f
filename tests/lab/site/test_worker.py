"""The site's Python, driven by the messages that its page sends."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from engine import Dataset, Experiment, Settings, Upload
from engine.stored import links
from lab.lessons import course
from lab.player.wire import unpack
from lab.site.contents import Contents, SiteSession, StoredTable
from lab.site.visit import Visit
from lab.site.worker import MOST_FRAMES, Worker

ROWS = Dataset.from_arrays([[x, x % 3] for x in range(30)], [2 * x + x % 4 for x in range(30)])
OWN = Experiment(Upload("**own**.csv", "ab", (ROWS.target,), "regression"), Settings(steps=20))


class Tab:
    def __init__(self, page="playground", kept="", **query):
        contents = Contents((StoredTable(links.to_query(OWN), "own.npz", True),))
        session = SiteSession(contents=contents, download={"own.npz": ROWS.to_bytes()}.get)
        self.worker, self.kept, self.pushed = Worker(Visit(session), self.take), kept, 0
        self.send(type="open", page=page, query=query, home="https://course.example/a/", locale="en")

    def take(self, text, frames):
        message = json.loads(text)
        if message["type"] == "page":
            self.page, self.kept = message, message.get("kept", self.kept)
            self.pushed += message["history"] == "push"
        self.frames = frames

    def send(self, **message):
        self.worker.receive(json.dumps({"kept": self.kept, **message}))
        while self.worker.turn():
            pass

    def act(self, name, value=None):
        assert name in self.worker.visit.handlers
        self.send(type="act", name=name, value=value)

    def nodes(self, within=None):
        yield (within := within or self.page["tree"])
        for child in within[2]:
            yield from () if isinstance(child, str) else self.nodes(child)

    def text_of(self, node):
        return node if isinstance(node, str) else "".join(map(self.text_of, node[2]))

    @property
    def text(self):
        return self.text_of(self.page["tree"])

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page["link"]).query))

    @property
    def player(self):
        return next(attributes for tag, attributes, _ in self.nodes() if tag == "player")

    def emit(self, **event):
        self.act("player", {"identity": self.player["scene"]["identity"], **event})

    def end(self):
        self.act("ended", self.player["scene"]["identity"])


def test_a_blown_up_run_is_fixed_and_the_fix_undone():
    tab = Tab()
    tab.emit(type="rate", rate="50")
    assert "Apply the fix" not in tab.text
    tab.end()
    tab.act("fix")
    tab.end()
    assert "Converged" in tab.text and float(tab.query["learning_rate"]) < 1
    tab.act("undo")
    assert tab.query["learning_rate"] == "50.0" and tab.pushed == 3


def test_every_control_makes_its_edit_or_says_why_not():
    start = {"dataset": "moons", "steps": "5", "optimizer": "adam", "schedule": "step"}
    tab = Tab(**start)
    first = tab.query
    for tag, attributes, children in list(tab.nodes()):
        if attributes.get("data-on", "").startswith("control."):
            if tag == "select":
                value = next(one[1]["value"] for one in children if one[1]["value"] != attributes["value"])
            elif attributes["type"] == "checkbox":
                value = [attributes["name"], True] if "name" in attributes else "checked" not in attributes
            else:
                value = "3" if attributes.get("value") != "3" else "4"
            tab.send(type="open", page="playground", query=start, home="", locale="en")
            tab.act(attributes["data-on"], value)
            assert (tab.query != first) != bool(tab.worker.visit.refusals), attributes
    assert tab.pushed > 20


def test_a_verdict_waits_for_the_run_again_after_a_visit_to_another_page():
    tab = Tab()
    tab.end()
    tab.act("page.lessons")
    tab.act("page.playground")
    assert "Converged" not in tab.text and "Press Play" in tab.text


def test_a_refusal_names_the_control_and_changes_nothing():
    tab = Tab()
    tab.act("control.steps", "-3")
    assert "“Steps”" in tab.text and tab.pushed == 0


def test_a_rate_can_be_suggested_twice():
    tab = Tab(learning_rate="90")
    for _ in range(3):
        tab.emit(type="suggest")
        assert (
            "best safe one" in tab.text and "Trying" not in tab.text and float(tab.query["learning_rate"]) < 1
        )


def test_frames_come_for_the_show_on_screen_alone():
    tab = Tab()
    old = tab.player["show"]
    tab.act("control.steps", "30")
    tab.send(type="frames", id=1, show=old, request={"step": 30})
    assert tab.frames is None
    tab.send(type="frames", id=2, show=tab.player["show"], request={"step": 30})
    assert unpack(tab.frames)["steps"] == [30]
    tab.send(type="frames", id=3, show=tab.player["show"], request={"step": 0, "count": 90})
    assert unpack(tab.frames)["steps"] == list(range(1, MOST_FRAMES + 1))


def test_a_link_hides_what_it_hides_in_the_app():
    tab = Tab(hide="dataset,normalization,learning_rate,hidden,settings,diagnosis", assignment="<b>**Try**")
    tab.end()
    assert not [name for name in tab.worker.visit.handlers if name.startswith("control.")]
    assert tab.player["scene"]["rate"] is None and "Converged" not in tab.text and "<b>**Try**" in tab.text


def test_a_teachers_table_is_listed_and_can_lose_a_column_but_not_change_its_target():
    tab = Tab()
    tab.act("control.dataset", "**own**.csv")
    assert "table, **own**.csv." in tab.text and tab.player["scene"]["steps"] == 20
    fewer = Tab(**tab.query | {"left_out": json.dumps(ROWS.inputs[1:])})
    assert fewer.worker.visit.stage.show.runs[0].data.inputs == ROWS.inputs[:1]
    assert "does not have" in Tab(**tab.query | {"target": json.dumps(ROWS.inputs[:1])}).text


@pytest.mark.parametrize("page", ["data", "compare"])
def test_a_page_that_is_left_out_says_where_it_is(page):
    tab = Tab(page, dataset="iris")
    assert "in the full app" in tab.text
    tab.act("to-playground")
    assert tab.query["dataset"] == "iris"


def test_a_prediction_outlives_the_tab_and_is_handed_in():
    tab = Tab("lessons")
    tab.act("way-in")
    choice = next(
        attributes["value"] for _, attributes, _ in tab.nodes() if attributes.get("type") == "radio"
    )
    tab.act("predict", choice)
    tab.end()
    later = Tab("lessons", tab.kept)
    later.act("hand-in")
    later.act("download")
    assert "Type your name first" in later.text and not later.page["download"]
    later.act("student", "김민지")
    later.act("download")
    handed = json.loads(later.page["download"][1])
    assert handed["name"] == "김민지" and [one["prediction"] for one in handed["answers"].values()] == [
        choice
    ]
    later.act("forget")
    assert json.loads(later.kept)["answers"] == {}


def test_progress_from_a_newer_release_is_not_overwritten():
    newer = json.dumps({"kind": "descent-lab-answers", "version": 99})
    tab = Tab("lessons", newer)
    tab.act("way-in")
    tab.act("disclose")
    assert tab.kept == newer


def test_an_attempt_at_a_challenge_plays_by_itself():
    tab = Tab("lessons", lesson="overshoot", part=str(len(course.built_in()["overshoot"].parts)))
    tab.emit(type="rate", rate="0.5")
    assert tab.player["scene"]["cue"]["play"] is True


def test_a_moved_threshold_is_judged_without_a_replay():
    parts = course.built_in()["thresholds"].parts
    tab = Tab("lessons", lesson="thresholds", part=str(len(parts)))
    tab.act("control.threshold", "0.3")
    cue = tab.player["scene"]["cue"]
    assert (cue["play"], cue["step"]) == (False, parts[-1].experiment.settings.steps)


def test_a_links_threshold_changes_no_score_as_in_the_playground():
    label = Experiment.starting("breast_cancer").source.load().classes[1]
    plain, moved = (
        Tab(dataset="breast_cancer", steps="30", **more) for more in ({}, {"threshold": f"{label}:0.9"})
    )
    plain.end(), moved.end()
    assert "of the test rows right" in plain.text and moved.text == plain.text
