"""What the network diagram is sent, checked against arithmetic written out here."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Dense, Derived, Experiment, Run, Settings
from engine.data.builtin import STARTING_SETTINGS
from engine.health import Condition
from engine.work import finish
from lab.cache import Cache
from lab.charts.by_hand import ByHandPanel
from lab.charts.diagram import DiagramPanel
from lab.charts.health import HealthPanel
from lab.player.panel import Track
from lab.player.show import FrameRequest, Show, Slot
from lab.player.wire import unpack
from lab.report.recording import recording


def run_of(name, **changes):
    experiment = Experiment.starting(name).changed(**changes)
    return Run(experiment.source.load(), experiment.settings)


def show_of(run, kinds=(DiagramPanel,), language="en"):
    track = Track(run)
    return Show([track], [[Slot("", [kind(track, language) for kind in kinds])]], language, Cache(10**7))


def ask(show, **request):
    names = ",".join(show.panels)
    return unpack(finish(show.reply(FrameRequest(views=names, figures=names, **request))))["views"]


def diagram(run, **request):
    view = ask(show_of(run), **request)["network"]
    return view["figure"], view["content"], view["captions"]


def test_a_units_picture_is_its_output_over_the_two_inputs():
    run = run_of("circles", normalization="none", derived=(Derived("product", "x0", "x1"),))
    figure, content, _ = diagram(run, step=50, focus="unit:9")
    panel = DiagramPanel(Track(run), "en")
    (weights, biases), _ = run.weights(50)
    for name, side, unit in (("pictures", 12, slice(288, 432)), ("large", 40, slice(None))):
        x0, x1 = np.meshgrid(
            np.linspace(*panel.input_range(0), side), np.linspace(*panel.input_range(1), side)[::-1]
        )
        expected = np.tanh(np.dstack([x0, x1, x0 * x1]) @ weights[:, 2] + biases[2]).ravel()
        np.testing.assert_allclose(content[name][0, unit] / 127 - 1, expected, atol=0.005)
    assert figure["tiles"][9]["name"] == "layer 1 unit 3"


def test_the_usual_derived_inputs_keep_their_places_and_wires_carry_the_runs_weights():
    run = run_of("xor", derived=(Derived("sin", "x1"), Derived("product", "x1", "x0")))
    figure, content, _ = diagram(run, step=7)
    assert [(tile["name"], tile["off"]) for tile in figure["tiles"][2:7]] == [
        ("x0²", True),
        ("x1²", True),
        ("x1×x0", False),
        ("sin(x0)", True),
        ("sin(x1)", False),
    ]
    shown = dict(zip((wire["name"] for wire in figure["wires"]), content["weights"][0], strict=True))
    (first, biases), (last, _) = run.weights(7)
    assert len(shown) == run.model.size
    assert shown["sin(x1) → layer 1 unit 4"] == first[2, 3]
    assert (shown["Bias of layer 1 unit 6"], shown["layer 1 unit 2 → class 1"]) == (biases[5], last[1, 0])
    for wire in (wire for wire in figure["wires"] if wire["source"] is not None):
        assert wire["name"] == " → ".join(figure["tiles"][wire[end]]["name"] for end in ("source", "target"))


def test_a_spread_counts_the_rows_on_each_side_of_zero():
    run = run_of("iris", hidden=(Dense(3, "tanh"),))
    (weights, biases), _ = run.weights(0)
    outputs = np.tanh(run.prepared.train.x[:-1].T @ weights + biases)
    for bars, values in zip(diagram(run)[1]["pictures"].reshape(-1, 12), outputs.T, strict=False):
        assert bars[:6].sum() / bars.sum() == pytest.approx((values < 0).mean(), abs=0.03)


@pytest.mark.parametrize(
    ("activation", "bias", "condition"),
    [
        ("relu", -50, "DEAD"),
        ("tanh", 50, "SATURATED"),
        ("sigmoid", -50, "SATURATED"),
        ("leaky_relu", -50, "WORKING"),
    ],
)
def test_a_unit_that_is_pushed_far_off_looks_so_from_that_step(activation, bias, condition):
    run = run_of("circles", hidden=(Dense(3, activation),), weight_edits=((5, 5, bias),))
    assert diagram(run, step=3, count=2)[1]["conditions"].tolist() == [
        [0] * 4,
        [0, Condition[condition], 0, 0],
    ]


def test_a_large_layer_folds_and_counts_all_its_dead_units():
    edits = tuple((0, 3 * unit + 2, -50) for unit in range(20, 25))
    figure, content, _ = diagram(run_of("circles", hidden=(Dense(40),), weight_edits=edits))
    assert (figure["columns"][1]["more"], content["folds"][0][1]) == ("+33 more", "5 dead")
    assert sum(tile["column"] == 1 for tile in figure["tiles"]) == 7


def test_a_nan_is_seen_in_the_gradients_a_step_before_it_reaches_the_weights():
    run = run_of("lab_softmax", learning_rate=1.5)
    step = run.diverged_at
    _, content, captions = diagram(run, step=step - 2, count=3)
    assert content["failing"].any(axis=1).tolist() == [False, True, True]
    assert np.isfinite(content["weights"]).all(axis=1).tolist() == [True, True, False]
    assert (content["conditions"] == Condition.BROKEN).any(axis=1).tolist() == [False, False, True]
    assert "gradients" in captions[1] and "weights are" in captions[2]


LAYERS = st.builds(
    Dense,
    st.sampled_from([1, 3, 11]),
    st.sampled_from(["relu", "tanh", "linear"]),
    st.sampled_from(["none", "batch", "layer"]),
    st.sampled_from([0, 0.5]),
)


@given(
    st.sampled_from(list(STARTING_SETTINGS)),
    st.lists(LAYERS, max_size=3).map(tuple),
    st.sampled_from([("zscore", 0.05), ("none", 1000)]),
    st.sampled_from(["", "unit:8,weight:3,row:2", "unit:999,weight:999999,row:99", "unit:-1,nonsense"]),
    st.sampled_from(["en", "ko"]),
    st.booleans(),
)
def test_any_model_on_any_table_can_be_drawn_at_any_step(table, hidden, pace, focus, language, stops):
    chosen = {
        "hidden": hidden,
        "normalization": pace[0],
        "learning_rate": pace[1],
        "steps": 12,
        "start": None,
    }
    run = run_of(
        table,
        **chosen,
        two_outputs=language == "ko",
        **{"validation_fraction": 0.3, "patience": 2} if stops else {},
    )
    show = show_of(run, (DiagramPanel, ByHandPanel, *[HealthPanel] * bool(hidden)), language)
    for request in ({}, {"count": 12}, {"step": 12}):
        views = ask(show, focus=focus, **request)
        assert len({len(view["captions"]) for view in views.values()}) == 1
    content, tiles = views["network"]["content"], views["network"]["figure"]["tiles"]
    assert content["conditions"].shape == (1, sum(tile["column"] > 0 for tile in tiles))
    assert len(views["by_hand"]["content"]["sections"]) == 5


def test_a_picture_may_reach_past_where_a_derived_input_has_a_value():
    x = np.linspace(0.01, 9, 30)[:, None]
    data = engine.Dataset.from_arrays(x, x[:, 0] ** 2)
    _, content, _ = diagram(
        Run(data, Settings(derived=(Derived("log", data.inputs[0]),), hidden=(Dense(2, "tanh"),)))
    )
    assert content["result"][0, 0] == 255 != content["result"][0, -1]
    assert not content["conditions"].any()


@pytest.mark.parametrize("inputs", [1, 2, 4])
def test_a_private_report_has_the_diagram_without_anything_of_single_rows(inputs):
    x = np.random.default_rng(0).normal(size=(12, inputs))
    run = Run(engine.Dataset.from_arrays(x, x.sum(axis=1)), Settings(hidden=(Dense(3),), steps=9))
    show = show_of(run, (DiagramPanel, HealthPanel, ByHandPanel))
    whole, private = (finish(recording(show, with_rows)) for with_rows in (True, False))
    views = unpack(private.packed)["views"]
    assert list(views) == ["network", "health"] and "by_hand" not in json.dumps(whole.scene)
    assert views["network"]["figure"]["rows"] is None
    assert (views["network"]["content"]["pictures"].size == 0) == (inputs > 2)
    assert (unpack(whole.packed)["views"]["network"]["figure"]["rows"] is None) == (inputs > 2)
