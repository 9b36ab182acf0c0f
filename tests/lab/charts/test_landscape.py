from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine import Dataset, Dense, Experiment, Run, Settings
from engine.work import finish
from lab.cache import Cache
from lab.charts import landscape
from lab.charts.landscape_ground import grounds
from lab.charts.landscape_path import FAR, kept_steps
from lab.charts.names import parameter_name
from lab.player.panel import Track
from lab.player.show import FrameRequest, Show, Slot
from lab.player.wire import unpack
from lab.session import Session
from lab.twin import read_pair, twin_of

LINE = Experiment.starting("line")


def tracks_of(experiment, *changes):
    data = experiment.source.load()
    return [Track(Run(data, replace(experiment.settings, **own)), str(own)) for own in changes or [{}]]


def shown(tracks, step):
    """Every view at one step, as the browser gets it."""
    show = Show(tracks, [[Slot("", landscape.panels(tracks, "en"))]], "en", Cache(10**7))
    names = ",".join(show.panels)
    return list(unpack(finish(show.reply(FrameRequest(step, views=names, figures=names))))["views"].values())


def lines(view):
    return [np.column_stack([mark["x"], mark["y"]]) for mark in view["marks"] if mark["kind"] == "line"]


def test_nothing_is_measured_or_trained_until_it_is_opened():
    tracks = tracks_of(Experiment.starting("iris"))
    flat, _ = landscape.panels(tracks, "en", clickable=True)
    assert not hasattr(flat.ground, "land")
    assert tracks[0].run.trained == 0
    assert not flat.clickable


def test_the_path_is_the_run_on_equal_axes_in_both_views():
    tracks = tracks_of(LINE)
    flat, relief = shown(tracks, 40)
    walked = np.array([tracks[0].run.parameters(step) for step in range(41)])
    assert lines(flat)[0] == pytest.approx(walked)
    assert flat["figure"]["layout"]["yaxis"]["scaleanchor"] == "x"
    assert relief["traces"][0]["x"] == pytest.approx(walked[:, 0])
    assert relief["traces"][0]["z"] == pytest.approx(tracks[0].run.cost[:41], abs=0.02)


def test_an_overshoot_leaves_the_frame_and_says_so():
    tracks = tracks_of(LINE, {"learning_rate": 3})
    flat, _ = shown(tracks, 12)
    left, right = flat["figure"]["layout"]["xaxis"]["range"]
    assert right - left < np.nanmax(np.abs(lines(flat)[0])) < FAR * (right - left)
    assert "left the picture" in flat["captions"][0]
    assert "blown up" in shown(tracks, 200)[0]["captions"][0]


def test_a_race_shares_a_picture_only_where_it_shares_the_surface():
    rates = tracks_of(LINE, {}, {"learning_rate": 0.3}, {"optimizer": "adam", "init": "normal"})
    assert len(lines(shown(rates, 5)[0])) == 3
    mixed = tracks_of(LINE, {}, {"normalization": "none"}, {"steps": 3}, {"scale_target": False}, {"seed": 1})
    assert [ground.members for ground in grounds(mixed)] == [[0, 2], [1], [3], [4]]
    assert [len(lines(view)) for view in shown(mixed, 5)] == [2, 1, 1, 1]


def test_a_slice_says_that_it_is_one():
    title = shown(tracks_of(Experiment.starting("iris")), 0)[0]["figure"]["layout"]["title"]["text"]
    assert title == "A slice: 13 other weights are held as at step 499."


@pytest.mark.parametrize("x", [[1.0] * 6, [0.0] * 6, [1e30, 2e30, 3e30, 4e30, 5e30, 6e30], range(6)])
@pytest.mark.parametrize("y", [[0, 0, 0, 1, 1, 1], [1.5, 2, 3, 4, 5, 7]])
@pytest.mark.parametrize("hidden", [(), (Dense(2),)])
def test_awkward_tables_still_draw_and_names_stay_text(x, y, hidden):
    data = Dataset.from_frame(pd.DataFrame({"<b>x": x, "y": y}), "y")
    run = Run(data, Settings(normalization="none", hidden=hidden, steps=20, test_fraction=0))
    assert "&lt;b&gt;x" in shown([Track(run)], 20)[0]["figure"]["layout"]["xaxis"]["title"]["text"]


def test_a_million_steps_leave_a_short_path():
    steps = kept_steps(1_000_000)
    assert steps[:256] == list(range(256))
    assert steps == sorted(set(steps))
    assert len(steps) < 2000


def test_each_parameter_is_named_after_its_place():
    (track,) = tracks_of(Experiment.starting("blobs"), {"hidden": (Dense(2),)})
    names = [str(parameter_name(track.run, index)) for index in (1, 5, 10, 14)]
    assert names == [
        "x1 → layer 1 unit 1",
        "Bias of layer 1 unit 2",
        "layer 1 unit 2 → class 1",
        "Bias of class 2",
    ]


def test_the_raw_twin_starts_alike_and_zigzags_below_its_limit():
    twin, data = twin_of(Session(), LINE, same_rate=False).experiment, LINE.source.load()
    raw, own = engine.train(data, twin.settings), engine.train(data, LINE.settings)
    assert twin.settings.normalization == "none"
    assert np.array_equal(raw.parameters(0), own.parameters(0))
    moves = np.diff([raw.parameters(step)[0] for step in range(20)])
    assert (moves[1:] * moves[:-1] < 0).all()
    assert (np.diff(raw.cost) < 0).all()
    assert twin_of(Session(), LINE, same_rate=True).experiment == LINE.changed(normalization="none")


def test_a_link_must_name_two_different_weights():
    (track,) = tracks_of(Experiment.starting("iris"))
    assert read_pair("14,0", track.run) == (14, 0)
    for text in ("", "3", "3,3", "0,15", "-1,2", "1,2,3", "a,b"):
        assert read_pair(text, track.run) is None


@pytest.mark.parametrize(
    ("name", "change", "surfaces"),
    [
        ("line", {"cost": "huber"}, 2),
        ("line", {"class_weights": "balanced"}, 1),
        ("wine", {"class_weights": "balanced"}, 2),
        ("wine", {"cost": "huber", "cost_form": "naive"}, 1),
    ],
)
def test_runs_share_a_surface_only_if_they_measure_the_same_cost(name, change, surfaces):
    assert len(grounds(tracks_of(Experiment.starting(name), {}, change))) == surfaces


def test_a_close_up_and_a_ground_of_facets_say_what_they_are():
    raw = tracks_of(Experiment.starting("gapminder"), {"normalization": "none", "learning_rate": 8e-17})
    assert "Zoomed in" in shown(raw, 9)[0]["figure"]["layout"]["title"]["text"]
    assert "facets" in shown(tracks_of(LINE, {"cost": "absolute"}), 9)[0]["captions"][0]


def test_a_norms_numbers_have_names_too():
    run = tracks_of(LINE, {"hidden": (Dense(2, norm="layer"), Dense(1), Dense(2, norm="batch"))})[0].run
    names = [str(parameter_name(run, place)) for place in range(run.model.size)]
    assert len(set(names)) == len(names)
    assert names[-9:-7] + names[-1:] == [
        "Shift of layer 1 unit 2",
        "Scale of layer 3 unit 1",
        "Running variance of layer 3 unit 2",
    ]
