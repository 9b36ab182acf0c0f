"""Public tables that may not be copied into the project. Skipped where they are absent."""

from dataclasses import replace

import pytest

import engine
from benchmarks.real_diagnosis import first_run
from benchmarks.real_tables import TUNING
from engine import Dense

from .examples import diagnosed, score


def opened(name, keep_all=False, **changes):
    table = next(table for table in TUNING if table.name == name)
    if not table.is_available:
        pytest.skip(f"{name} is not here")
    run = first_run((replace(table, left_out=()) if keep_all else table).dataset())
    return run.data, run.settings.changed(**changes)


@pytest.mark.parametrize(
    ("name", "changes", "cause", "mended_score"),
    [
        ("wisc_bc_data.csv", {"l2": 10, "learning_rate": 0.05}, "penalty_too_strong", 0.95),
        ("student-mat.csv", {"normalization": "none"}, "unscaled_inputs", 0.7),
        ("AirQualityUCI.csv", {}, "missing_value_code", 0.85),
        ("heart1025.csv", {}, "duplicate_rows", 0.7),
        (
            "heart1025.csv",
            {"hidden": (Dense(32),), "optimizer": "adam", "learning_rate": 0.02},
            "duplicate_rows",
            0.65,
        ),
        ("Advertising.csv", {}, "model_too_simple", 0.96),
        ("telco.csv", {}, "class_imbalance", 0.7),
    ],
)
def test_a_known_fault(name, changes, cause, mended_score):
    diagnosis, again = diagnosed(*opened(name, **changes))
    assert diagnosis.causes[0] == cause and score(again) >= mended_score


def test_insurance_gets_bmi_times_smoker_and_no_network():
    fix = diagnosed(*opened("insurance.csv"))[0].fix
    assert (fix.derived, fix.hidden) == ((engine.Derived("product", "bmi", "smoker"),), ())


def test_bike_rentals_are_the_sum_of_two_inputs():
    assert diagnosed(*opened("bike_day.csv", keep_all=True))[0].drop_columns == ("casual", "registered")


@pytest.mark.parametrize("name", ["worldbank_gdp.csv", "wisc_bc_data.csv", "student-mat.csv", "tips.csv"])
def test_a_healthy_first_run_raises_no_alarm(name):
    assert diagnosed(*opened(name))[0].causes == []
