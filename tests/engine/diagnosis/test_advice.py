"""What the diagnosis advises must hold when it is followed."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

import engine
from engine import Dense, Experiment, InputError, Settings
from engine.diagnosis import own_code_checks, rates
from engine.runs import effort
from engine.work import finish

from .examples import built_in, dataset, diagnosed, normal, score


def test_the_suggested_rate_finds_an_exact_equation_to_the_last_digit():
    x0, x1 = np.random.default_rng(3).uniform(0, 100, (2, 200))
    data = dataset(3 * x0 - 2 * x1 + 7, x0=x0, x1=x1)
    run = engine.train(data, Settings(learning_rate=engine.suggest_rate(data)))
    assert run.predict({"x0": [1000, 0], "x1": [200, 0]}) == pytest.approx([2607, 7], abs=0.01)


@pytest.mark.parametrize("batch_size", [None, 1, 16])
@pytest.mark.parametrize("normalization", ["none", "zscore"])
def test_a_suggested_rate_never_blows_up(normalization, batch_size):
    data, settings = built_in("gapminder", normalization=normalization, batch_size=batch_size)
    run = engine.train(data, replace(settings, learning_rate=engine.suggest_rate(data, settings)))
    assert run.training_cost() < run.training_cost(0)


def test_raw_inputs_in_batches_of_one_have_a_fix():
    diagnosis, again = diagnosed(*built_in("gapminder", normalization="none", batch_size=1))
    assert diagnosis.causes[0] == "unscaled_inputs" and score(again) > 0.45


@pytest.mark.parametrize("name", ["iris", "wine", "blobs", "line", "circles"])
@pytest.mark.parametrize("rate", [0.001, 1e-6])
def test_an_advised_rate_is_not_condemned_in_turn(name, rate):
    diagnosis, again = diagnosed(*built_in(name, learning_rate=rate))
    assert diagnosis.causes == ["rate_too_low"] and engine.diagnose(again).causes == []
    assert re.findall(r"rate ([\d.e-]+)", str(diagnosis.causes[0].message)) == [
        engine.messages.format_number(rate)
    ]


def test_a_fix_of_several_changes_says_what_each_one_brings():
    diagnosis, _ = diagnosed(*built_in("lab_stock"))
    told = sorted(map(str, diagnosis.fix_parts))
    assert (
        told[0].startswith("Without “Learning rate")
        and told[1] == "Without “Normalization → Z-score”, it blew up."
    )
    assert diagnosed(*built_in("line", learning_rate=2))[0].fix_parts == []


def test_the_stretch_that_did_the_damage_is_blamed():
    diagnosis, again = diagnosed(*built_in("line", rate_changes=((30, 2), (40, 0.01))))
    assert str(diagnosis.causes[0].message).startswith("From step 30 to step 40 the rate was 2,")
    assert diagnosis.fix.rate_changes == () and engine.diagnose(again).causes == []
    diagnosis, _ = diagnosed(*built_in("lab_stock", learning_rate=1e-13, rate_changes=((20, 1e-5),)))
    assert str(diagnosis.causes[0].message).endswith("Yours is 1e-5.")


def test_a_leap_and_bounce_in_batches_is_the_rate_and_flat_jitter_is_the_batches():
    assert diagnosed(*built_in("digits", learning_rate=500))[0].causes == ["rate_too_high"]
    diagnosis, again = diagnosed(*built_in("line", batch_size=4, learning_rate=0.3))
    assert diagnosis.causes == ["noisy_batches"] and engine.diagnose(again).causes == []


def test_layers_that_do_well_at_another_rate_are_not_too_simple():
    diagnosis, again = diagnosed(*built_in("moons", normalization="minmax", learning_rate=0.58))
    assert diagnosis.causes[0] in ("rate_too_low", "stuck") and score(again) > 0.95
    assert again.settings.hidden == built_in("moons")[1].hidden


def test_an_outlier_does_not_confine_a_network_to_tiny_rates():
    diagnosis, again = diagnosed(*built_in("outlier", hidden=(Dense(8, "sigmoid"),) * 5))
    assert diagnosis.causes[0] == "vanishing_gradient" and diagnosis.fix.steps == 500 and score(again) >= 0.85


def test_own_code_is_told_of_the_unscaled_target_and_of_a_rate_that_works():
    checks = finish(own_code_checks(*built_in("plane", hidden=(Dense(5),))))
    assert {check.name for check in checks if check.failed} - {"unscaled"} == {"unscaled_target"}
    as_is, *_ = finish(own_code_checks(*built_in("line", learning_rate=500)))
    assert as_is.failed and as_is.repair == "learning_rate = 0.5"


def test_a_remedy_in_the_data_is_part_of_the_experiment():
    failed = Experiment.starting("outlier").changed(normalization="zscore", learning_rate=0.1)
    diagnosis = replace(engine.diagnose(engine.train(failed.source.load(), failed.settings)), fix=None)
    change = engine.DataChange(left_out=("debt",))
    assert replace(diagnosis, data_fix=change).applied_to(failed).source.load().inputs == ("income",)
    assert replace(diagnosis, data_fix=None).applied_to(failed) is None


def test_tuning_the_engines_speed_changes_no_advice(monkeypatch):
    def advice():
        diagnosis, _ = diagnosed(*built_in("circles", learning_rate=1e-4))
        return diagnosis.outcome, diagnosis.causes, diagnosis.fix, str(diagnosis.fix_message)

    before = advice()
    for name in ("LAYER", "UPDATE", "PARAMETER", "INPUT", "UNIT"):
        monkeypatch.setattr(effort, name, 30 * getattr(effort, name))
    assert advice() == before


OVERDONE = {
    "schedule_too_slow": ("line", {"schedule": "exponential", "decay_steps": 2}),
    "schedule_too_slow, warm-up": ("line", {"warmup": 100_000}),
    "clipping_too_tight": ("iris", {"clip_norm": 1e-4}),
    "momentum_too_high": ("line", {"optimizer": "momentum", "momentum": 0.999}),
    "dropout_too_strong": ("circles", {"hidden": (Dense(6, "tanh", dropout=0.9),)}),
    "stopped_too_early": (
        "spirals",
        {"validation_fraction": 0.2, "patience": 1, "optimizer": "adam", "learning_rate": 0.03, "steps": 600},
    ),
    "edited_weight": ("line", {"weight_edits": ((198, 0, 50.0),)}),
    "model_too_simple, linear layers": (
        "circles",
        {"hidden": (Dense(32, "linear"),) * 2, "learning_rate": 0.1},
    ),
    "rate_too_high, half squared": ("line", {"cost": "half_squared", "learning_rate": 3}),
    "rate_too_high, absolute": ("line", {"cost": "absolute", "learning_rate": 3}),
    "rate_too_low, absolute": ("line", {"cost": "absolute", "learning_rate": 1e-4}),
    "rate_too_high, Huber": ("line", {"cost": "huber", "learning_rate": 30}),
    "unscaled_target, Huber": ("plane", {"cost": "huber"}),
    "rate_too_low, with a mild schedule": (
        "line",
        {"schedule": "cosine", "decay_steps": 200, "learning_rate": 1e-5},
    ),
    "rate_too_high, log target": ("line", {"log_target": True, "learning_rate": 2}),
    "rate_too_low, balanced": ("breast_cancer", {"class_weights": "balanced", "learning_rate": 1e-6}),
    "rate_too_low, batch norm": (
        "circles",
        {"hidden": (Dense(8, norm="batch"),), "batch_size": 179, "learning_rate": 1e-6},
    ),
    "unscaled_inputs, derived": (
        "line",
        {"normalization": "none", "derived": (engine.Derived("cube", "hours"),), "learning_rate": 0.01},
    ),
}


@pytest.mark.parametrize("name", OVERDONE)
def test_a_setting_is_blamed_only_for_its_own_fault(name):
    table, changes = OVERDONE[name]
    diagnosis, again = diagnosed(*built_in(table, **changes))
    assert diagnosis.causes[0] == name.partition(",")[0]
    assert score(again) > 0.8 and diagnosis.causes[0] not in engine.diagnose(again).causes


IN_MEASURE = [
    {"cost": "absolute"},
    {"cost": "huber"},
    {"cost": "half_squared"},
    {"schedule": "cosine", "decay_steps": 500, "warmup": 20},
    {"schedule": "step"},
    {"clip_norm": 0.1},
    {"optimizer": "momentum", "momentum": 0.95},
    {"hidden": (Dense(16, dropout=0.3),)},
    {"hidden": (Dense(8, norm="batch"), Dense(8, norm="layer"))},
    {"hidden": (Dense(8, "linear"),)},
    {"validation_fraction": 0.2, "patience": 20},
    {"log_target": True},
    {"derived": (engine.Derived("square", "a"),)},
]


@pytest.mark.parametrize("changes", IN_MEASURE, ids=str)
def test_a_setting_used_in_measure_raises_no_alarm(changes):
    a, b, noise = normal(3, 400)
    assert (
        diagnosed(dataset(20 + a + b + noise, a=a, b=b), Settings(learning_rate=0.05, **changes))[0].causes
        == []
    )


def test_given_first_weights_survive_a_category_that_the_trials_lack():
    a, noise = normal(2, 120)
    data = dataset(a + 0.1 * noise, a=a, kind=[f"kind {min(row, 15)}" for row in range(120)])
    start = engine.Run(data, Settings()).weights(0)
    assert diagnosed(data, Settings(start=start, learning_rate=9))[0].causes == ["rate_too_high"]


layers = st.builds(
    Dense,
    st.sampled_from([1, 3, 8]),
    st.sampled_from(["relu", "tanh", "sigmoid", "linear"]),
    st.sampled_from(["none", "none", "batch", "layer"]),
    st.sampled_from([0, 0, 0.5]),
)
any_changes = st.fixed_dictionaries(
    {
        "learning_rate": st.sampled_from([1e-6, 1e-3, 0.03, 0.3, 3, 300]),
        "steps": st.sampled_from([1, 7, 150]),
    },
    optional={
        "normalization": st.sampled_from(["none", "minmax", "robust"]),
        "hidden": st.lists(layers, max_size=2).map(tuple),
        "optimizer": st.sampled_from(["momentum", "adam", "adagrad"]),
        "batch_size": st.sampled_from([1, 4, 32]),
        "init": st.sampled_from(["zeros", "small", "normal"]),
        "l2": st.sampled_from([0.01, 5]),
        "rate_changes": st.sampled_from([((5, 20.0), (9, 0.01)), ((3, 1e-8),)]),
        "cost": st.sampled_from(["absolute", "huber"]),
        "schedule": st.sampled_from(["cosine", "step"]),
        "clip_norm": st.sampled_from([0.01, 5]),
        "class_weights": st.just("balanced"),
        "validation_fraction": st.just(0.2),
        "shuffle_split": st.just(False),
        "cost_form": st.just("naive"),
    },
)


@hypothesis_settings(max_examples=30)
@given(st.sampled_from(["line", "iris", "moons", "outlier", "lab_stock", "lab_softmax"]), any_changes)
def test_any_failed_run_has_a_cause_and_no_fix_blows_up(name, changes):
    data, settings = built_in(name, **changes)
    try:
        engine.Run(data, settings)
    except InputError:
        return
    diagnosis, again = diagnosed(data, settings)
    assert diagnosis.causes or diagnosis.ending.is_healthy
    assert diagnosis.outcome != "converged" or not {"rate_too_low", "rate_too_high"} & set(diagnosis.causes)
    assert again is None or (again.diverged_at is None and np.isfinite(again.training_cost()))


def test_a_rate_is_checked_on_the_whole_table_once_whichever_rate_asks(monkeypatch):
    checked, check = [], rates._check
    monkeypatch.setattr(rates, "_check", lambda *given: checked.append(given) or check(*given))
    x = np.random.default_rng(3).normal(size=200)
    data = dataset(3 * x + 7, x=x)
    first, count = engine.suggest_rate(data), len(checked)
    assert engine.suggest_rate(data, Settings(learning_rate=first)) == first and len(checked) == count > 0
    engine.suggest_rate(dataset(x**3, x=x))
    assert len(checked) > count
