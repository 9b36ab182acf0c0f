import numpy as np
import plotly.graph_objects as go
import pytest

import engine
from engine import Dense, Experiment
from engine.work import finish
from lab.cache import Cache
from lab.charts.cost import CostPanel
from lab.player.panel import Track
from lab.player.show import FrameRequest, Show, Slot
from lab.player.wire import unpack

LINE = Experiment.starting("line")
DATA = LINE.source.load()


def line_run(**changes):
    return engine.Run(DATA, LINE.changed(**changes).settings)


def shown(runs, step=10**6, ghost=None):
    tracks = [Track(run, f"run {index}") for index, run in enumerate(runs)]
    show = Show(tracks, [[Slot("", [CostPanel(tracks, True, "en", ghost)])]], "en", Cache(10**8))
    reply = {"steps": [-1], "end": 0}
    while reply["steps"][0] < min(step, reply["end"]):
        reply = unpack(finish(show.reply(FrameRequest(step=step, views="log", figures="log"))))
    view = reply["views"]["log"]
    go.Figure(view["figure"])
    return reply, view, {mark.get("name"): mark for mark in view["marks"]}


def true_costs(run, mark, rows):
    return [run.score(rows, int(step)).cost for step in mark["x"]]


@pytest.mark.parametrize("changes", [{}, {"batch_size": 4}, {"hidden": (Dense(4, dropout=0.5),)}])
def test_the_training_curve_is_the_cost_of_all_rows_up_to_the_last_step(changes):
    run = line_run(**changes)
    _, view, marks = shown([run])
    assert marks["Training"]["x"][-1] == 200
    assert marks["Training"]["values"] == pytest.approx(
        true_costs(run, marks["Training"], run.prepared.train), 1e-4
    )
    assert "normalized units" in view["captions"][0]
    assert ("Batch" in marks, "In training mode" in marks) == ("batch_size" in changes, "hidden" in changes)


def test_a_large_table_ends_on_the_cost_of_all_its_rows():
    x = np.random.default_rng(0).standard_t(2, (9000, 2))
    run = engine.Run(
        engine.Dataset.from_arrays(x[:, :1], x.sum(axis=1)), engine.Settings(batch_size=32, steps=50)
    )
    _, view, marks = shown([run])
    assert marks["Training"]["values"][-1] == pytest.approx(run.training_cost())
    assert f"cost {engine.messages.format_number(run.training_cost())} " in view["captions"][0]


def test_the_rate_is_drawn_only_when_it_changes():
    assert "Learning rate" not in shown([line_run()])[2]
    run = line_run(schedule="step", decay_steps=70, warmup=9)
    strip = shown([run])[2]["Learning rate"]
    assert {69, 70} <= set(strip["x"]) and (strip["y"] < 0).all()
    assert list(strip["values"]) == [run.settings.rate_at(int(step)) for step in strip["x"]]


def test_clipped_steps_and_the_best_step_are_marked():
    run = line_run(clip_norm=1, learning_rate=0.1, validation_fraction=0.2, patience=5)
    _, view, marks = shown([run])
    clipped, best = (mark for mark in view["marks"] if mark.get("symbol") == "diamond")
    assert list(clipped["x"]) == list(run.clipped_so_far) != []
    assert best["x"] == [run.best_step] == [marks["Validation"]["values"].argmin()]


def test_a_ghost_is_its_training_cost_too_unless_it_is_of_another_kind():
    ghost = engine.train(DATA, LINE.changed(batch_size=2).settings)
    mark = shown([line_run()], ghost=ghost)[2]["Previous run"]
    assert mark["values"] == pytest.approx(true_costs(ghost, mark, ghost.prepared.train), 1e-4)
    assert "Previous run" not in shown([line_run(cost="absolute")], ghost=ghost)[2]


def test_batch_sizes_race_on_an_axis_of_epochs():
    rows = len(line_run().prepared.train)
    runs = [line_run(steps=6), line_run(batch_size=1, steps=6 * rows)]
    reply, view, marks = shown(runs)
    assert view["figure"]["layout"]["xaxis"]["title"]["text"] == "Epoch" and reply["status"] == [
        "Epoch 6 of 6"
    ]
    assert marks["run 0"]["x"][-1] == marks["run 1"]["x"][-1] == 6
    assert list(marks["run 0"]["at"]) == [epoch * rows for epoch in range(7)]


def test_a_single_step_has_no_tick_at_half_a_step():
    run = line_run(steps=1)
    assert CostPanel([Track(run)], True, "en").figure()["layout"]["xaxis"]["dtick"] == 1
