import numpy as np
import pandas as pd
import pytest

import engine
from engine import Derived, Experiment
from engine.stored import links
from engine.work import finish
from lab.charts.answer_tables import RowByRow
from lab.charts.pictures import Regions
from lab.charts.probabilities import Probabilities
from lab.player import single_run
from lab.player.panel import Frames, Track
from lab.player.show import FrameRequest
from lab.session import Session


def drawn(experiment, view):
    show = single_run.show(Session(), experiment)
    views = ",".join(show.panels)
    assert finish(show.reply(FrameRequest(step=1, views=views, figures=views)))
    frames, panel = finish(show.frames([experiment.settings.steps], False)), show.panels[view]
    return show.runs[0], panel, panel.draw(frames).marks[0]


def test_squares_let_a_linear_model_draw_a_circle():
    experiment, problems = links.from_query(
        {"dataset": "circles", "hidden": "none", "derived": "square:x0,square:x1"}
    )
    assert not problems and links.from_query(links.to_query(experiment))[0] == experiment
    _, _, grid = drawn(experiment, "regions")
    shades = grid["values"].array.reshape(grid["rows"], -1)
    middle = grid["rows"] // 2
    assert shades[middle, middle] > max(shades[0, 0], shades[0, -1], shades[-1, 0], shades[-1, -1])


@pytest.mark.parametrize("log_target", [False, True])
def test_the_fitted_curve_is_the_models_answer_and_stops_where_a_log_does(log_target):
    terms = Derived("log", "hours"), Derived("square", "hours")
    source = engine.BuiltIn("line", gaps=(("hours", 0),))
    run, _, line = drawn(Experiment(source, engine.Settings(derived=terms, log_target=log_target)), "line")
    x, [y] = line["x"], line["y"].array
    assert (x <= 0).any() and np.isnan(y[x <= 0]).all()
    assert y[x > 0] == pytest.approx(run.predict({"hours": x[x > 0]}), rel=1e-5)


def test_regions_are_blank_where_a_log_has_no_value():
    experiment = Experiment(engine.BuiltIn("outlier"), engine.Settings(derived=(Derived("log", "income"),)))
    _, panel, grid = drawn(experiment, "regions")
    blank = grid["values"].array.reshape(grid["rows"], -1) == len(panel.palette) - 1
    assert blank[:, 0].all() and not blank[:, -1].any()


@pytest.mark.parametrize("has_test_file", [False, True])
def test_a_row_has_its_number_in_the_table_after_rows_without_a_target(has_test_file):
    frame = pd.DataFrame({"x": range(1, 11), "y": [None, None, *range(3, 11)]})
    data = engine.Dataset.from_frame(frame, "y", "regression", test=frame[:5] if has_test_file else None)
    panel = RowByRow(Track(engine.Run(data, engine.Settings())), "en")
    names = panel.figure()["layout"]["yaxis"]["ticktext"]
    assert [int(name.split()[-1]) for name in names] == [y for _, rows in panel.parts for y in rows.actual]


def test_a_class_has_one_colour_in_every_picture():
    run = Session().run(Experiment.starting("moons"))
    track = Track(run)
    panel = Probabilities(track, "en", 0.5)
    marks = panel.draw([Frames(track, [0], run.parameters(0)[None], np.empty(0), [0])]).marks
    regions = Regions(track, "en")
    assert {mark["name"]: mark["color"] for mark in marks[:2]} == dict(
        zip(regions.classes, regions.colors, strict=True)
    )
