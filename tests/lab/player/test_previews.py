import numpy as np
import pytest

import engine
from engine.data.builtin import STARTING_SETTINGS
from engine.work import finish
from lab.charts.landscape_ground import GroundPanel
from lab.player import single_run, twin_runs
from lab.player.show import FrameRequest
from lab.player.wire import unpack
from lab.session import Session
from lab.twin import twin_of

SESSION = Session()


def ask(show, views="log,weights0", **request):
    return unpack(finish(show.reply(FrameRequest(views=views, **request))))


def shown(name, **changes):
    return single_run.show(SESSION, engine.Experiment.starting(name).changed(**changes))


def weights(batch):
    return batch["views"]["weights0"]["marks"][0]["values"]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("line", {}),
        ("iris", {"batch_size": 16, "optimizer": "adam", "schedule": "cosine"}),
        ("xor", {"steps": 80, "weight_edits": ((5, 0, 2.0),)}),
        ("wine", {"validation_fraction": 0.2, "patience": 3}),
    ],
)
@pytest.mark.parametrize("rate", [0.05, 500.0])
def test_a_preview_is_the_end_of_the_run_that_a_release_gives(name, changes, rate):
    previewed = ask(shown(name, **changes), rate=rate, whole=True)
    real = ask(released := shown(name, **changes, learning_rate=rate), step=released.steps)
    assert previewed["status"] == ["Preview of the whole run"] and previewed["preview"]["affordable"]
    assert previewed["steps"] == real["steps"]
    assert previewed["views"]["log"]["captions"] == real["views"]["log"]["captions"]
    np.testing.assert_array_equal(weights(previewed), weights(real))


def test_a_preview_from_here_keeps_the_steps_before():
    previewed = ask(shown("line"), rate=0.001, step=10, whole=True)
    forked = ask(shown("line", rate_changes=((10, 0.001),)), step=200)
    np.testing.assert_array_equal(weights(previewed), weights(forked))


def test_a_heavy_run_previews_its_beginning_and_says_so():
    show = shown("spirals", steps=1_000_000)
    brief = ask(show, rate=0.1)
    assert brief["status"] == [f"Preview: first {brief['steps'][0]:,} of 1,000,000 steps"]
    assert brief["preview"] == {"rate": 0.1, "further": True, "affordable": False}
    assert show.runs[0].trained == 0


@pytest.mark.parametrize("name", STARTING_SETTINGS)
def test_every_view_of_every_table_has_a_preview(name):
    show = shown(name, steps=5)
    # A landscape takes a second to measure.
    slow = () if name in ("line", "xor") else GroundPanel
    views = [view for view, panel in show.panels.items() if not isinstance(panel, slow)]
    assert list(ask(show, ",".join(views), rate=0.01)["views"]) == views


def test_the_landscape_holds_still_and_a_twin_keeps_its_own_rate():
    line = engine.Experiment.starting("line")
    show = twin_runs.show(SESSION, line, twin_of(SESSION, line, False).experiment, (0, 1), False)
    slow, fast = (ask(show, "landscape0,landscape1", rate=rate, whole=True)["views"] for rate in (0.001, 0.9))
    (slow_ground, slow_path, *_), (fast_ground, fast_path, *_) = (
        one["landscape0"]["marks"] for one in (slow, fast)
    )
    assert slow_ground["box"] == fast_ground["box"] and slow_path["x"][-1] != fast_path["x"][-1]
    np.testing.assert_array_equal(*(one["landscape1"]["marks"][1]["x"] for one in (slow, fast)))


@pytest.mark.parametrize("view", ["log", "linear"])
def test_the_cost_axes_hold_still_from_a_crawl_to_a_blow_up(view):
    show = shown("line")
    drawn = [ask(show, view, rate=rate)["views"][view] for rate in (1e-6, 0.01, 0.5, 1.05, 5, 1000)]
    assert all(one["layout"] == drawn[0]["layout"] for one in drawn)
    for line in (mark for one in drawn for mark in one["marks"] if "values" in mark and "at" in mark):
        assert 0 < line["y"].min() <= line["y"].max() < drawn[0]["layout"]["yaxis"]["range"][1]


@pytest.mark.parametrize(
    "changes",
    [{"optimizer": "adam", "weight_edits": ((5, 0, 2.0),)}, {"validation_fraction": 0.2, "patience": 2}],
)
def test_a_run_that_keeps_its_steps_answers_as_one_that_replays_them(changes):
    experiment = engine.Experiment.starting("wine").changed(steps=60, learning_rate=2.0, **changes)
    kept, replayed = (engine.Run(experiment.source.load(), experiment.settings) for _ in range(2))
    finish(kept.keeping(40))
    assert kept.trained == min(40, replayed.last_step)
    for steps in ([0, 4, 5, 5, 40], [39, 60]):
        np.testing.assert_array_equal(finish(kept.visiting(steps)), finish(replayed.visiting(steps)))
    np.testing.assert_array_equal(kept.state(7), replayed.state(7))


def test_the_health_axes_hold_still_among_rates_that_learn():
    show = shown("moons")
    layouts = [ask(show, "health", rate=rate)["views"]["health"]["layout"] for rate in (0.003, 0.03, 0.1)]
    assert layouts[0] == layouts[1] == layouts[2]
