"""A student with a calculator has only the digits on screen, and so have these tests."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine import Dense, Derived, Experiment, Run, Settings
from engine.checking import choices
from engine.work import finish
from engine.worked_step import working
from lab.by_hand.sheet import Sheet

NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*(?:e-?\d+)?")
KEYS = {"ln": math.log, "sign": np.sign, "π": math.pi, "abs": abs, "max": max, "min": min}
KEYS |= {name: getattr(math, name) for name in ("exp", "tanh", "sqrt", "cos", "floor")}


def calculator(text):
    text = re.sub(r"√([\d.]+)", r"√(\1)", re.sub(r"\|(.+?)\|", r"abs(\1)", text))
    for sign, typed in zip("×−²^√[]", ("*", "-", "**2", "**", "sqrt", "(", ")"), strict=True):
        text = text.replace(sign, typed)
    return float(eval(text, {"__builtins__": {}}, KEYS))


def agrees(worked, result):
    """Within what rounding each number to six digits can do."""
    exact = calculator(worked)
    nudged = (
        f"{worked[: at.start()]}{float(at[0]) * (1 - 6e-6):.30f}{worked[at.end() :]}"
        for at in NUMBER.finditer(worked)
        if "floor" not in worked
    )
    slack = sum(abs(calculator(text) - exact) for text in nudged)
    return exact == pytest.approx(float(result), rel=2e-5, abs=slack + 1e-30)


def sheet_of(run, step, place=0, row=0):
    return {one.name: one for one in Sheet(run, finish(working(run, step)), place, row).sections()}


def lines_of(*sections):
    return [line for section in sections for block in section.blocks for line in block.lines]


def test_a_step_on_three_rows_is_the_one_worked_on_paper():
    data = engine.Dataset.from_arrays(np.array([[1.0], [2], [3]]), np.array([2.0, 4, 9]))
    run = Run(data, Settings("none", test_fraction=0, start=[([[0.5]], [1])]))
    sheet = sheet_of(run, 0, row=2)
    assert [(line.name, line.worked, line.result) for line in lines_of(*sheet.values()) if line.worked] == [
        ("z", "1 + 0.5 × 3", "2.5"),
        ("e", "2.5 − 9", "-6.5"),
        ("cost", "(-6.5)²", "42.25"),
        ("δ", "2 × (-6.5) / 3", "-4.33333"),
        ("cost", "(0.25 + 4 + 42.25) / 3", "15.5"),
        ("g", "(-0.333333) + (-2.66667) + (-13)", "-16"),
        ("w", "0.5 − 0.1 × (-16)", "2.1"),
    ]
    assert [factor.value for factor in sheet["chain"].factors] == ["-4.33333", "3", "-13"]


def one_of(name):
    return st.sampled_from(choices(Settings, name))


LAYERS = st.builds(
    Dense,
    st.sampled_from([2, 3, 12]),
    st.sampled_from(choices(Dense, "activation")),
    st.sampled_from(["none", *choices(Dense, "norm")]),
    st.sampled_from([0, 0.25]),
)
SETTINGS = st.builds(
    Settings,
    normalization=st.sampled_from(["zscore", "minmax", "robust"]),
    learning_rate=st.just(0.003),
    steps=st.just(12),
    rate_changes=st.sampled_from([(), ((2, 0.001),)]),
    batch_size=st.sampled_from([None, 6]),
    hidden=st.lists(LAYERS, max_size=2).map(tuple),
    optimizer=one_of("optimizer"),
    l1=st.sampled_from([0, 0.01]),
    l2=st.sampled_from([0, 0.1]),
    cost_form=one_of("cost_form"),
    schedule=one_of("schedule"),
    decay_steps=st.just(7),
    warmup=st.sampled_from([0, 5]),
    clip_norm=st.sampled_from([None, 0.1]),
    cost=one_of("cost"),
    class_weights=one_of("class_weights"),
    log_target=st.booleans(),
    scale_target=st.booleans(),
    conventions=one_of("conventions"),
    two_outputs=st.booleans(),
    precision=one_of("precision"),
)
TABLES = {name: engine.BuiltIn(name).load() for name in ("line", "circles", "iris", "gapminder", "digits")}


@settings(max_examples=200, deadline=None)
@given(st.sampled_from(list(TABLES)), SETTINGS, st.integers(0, 11), st.floats(0, 0.999), st.integers(0, 3))
def test_every_line_checks_on_a_calculator_and_ends_at_the_runs_next_weight(table, chosen, step, where, row):
    try:
        run = Run(TABLES[table], chosen)
    except engine.InputError:  # batch norm's last batch of one row
        run = Run(TABLES[table], chosen.changed(batch_size=None))
    place = int(where * run.model.linear_size)
    sheet = sheet_of(run, step, place, row)
    assert [
        line for line in lines_of(*sheet.values()) if line.worked and not agrees(line.worked, line.result)
    ] == []
    *factors, share = (factor.value for factor in sheet["chain"].factors)
    assert agrees(" × ".join(f"({value})" for value in factors), share)
    assert sheet["gradient"].table.rows[row][-1] == share
    assert float(lines_of(sheet["gradient"])[0].result) == pytest.approx(run.cost[step], rel=1e-4)
    # Where a gradient is only rounding noise, Adam and its kin blow the noise up to a whole step.
    if chosen.optimizer in ("sgd", "momentum", "nesterov") or abs(float(sheet["gradient"].result[4:])) > 1e-4:
        new = float(lines_of(sheet["update"])[-1].result)
        assert new == pytest.approx(run.parameters(step + 1)[place], rel=1e-4, abs=1e-6)


def test_a_derived_input_is_scaled_from_its_own_raw_value():
    data = engine.Dataset.from_arrays(np.array([[1.0], [2], [3]]), np.array([2.0, 4, 9]))
    run = Run(data, Settings("minmax", test_fraction=0, derived=(Derived("square", data.inputs[0]),)))
    assert lines_of(sheet_of(run, 0, row=1)["prediction"])[1].worked == "(4 − 1) / 8"


def test_a_batch_that_goes_in_blocks_has_the_whole_batchs_gradient():
    x = np.random.default_rng(0).normal(size=(9000, 2))
    run = Run(engine.Dataset.from_arrays(x, x[:, 0] ** 2), Settings(hidden=(Dense(64, "tanh"),)))
    worked = finish(working(run, 2))
    assert worked.y.shape[1] < len(worked.rows) == 7200
    np.testing.assert_allclose(worked.gradient, run.gradient_at(2, run.parameters(2)), atol=1e-5)
    assert all(
        agrees(line.worked, line.result) for line in lines_of(*sheet_of(run, 2).values()) if line.worked
    )


def test_the_textbook_cost_says_where_its_nan_comes_from():
    lab = Experiment.starting("lab_softmax").changed(learning_rate=1.5)
    run = engine.train(lab.source.load(), lab.settings)
    costs = [lines_of(sheet_of(run, run.diverged_at, row=row)["error"])[-1] for row in range(8)]
    broken = [line for line in costs if line.result == "NaN"]
    assert broken and all(line.about.code == "by_hand.log_of_zero" for line in broken)


def test_a_blow_up_can_be_read_at_every_step():
    stock = Experiment.starting("lab_stock")
    run = Run(stock.source.load(), stock.settings)
    results = [sheet_of(run, step)["gradient"].result for step in range(9)]
    assert math.isfinite(float(results[0][4:])) and results[-1] == "g = NaN"
