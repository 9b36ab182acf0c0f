"""What the server sends to the player, without a browser."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.data.builtin import STARTING_SETTINGS
from engine.rate_map import NORMALIZATIONS, rate_map
from engine.work import finish
from lab.charts import distributions
from lab.charts import rate_map as map_chart
from lab.charts.cost_axis import CostAxis, thinned
from lab.player import single_run
from lab.player.show import FrameRequest
from lab.player.wire import unpack
from lab.session import Session

session = Session()


def ask(show, **request):
    views = request.pop("views", ",".join(name for name, panel in show.panels.items() if not panel.plays_as))
    return unpack(finish(show.reply(FrameRequest(views=views, figures=views, **request))))


def played(show, speed=1.0):
    batches = [ask(show, views="log")]
    while batches[-1]["steps"][-1] < batches[-1]["end"]:
        batches.append(ask(show, views="log", step=batches[-1]["steps"][-1], count=90, speed=speed))
    return [
        (step, hold) for batch in batches for step, hold in zip(batch["steps"], batch["holds"], strict=True)
    ]


def in_plotlys_colors(part):
    if isinstance(part, dict):
        return {
            key: value if key.endswith("ref") else in_plotlys_colors(value) for key, value in part.items()
        }
    if isinstance(part, list):
        return [in_plotlys_colors(value) for value in part]
    return "black" if isinstance(part, str) and part in ("ink", "paper") else part


@pytest.mark.parametrize("name", STARTING_SETTINGS)
@pytest.mark.parametrize(
    "changes",
    [{"steps": 30}, {"steps": 90, "learning_rate": 1000, "normalization": "none", "cost_form": "naive"}],
)
def test_every_view_of_every_table_is_a_valid_plotly_figure(name, changes):
    show = single_run.show(session, engine.Experiment.starting(name).changed(**changes))
    for step in (0, changes["steps"]):
        views = ask(show, step=step)["views"]
        assert {"log", "weights0", "gradients0"} < views.keys()
        for view in (view for view in views.values() if "board" not in view["figure"]):
            go.Figure(in_plotlys_colors(view["figure"])).update_layout(in_plotlys_colors(view["layout"]))


def test_the_still_charts_are_valid_plotly_figures():
    line = engine.BuiltIn("line")
    column = distributions.Distribution.of("x", np.arange(11.0), np.array([-1.0, 99]))
    figures = [distributions.figure([column], kind, "en") for kind in NORMALIZATIONS]
    for figure in (
        *figures,
        map_chart.figure(rate_map(line.load(), line.settings), "en"),
    ):
        assert go.Figure(in_plotlys_colors(figure)).layout.height > 0


def test_frames_carry_the_runs_own_weights():
    experiment = engine.Experiment.starting("iris").changed(batch_size=16)
    batch = ask(single_run.show(session, experiment), step=40, count=5)
    run = engine.train(experiment.source.load(), experiment.settings)
    for step, values in zip(batch["steps"], batch["views"]["weights0"]["marks"][0]["values"], strict=True):
        np.testing.assert_array_equal(values, run.weights(step)[0][0].ravel())
    assert batch["status"][0] == "Step 41 of 500 · epoch 6"


@pytest.mark.parametrize("steps", [201, 100_000])
def test_a_blow_up_is_shown_step_by_step_slowly_and_playback_stops_there(steps):
    frames = played(single_run.show(session, engine.Experiment.starting("lab_stock").changed(steps=steps)))
    assert [step for step, _ in frames] == list(range(8))
    assert min(hold for _, hold in frames[1:]) > 0.3


def test_a_late_blow_up_is_not_skipped_at_high_speed():
    experiment = engine.Experiment.starting("line").changed(steps=20_000, rate_changes=((9000, 1000),))
    shown = [step for step, _ in played(single_run.show(session, experiment), speed=16)]
    failed_at = engine.train(experiment.source.load(), experiment.settings).diverged_at
    assert set(range(failed_at - 5, failed_at + 1)) <= set(shown) and shown[-1] < 9020


def test_the_opening_picture_trains_nothing():
    show = single_run.show(session, engine.Experiment.starting("spirals").changed(steps=1_000_000, seed=77))
    assert ask(show, views="log,weights0,regions")["steps"] == [0]
    assert show.runs[0].trained == 0


def test_a_ghost_is_drawn_in_the_new_runs_units():
    scaled = engine.Experiment.starting("line")
    raw = replace(scaled, settings=replace(scaled.settings, scale_target=False))
    played(single_run.show(session, scaled))
    marks = ask(single_run.show(session, raw, ghost=scaled), step=200, views="log")["views"]["log"]["marks"]
    last = {mark["name"]: mark["values"][-1] for mark in marks if "name" in mark}
    assert last["Previous run"] == pytest.approx(last["Training"], rel=0.01)


@pytest.mark.parametrize("log", [True, False])
def test_an_explosion_does_not_flatten_the_steps_before_it(log):
    costs = np.array([1, 0.5, 0.1, 1e5, 1e20, 1e38, np.inf, np.nan])
    heights = CostAxis(costs, 1.0, log).heights(costs)
    assert heights[0] - heights[2] > 0.25 * heights.max()
    assert (np.diff(heights[2:7]) > 0).all()


@given(st.integers(1, 3000), st.integers(1, 200), st.floats(0, 1))
def test_thinning_keeps_a_spike_and_both_ends(length, bucket, place):
    costs, spike = np.ones(length), round(place * (length - 1))
    costs[spike] = 9
    assert {0, spike, length - 1} <= set(thinned(costs, bucket).tolist())


@pytest.mark.parametrize("name", STARTING_SETTINGS)
def test_no_starting_picture_has_more_than_five_tabs(name):
    rows = single_run.show(session, engine.Experiment.starting(name)).rows
    assert max(len(slot.panels) for row in rows for slot in row) <= 5
