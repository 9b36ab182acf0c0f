from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from benchmarks import cases
from benchmarks.diagnosis import fix_works
from engine import Dense, Settings
from engine.data.builtin import LAB_RUNS, STARTING_SETTINGS
from engine.diagnosis import own_code_checks
from engine.work import finish

from .examples import built_in, dataset


def lab(name, **changes):
    return engine.BuiltIn(LAB_RUNS[name].dataset).load(), LAB_RUNS[name].settings.changed(**changes)


def reported():
    """Cases that people really report, and the built-in tables as a newcomer will break them."""
    chance, x, raw = np.random.default_rng(3), np.arange(100.0), Settings(normalization="none")
    area, rooms = chance.uniform(40, 250, 300), chance.integers(1, 7, 300)
    houses = dataset(2500 * area + 15_000 * rooms + chance.normal(0, 2e4, 300), area=area, rooms=rooms)
    first, second = chance.uniform(30, 100, (2, 100))
    exams = dataset(
        np.digitize(first + second + chance.normal(0, 6, 100), [115, 145]), first=first, second=second
    )
    table = cases.table(chance, 2, noise=0.8, rows=300)
    rare = cases.table(chance, 0, noise=2, rows=400)
    narrow = (Dense(2, "relu"),)
    return {
        "x = 0..99 at 0.5": (
            dataset(2 * x + 3, x=x),
            replace(raw, learning_rate=0.5),
            "diverged",
            "unscaled_inputs",
        ),
        "raw house prices": (
            houses,
            Settings(scale_target=False, hidden=(Dense(16),)),
            None,
            "unscaled_target",
        ),
        "two exam scores": (exams, raw, "oscillating", "unscaled_inputs"),
        "a wrong intercept": (
            dataset(2 * x + 12, x=x + 1),
            replace(raw, learning_rate=1e-5, steps=1000),
            "stalled",
            "unscaled_inputs",
        ),
        "a narrow ReLU layer": (
            houses,
            Settings(hidden=narrow, learning_rate=0.9),
            None,
            ("dead_units", "rate_too_high"),
        ),
        "iris unshuffled": (*built_in("iris", shuffle_split=False), None, "unlike_test_rows"),
        "a yes/no copy": (
            dataset(table.y, a=table.x0, b=table.x1, passed=np.where(table.y, "yes", "no")),
            Settings(),
            None,
            "target_leak",
        ),
        "85% by guessing": (
            dataset(rare.y > rare.y.quantile(0.85), a=rare.x0, b=rare.x1),
            Settings(),
            None,
            "class_imbalance",
        ),
        "the lab at 1.5": (*lab("large_rate"), "diverged", "rate_too_high"),
        "the lab at 1.5, stable": (*lab("large_rate", cost_form="stable"), "oscillating", "rate_too_high"),
        "the lab at 1e-10": (*lab("small_rate"), "stalled", "rate_too_low"),
        "the lab at 0.1": (*lab("good_rate"), None, None),
        "raw stock": (*lab("raw_stock"), "diverged", "unscaled_inputs"),
        "min-max stock": (*lab("minmax_stock"), "stalled", "rate_too_low"),
        "line at 2": (*built_in("line", learning_rate=2), "diverged", "rate_too_high"),
        "line at 1": (*built_in("line", learning_rate=1), None, "rate_too_high"),
        "line at 0.001": (*built_in("line", learning_rate=0.001), None, "rate_too_low"),
        "plane with a layer": (*built_in("plane", hidden=(Dense(5),)), "diverged", "unscaled_target"),
        "raw plane": (*built_in("plane", normalization="none"), "diverged", "unscaled_inputs"),
        "raw wine": (*built_in("wine", normalization="none"), None, "unscaled_inputs"),
        "raw gapminder": (*built_in("gapminder", normalization="none"), "diverged", "unscaled_inputs"),
        "min-max loans": (*built_in("outlier", normalization="minmax"), None, "outlier"),
        "stretched circles": (*built_in("circles", 10_000, normalization="none"), None, "unscaled_inputs"),
        "xor without a layer": (*built_in("xor", hidden=()), None, "model_too_simple"),
        "xor from zeros": (*built_in("xor", init="zeros"), "stalled", "symmetric_start"),
        "moons at 100": (*built_in("moons", learning_rate=100), "oscillating", "rate_too_high"),
        "iris at 500": (*built_in("iris", learning_rate=500), "oscillating", "rate_too_high"),
        "a late, wild rate": (*built_in("line", rate_changes=((100, 5),)), "diverged", "rate_too_high"),
        "pure noise": (
            dataset(chance.normal(size=300), a=area, b=rooms),
            Settings(),
            "converged",
            "nothing_learned",
        ),
    }


REPORTED = reported()


@pytest.mark.parametrize("name", REPORTED)
def test_a_reported_case(name):
    data, settings, outcome, cause = REPORTED[name]
    diagnosis = engine.diagnose(run := engine.train(data, settings))
    assert (diagnosis.causes or [None])[0] in (cause if isinstance(cause, tuple) else [cause])
    assert outcome in (None, diagnosis.outcome)
    told = [
        diagnosis.summary,
        *(cause.message for cause in diagnosis.causes),
        *(cause.heading for cause in diagnosis.causes),
    ]
    assert all(str(message) for message in told)
    if cause not in (None, "target_leak", "nothing_learned"):
        assert str(diagnosis.fix_message) and fix_works(run, diagnosis)
        assert (diagnosis.fix.seed, diagnosis.fix.test_fraction) == (settings.seed, settings.test_fraction)
        assert diagnosis.fix.hidden == settings.hidden or {"dead_units", "model_too_simple"} & set(
            diagnosis.causes
        )


@pytest.mark.parametrize(
    "case", cases.collection(seed=1, each=1, healthy_runs=10), ids=lambda case: str(case[0])
)
def test_a_generated_case(case):
    cause, data, settings = case
    diagnosis = engine.diagnose(run := engine.train(data, settings))
    assert diagnosis.causes[:1] == [cause] * bool(cause)
    assert fix_works(run, diagnosis) if cause else diagnosis.fix is None


@pytest.mark.parametrize(
    "name", [name for name in STARTING_SETTINGS if name not in ("lab_stock", "gapminder")]
)
def test_a_starting_run_raises_no_alarm(name):
    diagnosis = engine.diagnose(engine.train(*built_in(name)))
    assert (diagnosis.causes, diagnosis.fix) == ([], None)


def test_life_expectancy_follows_the_log_of_income():
    diagnosis = engine.diagnose(engine.train(*built_in("gapminder")))
    assert diagnosis.causes == ["model_too_simple"]
    assert diagnosis.fix.derived == (engine.Derived("log", "gdp_per_person"),)


def test_twenty_rows_of_a_parabola_are_given_a_square_and_not_a_network():
    x = np.arange(20.0)
    diagnosis = engine.diagnose(engine.train(dataset(1 + x**2, x=x), Settings()))
    assert (diagnosis.fix.derived, diagnosis.fix.hidden) == ((engine.Derived("square", "x"),), ())


def test_the_labs_nan_is_the_rate_first_and_the_log_second():
    diagnosis = engine.diagnose(engine.train(*lab("large_rate")))
    assert diagnosis.causes == ["rate_too_high", "log_of_zero"]
    assert (diagnosis.trace.step, diagnosis.trace.operation) == (7, "log_softmax")


def test_raw_stock_is_explained_with_its_own_numbers():
    diagnosis = engine.diagnose(engine.train(*lab("raw_stock")))
    assert "Volume is about 1,600 times larger" in str(diagnosis.causes[0].message)
    assert (diagnosis.trace.step, diagnosis.trace.operation) == (2, "square")
    assert "step 6" in str(diagnosis.trace.messages[1])


def test_a_row_of_totals_is_no_leak():
    parts = np.random.default_rng(0).uniform(100, 200, (3, 300))
    homes, shops, people = np.column_stack([parts, parts.sum(axis=1)])
    run = engine.train(dataset(people, homes=homes, shops=shops), Settings(test_fraction=0))
    assert "target_leak" not in engine.diagnose(run).causes


def test_a_rounded_copy_is_a_leak_but_a_clear_gap_between_classes_is_not():
    x, other, noise = np.random.default_rng(0).normal(size=(3, 200))
    y = 4 * x + 3 * noise
    assert engine.diagnose(engine.train(dataset(y, x=x, copy=y.round()))).drop_columns == ("copy",)
    apart = dataset((x > 0) * 1, length=20 * (x > 0) + noise, other=other)
    assert engine.diagnose(engine.train(apart)).causes == []


def test_the_weight_decay_that_mends_overfitting_is_not_blamed_in_turn():
    chance = np.random.default_rng(1)
    columns = {f"x{index}": chance.normal(size=60) for index in range(40)}
    data = dataset(columns["x0"] + chance.normal(size=60), **columns)
    overfit = engine.diagnose(engine.train(data, Settings(steps=2000, test_fraction=0.3)))
    assert overfit.causes == ["overfitting"] and overfit.fix.l2 > 0
    assert "penalty_too_strong" not in engine.diagnose(engine.train(data, overfit.fix)).causes


def test_a_leak_is_mended_in_the_data():
    assert engine.diagnose(engine.train(*REPORTED["a yes/no copy"][:2])).drop_columns == ("passed",)


def test_test_rows_choose_neither_a_fix_nor_a_rate():
    frame, settings = cases.table(np.random.default_rng(0), 0, rows=200), Settings(learning_rate=9)
    honest, absurd = (
        engine.Dataset.from_frame(frame[:150], "y", test=test) for test in (frame[150:], frame[150:] * -7)
    )
    assert (
        engine.diagnose(engine.train(honest, settings)).fix
        == engine.diagnose(engine.train(absurd, settings)).fix
    )
    assert engine.suggest_rate(honest, settings) == engine.suggest_rate(absurd, settings)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov"])
@pytest.mark.parametrize(("name", "l2"), [("lab_stock", 0), ("gapminder", 0), ("line", 0.5)])
def test_the_stable_rate_is_exact_for_linear_regression(name, optimizer, l2):
    data, settings = built_in(
        name, optimizer=optimizer, l2=l2, normalization="minmax", precision="float64", steps=3000
    )
    under, over = engine.sweep(data, settings, engine.stable_rate(data, settings) * np.array([0.99, 1.01]))
    assert under.cost[-1] < under.cost[0]
    assert not over.cost[-1] < over.cost[0]


@pytest.mark.parametrize(("normalization", "limit"), [("none", 6.0e-13), ("minmax", 0.52), ("zscore", 0.34)])
def test_the_stable_rates_of_the_stock_table(normalization, limit):
    assert engine.stable_rate(*lab("raw_stock", normalization=normalization)) == pytest.approx(
        limit, rel=0.02, abs=0
    )


def test_networks_and_adaptive_optimizers_have_no_stable_rate():
    assert engine.stable_rate(*built_in("xor")) is None
    assert engine.stable_rate(*built_in("line", optimizer="adam")) is None


def test_a_suggested_rate_works_where_the_default_diverges():
    chance = np.random.default_rng(0)
    x = chance.normal(size=(400, 1)) + 0.1 * chance.normal(size=(400, 40))
    data = engine.Dataset.from_frame(pd.DataFrame(x).assign(y=x.sum(axis=1)), "y")
    assert engine.train(data).diverged_at is not None
    run = engine.train(data, Settings(learning_rate=engine.suggest_rate(data)))
    assert run.score(run.prepared.test).quality > 0.95


def test_own_code_checks_name_what_fails():
    x = np.arange(50.0)
    careless = dataset(3 * x, big=1000 * x, gappy=np.where(x % 7, x % 5, np.nan), flat=np.ones(50))
    failed = {trial.name: trial for trial in finish(own_code_checks(careless, Settings())) if trial.failed}
    assert failed.keys() == {"unscaled", "gaps", "constant"}
    assert "gappy" in str(failed["gaps"].message) and "flat" in str(failed["constant"].message)
    # The lab's first input is 1 in every training row.
    trials = finish(own_code_checks(*lab("large_rate")))
    assert [trial.name for trial in trials if trial.failed] == ["naive_log", "constant"]
    assert not any(trial.failed for trial in finish(own_code_checks(*built_in("blobs"))))


def test_a_small_noisy_table_at_its_least_squares_fit_is_not_blamed_on_the_rate():
    for seed in range(60):
        a, b, c, noise = np.random.default_rng(seed).normal(size=(4, 60))
        run = engine.train(dataset(a + b + 2 * noise, a=a, b=b, c=c), Settings(seed=seed))
        diagnosis = engine.diagnose(run)
        assert diagnosis.outcome == "converged" and set(diagnosis.causes) <= {
            "overfitting",
            "nothing_learned",
        }, seed
        assert "nothing_learned" not in diagnosis.causes or run.score(run.prepared.test).quality < 0.1, seed


def test_a_fix_that_turns_up_at_the_end_of_the_real_run_gives_way_to_a_calmer_one():
    _, data, settings = cases.collection(103)[22]
    diagnosis = engine.diagnose(run := engine.train(data, settings))
    assert diagnosis.causes[0] == "vanishing_gradient" and fix_works(run, diagnosis)
