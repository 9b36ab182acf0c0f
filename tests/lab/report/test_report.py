"""What a report holds, and what it must not."""

import base64
import gzip
import html
import re
from dataclasses import replace

import numpy as np
import pytest

from engine import BuiltIn, Dense, Derived, Experiment, Upload
from engine.messages import format_number
from engine.work import finish
from lab.files import UploadedFile
from lab.player import race_runs, single_run
from lab.player.wire import unpack
from lab.report import recording
from lab.report.page import Wishes, report
from lab.session import Session


def made(session, experiment, **wishes):
    """The page's own text, and its frames."""
    page = finish(report([experiment], single_run.show(session, experiment), Wishes(**wishes))).decode()
    frames = gzip.decompress(base64.b64decode(re.search(r'id="frames"[^>]*>([^<]*)', page)[1]))
    return page[page.index("<body") : page.index('<script id="scene"')], frames


def test_it_has_the_notes_data_settings_scores_and_diagnosis(session):
    experiment = Experiment.starting("iris").changed(steps=40, rate_changes=((20, 0.05),))
    text, frames = made(
        session, experiment, notes="It <b>worked</b>, for $5.", author="Kim", assignment="Try it."
    )
    run = session.run(experiment)
    right = f"({run.score(run.prepared.test).correct} of 30)"
    for expected in ("It &lt;b&gt;worked&lt;/b&gt;, for $5.", "Kim", "Try it.", "0.05 from step 20", right):
        assert expected in text
    assert "Fisher" in text and "sepal_length" in text and "How it went" in text
    assert unpack(frames)["steps"] == [*range(41)]
    assert "How it went" not in made(session, experiment, with_diagnosis=False)[0]


def test_two_classes_are_scored_at_the_links_threshold_beside_guessing(session):
    experiment = Experiment.starting("breast_cancer").changed(steps=20)
    run = session.run(experiment)
    text, _ = made(session, experiment, threshold={"threshold": f"{run.data.classes[1]}:0.9"})
    answered, actual = run.probabilities(run.prepared.test)[:, 1] > 0.9, run.prepared.test.actual == 1
    assert "above a probability of 90%" in text and "Accuracy of always answering" in text
    assert "Normalize the target" not in text
    assert f"<td>{answered[actual].mean():.1%}</td></tr><tr><th>Precision" in text


def test_a_report_has_the_validation_rows_and_a_races_costs_in_one_unit(session):
    line = Experiment.starting("line").changed(validation_fraction=0.25, schedule="cosine", decay_steps=999)
    race = [line, line.changed(normalization="minmax", learning_rate=0.3)]
    show = race_runs.show(session, race)
    page = finish(report(race, show, Wishes())).decode()
    for run in show.runs:
        assert f"to {format_number(run.score(run.prepared.train).rmse ** 2)}" in page
    assert "Another 12 validate" in page and "Cosine" in page and "normalized units" not in page


def test_a_race_keeps_every_blow_up_and_marks_what_differs(session):
    race = [Experiment.starting("line").changed(steps=3000, learning_rate=rate) for rate in (0.1, 1.1, 9)]
    show = race_runs.show(session, race)
    steps = finish(recording.recording(show, True)).steps
    for run in show.runs[1:]:
        assert set(range(run.diverged_at - 3, run.diverged_at + 2)) <= set(steps)
    page = finish(report(race, show, Wishes())).decode()
    assert page.count("<mark>") == 3 and page.count('class="card red"') == 2
    winner = show.tracks[0].label
    assert f"The winner is {winner}," in page and f"<th>{winner}</th><td>1</td><td>Converged</td>" in page


def test_users_names_stay_text(session, upload):
    text, _ = made(session, upload, title="</title><i>", with_rows=True)
    assert not re.search("<b>|<i>|</script", text)
    assert all(name in html.unescape(text) for name in session.run(upload).data.inputs)


@pytest.mark.parametrize("inputs", [("=1+1",), ("=1+1", "<b>x</b>"), ("<b>x</b>", 'it\'s "q"')])
@pytest.mark.parametrize("target", ["</script>\\", "=1+1"])
def test_an_uploads_rows_go_in_only_on_request(session, upload, inputs, target):
    columns = session.tables(upload.source)[0].frame.columns
    inputs = [name for name in inputs if name != target] or ["<b>x</b>"]
    left_out = tuple(name for name in columns if name not in (*inputs, target))
    experiment = replace(upload, source=replace(upload.source, target=(target,), left_out=left_out))

    def leaks(text, frames):
        values = np.concatenate([7310.25 + np.arange(101), -0.5 - np.arange(5, 26)])
        written = [f"{value}".encode() for value in values] + [value.tobytes() for value in values]
        views = set(unpack(frames)["views"]) & {"regions", "line", "predicted", "rows"}
        return bool(views), any(form in frames for form in written), "7,310" in text or "-19.5" in text

    assert leaks(*made(session, experiment)) == (False, False, False)
    assert leaks(*made(session, experiment, with_rows=True))[::2] == (True, True)


def test_a_cause_that_quotes_a_cell_is_only_named(session):
    content = BuiltIn("outlier").table().to_csv(index=False).encode()
    session.files["ab"] = UploadedFile("loans.csv", content)
    source = Upload("loans.csv", "ab", (BuiltIn("outlier").load().target,))
    experiment = Experiment(source, BuiltIn("outlier").settings.changed(normalization="minmax"))
    private, whole = (made(session, experiment, with_rows=wish)[0] for wish in (False, True))
    assert "An outlier distorts" in private and not re.search(r"Row \d+ has", private)
    assert re.search(r"Row \d+ has", whole)


def test_a_late_blow_up_is_kept_whole_in_few_frames(session):
    experiment = Experiment.starting("line").changed(steps=20_000, rate_changes=((15_000, 3.0),))
    recorded = finish(recording.recording(single_run.show(session, experiment), True))
    cost = session.run(experiment).cost
    infinite_at, nan_at = int(np.isinf(cost).argmax()), int(np.isnan(cost).argmax())
    assert {0, 1, *range(infinite_at - 6, infinite_at + 2), *range(nan_at - 6, nan_at + 2)} <= set(
        recorded.steps
    )
    assert recorded.steps[-1] == nan_at + 1 and len(recorded.steps) < recording.MOST_FRAMES + 30


def test_a_wide_model_gets_fewer_frames(session, monkeypatch):
    monkeypatch.setattr(recording, "FRAME_BYTES", 2**20)
    experiment = Experiment.starting("xor").changed(steps=150, hidden=(Dense(64), Dense(64)))
    recorded = finish(recording.recording(single_run.show(session, experiment), True))
    assert recorded.steps[-1] == 150 and len(recorded.packed) < 1.5 * 2**20


@pytest.mark.parametrize(
    ("table", "changes", "english"),
    [
        ("iris", {"derived": (Derived("square", "petal_width"),)}, "petal|setosa|species"),
        ("gapminder", {}, "continent|population|life_expectancy"),
    ],
)
def test_a_korean_report_has_korean_names(table, changes, english):
    text, _ = made(Session(language="ko"), Experiment.starting(table).changed(steps=5, **changes))
    assert not re.search(english, re.sub("<[^>]*>", "", text))
