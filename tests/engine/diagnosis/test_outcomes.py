import numpy as np
import pytest

import engine
from engine import Dense, Experiment
from engine.diagnosis.outcomes import judging
from engine.diagnosis.stretches import Stretch, at_fault
from engine.diagnosis.summary import summary
from engine.work import finish


def judged(name, **changes):
    experiment = Experiment.starting(name).changed(**changes)
    run = engine.Run(experiment.source.load(), experiment.settings)
    ended = finish(judging(run))
    return run, ended, str(summary(run, ended))


@pytest.mark.parametrize(
    ("name", "changes", "word", "phrase"),
    [
        ("line", {}, "converged", "0.812 to 0.0681 and has settled"),
        ("moons", {"normalization": "minmax", "learning_rate": 0.58}, "stalled", "same layers reached 0.00"),
        ("digits", {"learning_rate": 500}, "oscillating", "leapt to"),
        ("line", {"learning_rate": 1}, "oscillating", "0.812 to 0.812, while the weights jump"),
        ("plane", {"learning_rate": 0.01}, "improving", "still falling"),
        ("line", {"batch_size": 4, "learning_rate": 0.3}, "oscillating", "only jitters"),
        ("circles", {"hidden": ()}, "guessing", "has settled"),
        (
            "iris",
            {"normalization": "none", "batch_size": 1, "learning_rate": 0.01},
            "improving",
            "5.24 to 0.381",
        ),
        ("line", {"learning_rate": 1e-6}, "stalled", "hardly moved. This model can reach 0.068"),
        ("line", {"cost": "half_squared", "learning_rate": 1e-6}, "stalled", "can reach 0.034"),
        ("line", {"cost": "half_squared", "learning_rate": 1.5}, "converged", "has settled"),
        ("line", {"cost": "absolute", "learning_rate": 5}, "oscillating", "bounces"),
        ("line", {"cost": "absolute", "learning_rate": 1e-6}, "stalled", "can reach"),
        ("line", {"cost": "huber", "learning_rate": 0.3}, "converged", "has settled"),
        ("line", {"learning_rate": 5, "clip_norm": 1}, "oscillating", "bounces"),
        ("line", {"schedule": "cosine", "decay_steps": 20}, "stalled", "brought the rate down to 0."),
        ("circles", {"hidden": (Dense(16, "tanh", dropout=0.2),)}, "improving", "still falling"),
    ],
)
def test_the_word_and_the_sentence(name, changes, word, phrase):
    _, ended, said = judged(name, **changes)
    assert ended.word == word and phrase in said


def test_the_stretch_that_did_the_damage_is_named_though_the_cost_now_falls():
    run, ended, said = judged("line", rate_changes=((30, 2), (40, 0.01)))
    assert ended.outcome == "diverged" and at_fault(run) == Stretch(30, 40, 2)
    assert "falling again" in said and "Rate 2, from step 30 to step 40" in said


def test_a_safe_first_rate_is_not_blamed_and_nor_is_a_later_one():
    run, _, said = judged("lab_stock", learning_rate=1e-13, rate_changes=((30, 1e-5), (500, 1e-14)))
    assert at_fault(run).rate == 1e-5 and "Rate 1e-5" in said


def test_a_weight_set_by_hand_is_not_blamed_on_the_rate():
    _, _, said = judged("line", rate_changes=((100, 0.001),), weight_edits=((150, 0, 30.0),))
    assert "Rate" not in said


def test_early_stopping_is_judged_at_the_step_that_is_kept():
    run, ended, said = judged(
        "breast_cancer", learning_rate=3, steps=3000, validation_fraction=0.2, patience=20
    )
    assert ended.word == "converged" and ended.cost == run.training_cost(run.best_step)
    assert f"stopped at step {run.last_step}" in said and f"keeps step {run.best_step}" in said


def test_a_large_table_is_reported_on_all_its_rows():
    random = np.random.default_rng(0)
    x = random.normal(size=(9000, 3))
    data = engine.Dataset.from_arrays(x, x.sum(axis=1) + random.standard_t(2, 9000))
    run = engine.Run(data, engine.Settings(batch_size=32, steps=100))
    ended = finish(judging(run))
    assert (ended.curve.first, ended.cost) == pytest.approx([run.training_cost(0), run.training_cost(100)])


def test_a_network_that_could_only_memorize_more_has_not_stalled():
    random = np.random.default_rng(0)
    x = random.normal(size=(120, 8))
    data = engine.Dataset.from_arrays(x, x[:, 0] + random.normal(size=120))
    settings = engine.Settings(hidden=(Dense(32, "tanh"),), learning_rate=0.02)
    assert finish(judging(engine.Run(data, settings))).is_healthy
