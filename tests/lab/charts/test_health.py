import re

import numpy as np
import pytest

from engine import Dense, Experiment, Run
from engine.diagnosis import diagnosing
from engine.health import vitals
from engine.messages import format_number
from engine.work import finish
from lab.cache import Cache
from lab.charts.health import HealthPanel
from lab.player.panel import Track
from lab.player.show import FrameRequest, Show, Slot
from lab.player.wire import unpack


def run_of(name, **changes):
    experiment = Experiment.starting(name).changed(**changes)
    return Run(experiment.source.load(), experiment.settings)


def health(run, step):
    track = Track(run)
    show = Show([track], [[Slot("", [HealthPanel(track, "en")])]], "en", Cache(10**7))
    return unpack(finish(show.reply(FrameRequest(step, views="health"))))["views"]["health"]


def test_the_signs_are_those_of_a_network_worked_out_here():
    run = run_of("line", hidden=(Dense(3),), precision="float64", weight_edits=((0, 1, -50), (5, 2, 9)))
    x, y = run.prepared.train.x, run.prepared.train.y[0]
    (first, biases), (last, bias) = run.weights(4)
    a = np.maximum(x[:-1].T @ first + biases, 0)
    slopes = 2 * (a @ last + bias - y[:, None])
    back = slopes @ last.T * (a > 0)
    found = vitals(run, 4, run.parameters(4), run.parameters(5), x)
    assert found.spread == pytest.approx([a.std(axis=0).mean()])
    assert found.idle == pytest.approx([1 / 3])
    assert found.gradient == pytest.approx([np.linalg.norm(back, axis=1).mean(), np.abs(slopes).mean()])
    update = 0.02 * (x[:-1] @ back / len(y)) * [1, 0, 1]  # the edited weight was not moved by descent
    assert found.change[0] == pytest.approx(np.linalg.norm(update) / np.linalg.norm(first))


@pytest.mark.parametrize("table", ["circles", "spirals"])
def test_with_six_sigmoid_layers_the_picture_agrees_with_the_card_from_start_to_end(table):
    run = run_of(table, hidden=(Dense(6, "sigmoid"),) * 6, steps=500)
    cause = next(one for one in finish(diagnosing(run)).causes if one.code.endswith("vanishing_gradient"))
    assert format_number(cause.values["size"]) in health(run, 0)["captions"][0]
    view = health(run, 500)
    layers = np.array([mark["y"] for mark in view["marks"] if mark["axes"] == ""])
    assert (np.diff(layers, axis=0) > 0).all() and (layers[-1] - layers[0] > 3).all()
    assert re.search(r"[\d,]{5,} times smaller", view["captions"][0])


def test_six_tanh_layers_lose_little():
    view = health(run_of("circles", hidden=(Dense(6, "tanh"),) * 6), 0)
    first, *_, last = (mark["y"][0] for mark in view["marks"] if mark["axes"] == "")
    assert abs(last - first) < 1


def test_a_layer_that_no_gradient_reaches_lies_on_a_floor_marked_zero():
    view = health(run_of("circles", hidden=(Dense(3),), init="zeros"), 20)
    axis, line = view["layout"]["yaxis"], view["marks"][0]
    assert set(line["y"]) == {axis["tickvals"][0]} and axis["ticktext"][0] == "0"
    assert "no gradient" in view["captions"][0]
