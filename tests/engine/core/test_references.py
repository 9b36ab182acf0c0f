"""The engine against figures from the lab, TensorFlow and PyTorch."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.builtin import LAB_RUNS


def reference(name):
    return json.loads((Path(__file__).parents[2] / "reference" / f"{name}.json").read_text())


LAB, PYTORCH = reference("lab7"), reference("pytorch_costs")


def layers(start):
    return [(np.array(layer["W"]), np.array(layer["b"])) for layer in start]


def lab_data(name):
    table = LAB["datasets"][name]
    frame = pd.DataFrame(table["x"]).assign(y=table["y"])
    if name == "stock":
        return engine.Dataset.from_frame(frame, "y", "regression")
    test = pd.DataFrame(table["x_test"]).assign(y=table["y_test"])
    return engine.Dataset.from_frame(frame, "y", "classification", test=test)


@pytest.mark.parametrize("case", LAB["runs"], ids=lambda case: case["name"])
def test_the_labs_printed_figures(case):
    data = lab_data(case["dataset"])
    run = engine.train(data, engine.Settings(**case["settings"]), start=layers(case["start"]))
    assert run.diverged_at == case["diverged_at"]
    for printed in case["printed"]:
        step = printed["step"]
        np.testing.assert_allclose(run.cost[step], np.array(printed["cost"], float), rtol=1e-5)
        if "W_after_update" in printed:
            np.testing.assert_allclose(
                run.weights(step + 1)[0][0], np.array(printed["W_after_update"], float), atol=1e-4
            )
        else:
            scaled = run.prepared.transform.target_scaler.transform(run.predict(data.frame, step))
            np.testing.assert_allclose(scaled, np.array(printed["scaled_prediction"], float), rtol=1e-4)
    if "test_prediction" in case:
        assert run.predict(data.test).tolist() == (case["test_prediction"] or [None] * 3)
        np.testing.assert_allclose(
            run.score(run.prepared.test).quality, np.array(case["test_accuracy"], float)
        )
    shipped = LAB_RUNS[case["name"]]
    np.testing.assert_array_equal(
        engine.train(engine.BuiltIn(shipped.dataset).load(), shipped.settings).cost, run.cost
    )


def test_raw_stock_is_infinite_at_step_2_and_nan_at_step_6():
    cost = engine.train(lab_data("stock"), LAB_RUNS["raw_stock"].settings).cost
    assert np.isfinite(cost[:2]).all() and np.isinf(cost[2:6]).all() and np.isnan(cost[6:]).all()


def test_nan_comes_on_tensorflows_step():
    data, settings = lab_data("softmax"), LAB_RUNS["large_rate"].settings
    cases = reference("tensorflow_nan_steps")["cases"]
    found = [engine.train(data, settings, start=layers(case["start"])).diverged_at for case in cases]
    assert sum(step == case["diverged_at"] for step, case in zip(found, cases, strict=True)) >= 39


@pytest.mark.parametrize("change", [{"cost_form": "stable"}, {"precision": "float64"}])
def test_the_labs_nan_is_the_arithmetics(change):
    run = engine.train(lab_data("softmax"), replace(LAB_RUNS["large_rate"].settings, **change))
    assert run.diverged_at is None


@pytest.mark.parametrize("cost_form", ["stable", "naive"])
@pytest.mark.parametrize(
    "case", PYTORCH["cases"], ids=lambda case: case["target"] + case["settings"]["optimizer"]
)
def test_pytorchs_curves(case, cost_form):
    frame = pd.DataFrame(PYTORCH["x"]).assign(y=PYTORCH["targets"][case["target"]])
    data = engine.Dataset.from_frame(
        frame, "y", "regression" if case["target"] == "regression" else "classification"
    )
    fields = case["settings"] | {
        "hidden": tuple(engine.Dense(*layer) for layer in case["settings"]["hidden"])
    }
    settings = engine.Settings(
        **fields, normalization="none", precision="float64", test_fraction=0, cost_form=cost_form
    )
    np.testing.assert_allclose(
        engine.train(data, settings, start=layers(case["start"])).cost, case["cost"], rtol=1e-8
    )


def test_the_2607_example():
    plane, row = engine.BuiltIn("plane"), pd.DataFrame({"x0": [1200], "x1": [500]})
    assert engine.train(plane.load(), plane.settings).predict(row)[0] == pytest.approx(2607, abs=0.5)
    timid = engine.train(plane.load(), replace(plane.settings, learning_rate=0.01))
    assert timid.score(timid.prepared.test).quality < 0.6
