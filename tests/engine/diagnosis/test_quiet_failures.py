"""Runs that end without a bang, and are wrong all the same."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine import Dense, Settings

from .examples import built_in, dataset, diagnosed, normal, score


@pytest.mark.parametrize("share", [0.02, 0.1])
@pytest.mark.parametrize("column", ["temp", "y"])
def test_a_code_for_not_known_becomes_a_gap(column, share):
    temp, wind, luck = normal(3, 1000)
    frame = pd.DataFrame({"temp": 15 + 8 * temp, "wind": 10 + 3 * wind}).eval("y = 2 * temp + wind")
    frame.loc[luck < np.quantile(luck, share), column] = -9999
    diagnosis, again = diagnosed(data := engine.Dataset.from_frame(frame, "y"))
    assert diagnosis.causes == ["missing_value_code"] and diagnosis.data_fix.gaps == ((column, -9999),)
    trained_on = frame.iloc[engine.Run(data, Settings()).prepared.train.positions]
    assert f"In {(trained_on[column] == -9999).sum()} training rows" in str(diagnosis.causes[0].message)
    assert score(again) > 0.8 and engine.diagnose(again).causes == []


def test_one_code_is_found_in_every_column_even_where_it_lies_near():
    a, b, luck = normal(3, 600)
    small, large = (np.where(luck > 1.3, -200, column) for column in (10 + a, np.abs(500 * b)))
    diagnosis, _ = diagnosed(dataset(a + np.abs(b), small=small, large=large))
    assert set(diagnosis.data_fix.gaps) == {("small", -200), ("large", -200)}


def test_a_real_zero_or_a_capped_value_is_no_code():
    a, b, noise = normal(3, 500)
    spent = np.where(a < -1, 0, 1000 + 20 * a)
    assert "missing_value_code" not in diagnosed(dataset(spent, a=a, b=b))[0].causes
    assert diagnosed(dataset(a + 0.3 * noise, age=np.minimum(80 + 10 * a, 99).round(), b=b))[0].causes == []


def test_a_real_extreme_that_comes_up_twice_is_no_code():
    a, b, noise = normal(3, 500)
    b[:2] = 15.5
    assert diagnosed(dataset(a + 0.5 * noise, a=a, b=b), Settings(test_fraction=0))[0].causes == []


def test_several_outliers_are_counted_and_all_of_them_mended():
    a, b, noise = normal(3, 500)
    y = a + b + 0.2 * noise
    y[:5] = [900, -1200, 1500, 2000, -700]
    diagnosis, again = diagnosed(dataset(y, a=a, b=b), Settings(test_fraction=0))
    assert diagnosis.causes == ["outlier"] and str(diagnosis.causes[0].message).startswith("5 training rows")
    assert len(again.data) == 495 and score(again) > 0.95


@pytest.mark.parametrize("hidden", [(), (Dense(32),)])
def test_copied_rows_are_dropped_and_no_network_is_praised_for_remembering_them(hidden):
    a, b, c, noise = np.tile(normal(4, 150), 4)
    settings = Settings(hidden=hidden, optimizer="adam", learning_rate=0.02, steps=300)
    diagnosis, again = diagnosed(dataset(a + 1.5 * noise > 0, a=a, b=b, c=c), settings)
    assert diagnosis.causes == ["duplicate_rows"] and diagnosis.data_fix.drop_repeats
    assert len(again.data) == 150 and again.settings.hidden == hidden
    assert diagnosis.fix_message.values["result"].values["score"] < 0.8


def test_rows_that_agree_by_chance_are_no_copies():
    a, b, c, noise = normal(4, 800)
    data = dataset(a + b + 0.5 * noise > 0, a=a.round(), b=b.round(), c=(c > 0) * 1.0)
    assert data.repeats().mean() > 0.8 and diagnosed(data)[0].causes == []


def test_the_parts_of_a_sum_leak_but_an_exact_formula_does_not():
    warmth, one, two = normal(3, 300)
    casual, members = (300 + 60 * warmth + 40 * one).round(), (900 + 90 * warmth + 70 * two).round()
    diagnosis, again = diagnosed(dataset(casual + members, warmth=warmth, casual=casual, members=members))
    assert diagnosis.causes == ["target_leak"] and diagnosis.drop_columns == ("casual", "members")
    assert 0.6 < score(again) < 0.9
    assert diagnosed(dataset(3 * one - 2 * two + 7, one=one, two=two, warmth=warmth))[0].causes == []
    assert diagnosed(dataset(one + two, one=one, two=two))[0].causes == []


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_row_number_leaks_only_under_sorted_labels(task):
    a, noise = normal(2, 300)
    labels = np.digitize(a + noise, [-0.6, 0.6])
    order, line = np.argsort(labels, kind="stable"), np.arange(300)
    assert diagnosed(dataset(labels[order], task, a=a[order], line=line))[0].drop_columns == ("line",)
    assert diagnosed(dataset(labels, task, a=a, line=line))[0].drop_columns == ()


@pytest.mark.parametrize("years", [1, 60])
def test_last_years_value_is_no_leak(years):
    size, other, *growth = normal(years + 3, 200)
    *past, now = np.exp(20 + 2 * size + np.cumsum(0.03 * np.array(growth), axis=0))
    data = dataset(now, other=other, **{f"year {index}": values for index, values in enumerate(past)})
    assert "target_leak" not in diagnosed(data, Settings(learning_rate=engine.suggest_rate(data)))[0].causes


NOTHING = {
    "noise": lambda a, b, noise: (dataset(noise, a=a, b=b), Settings()),
    "coin flips": lambda a, b, noise: (dataset(noise > 0, a=a, b=b), Settings()),
    "rare coin flips": lambda a, b, noise: (dataset(noise > 1.2, a=a, b=b), Settings()),
    "odd or even": lambda a, b, noise: (dataset(np.arange(300) % 2, x=np.arange(300)), Settings()),
    "memorized noise": lambda a, b, noise: (
        dataset(noise, a=a, b=b),
        Settings(hidden=(Dense(16), Dense(16)), optimizer="adam", learning_rate=0.02),
    ),
}


@pytest.mark.parametrize("name", NOTHING)
def test_where_there_is_nothing_to_learn_no_fix_is_offered(name):
    diagnosis, again = diagnosed(*NOTHING[name](*normal(3, 300)))
    assert (diagnosis.causes, again) == (["nothing_learned"], None)


def test_a_faint_but_real_signal_is_something():
    a, b, noise = normal(3, 1500)
    assert diagnosed(dataset(a + 2.5 * noise, a=a, b=b))[0].causes == []


def test_xor_in_two_units_is_stuck_on_some_seeds_and_more_units_cure_it():
    data, stuck = dataset([0, 1, 1, 0], "classification", a=[0, 0, 1, 1], b=[0, 1, 0, 1]), 0
    for seed in range(12):
        settings = Settings(
            hidden=(Dense(2, "tanh"),), learning_rate=0.5, steps=1000, test_fraction=0, seed=seed
        )
        diagnosis, again = diagnosed(data, settings)
        if score(engine.train(data, settings)) < 1:
            assert diagnosis.causes == ["stuck"] and score(again) == 1, seed
            stuck += 1
        else:
            assert diagnosis.causes == [], seed
    assert stuck >= 2


def test_a_wave_in_three_tanh_layers_is_stuck_on_a_plateau():
    x = np.linspace(0, 8 * np.pi, 400)
    settings = Settings(normalization="none", hidden=(Dense(16, "tanh"),) * 3, learning_rate=0.01)
    diagnosis, again = diagnosed(dataset(np.sin(x), x=x), settings)
    assert "stuck" in diagnosis.causes and score(again) > 0.8 and again.settings.hidden == settings.hidden


@pytest.mark.parametrize("penalty", [{"l2": 10, "learning_rate": 0.05}, {"l1": 1, "learning_rate": 0.01}])
def test_a_penalty_can_be_too_strong_for_a_classifier(penalty):
    diagnosis, again = diagnosed(*built_in("breast_cancer", **penalty))
    assert diagnosis.causes[0] == "penalty_too_strong" and score(again) > 0.93


def test_a_mild_penalty_is_not_blamed_for_the_rate():
    for rate, cause in ((1e-6, "rate_too_low"), (150, "rate_too_high")):
        assert diagnosed(*built_in("breast_cancer", l2=0.02, learning_rate=rate))[0].causes == [cause]


def test_mildly_uneven_inputs_are_blamed_where_scaling_saves_the_same_rate():
    age, a, noise = normal(3, 300)
    data = dataset(age + a + noise, age=10 + 4 * age, a=a)
    assert diagnosed(data, Settings(normalization="none"))[0].causes == ["unscaled_inputs"]
    assert diagnosed(data, Settings(normalization="none", learning_rate=5))[0].causes == ["rate_too_high"]


def test_a_product_is_offered_before_a_network():
    bmi, age, luck, noise = normal(4, 800)
    smoker = np.where(luck > 0.7, "yes", "no")
    y = age + (luck > 0.7) * (3 + 2.5 * bmi) + 0.5 * noise
    diagnosis, again = diagnosed(dataset(y, bmi=30 + 6 * bmi, age=age, smoker=smoker))
    assert diagnosis.causes == ["model_too_simple"] and score(again) > 0.88
    assert (diagnosis.fix.derived, diagnosis.fix.hidden) == (
        (engine.Derived("product", "bmi", "smoker"),),
        (),
    )


def test_a_network_is_offered_where_no_derived_input_will_do():
    a, b = np.random.default_rng(0).uniform(-2, 2, (2, 800))
    diagnosis, again = diagnosed(dataset(np.cos(2 * (a + b)) > 0, a=a, b=b))
    assert diagnosis.causes == ["model_too_simple"] and diagnosis.fix.hidden and score(again) > 0.9


def test_a_long_tail_is_no_outlier():
    a, b, c, noise = normal(4, 600)
    diagnosis, again = diagnosed(dataset(np.exp(10 + a + b + 0.7 * c + 0.1 * noise), a=a, b=b, c=c))
    assert diagnosis.causes == ["skewed_target"] and diagnosis.fix.log_target and score(again) > 0.9


def test_balanced_weights_find_the_rare_rows_and_the_counts_are_of_all_training_rows():
    a, b, noise = normal(3, 6000)
    data = dataset(a + 1.2 * noise > 1.4, a=a, b=b)
    diagnosis, again = diagnosed(data, Settings(steps=200))
    assert diagnosis.causes == ["class_imbalance"] and diagnosis.fix.class_weights == "balanced"
    train = again.prepared.train
    assert diagnosis.causes[0].values["others"] == train.actual.sum()
    assert "a sample of 2,000 rows" in str(diagnosis.fix_message)
    assert again.score(train).answers[train.actual == 1].mean() > 0.7 and engine.diagnose(again).causes == []


@pytest.mark.parametrize("seed", range(3))
def test_a_small_table_in_a_large_network_is_mended_by_stopping_sooner(seed):
    a, b, noise = normal(3, 80, seed)
    data = dataset(a + b + 0.8 * noise, a=a, b=b)
    settings = Settings(
        hidden=(Dense(16),) * 2, optimizer="adam", learning_rate=0.01, steps=2000, test_fraction=0.5
    )
    diagnosis, again = diagnosed(data, settings)
    assert diagnosis.causes == ["overfitting"] and again.last_step < 2000
    assert score(again) > score(engine.train(data, settings)) + 0.1
