"""Dropout, batch normalization, early stopping and probabilities, as a run offers them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.runs.run import training
from engine.work import finish

MOONS = engine.BuiltIn("moons", size=100, noise=0.5).load()
OVERFITS = engine.Settings(
    hidden=(engine.Dense(24),) * 2, optimizer="adam", learning_rate=0.02, steps=700, validation_fraction=0.3
)


def test_dropout_silences_its_share_and_depends_only_on_seed_step_and_layer():
    settings = engine.Settings(hidden=(engine.Dense(50, dropout=0.3),) * 2, batch_size=40)
    run, other = engine.Run(MOONS, settings), engine.Run(MOONS, replace(settings, learning_rate=5))
    in_order = [[mask.copy() for mask in batch[2:]] for batch in run.batches.between(0, 70)]
    assert np.mean(in_order) == pytest.approx(0.7, abs=0.005)
    np.testing.assert_array_equal(other.batches.at(69)[2:], in_order[69])
    assert not np.array_equal(*in_order[0]) and not np.array_equal(in_order[0], in_order[1])


def test_a_prediction_does_not_depend_on_the_rows_beside_it():
    run = engine.train(MOONS, engine.Settings(hidden=(engine.Dense(6, "tanh", "batch", 0.5),), steps=30))
    rows = np.array([[0.0, 1], [5, -3], [1, 1]])
    np.testing.assert_allclose(run.probabilities(rows[:1]), run.probabilities(rows)[:1], rtol=1e-5)


@pytest.mark.parametrize(("size", "words"), [(1, "at least 2 rows"), (79, "last batch of one")])
def test_batch_normalization_refuses_a_batch_of_one_row(size, words):
    with pytest.raises(engine.InputError, match=words):
        engine.train(MOONS, engine.Settings(hidden=(engine.Dense(3, norm="batch"),), batch_size=size))


def test_a_runs_weights_and_norms_start_another_at_the_same_model():
    run = engine.train(MOONS, engine.Settings(hidden=(engine.Dense(3, norm="batch"),), steps=20))
    again = engine.Run(MOONS, replace(run.settings, start=run.weights(), start_norms=run.norms()))
    np.testing.assert_array_equal(again.parameters(0), run.parameters())


@given(st.integers(1, 80), st.integers(0, 3))
def test_early_stopping_waits_its_patience_and_answers_from_the_best_step(patience, seed):
    whole = engine.train(MOONS, replace(OVERFITS, seed=seed, steps=250))
    costs = whole.validation.costs
    stop = next((k for k in range(251) if k - costs[: k + 1].argmin() >= patience), 250)
    run = engine.train(MOONS, replace(whole.settings, patience=patience))
    assert (run.last_step, len(run.cost), run.best_step) == (stop, stop, costs[: stop + 1].argmin())
    np.testing.assert_array_equal(run.parameters(), whole.parameters(run.best_step))
    np.testing.assert_array_equal(run.parameters(250), whole.parameters(stop))
    assert run.score(run.prepared.validation).cost == pytest.approx(costs[run.best_step], rel=1e-5)


def test_a_run_stops_on_the_same_step_whether_played_extended_or_swept():
    settings = replace(OVERFITS, patience=60)
    whole, played = engine.train(MOONS, settings), engine.Run(MOONS, settings)
    finish(played.visiting(range(0, 700, 7)))
    extended = engine.Run(MOONS, settings, like=engine.train(MOONS, replace(settings, steps=40)))
    finish(training([extended]))
    swept = engine.sweep(MOONS, settings, [1e-4, 0.02, 1e9])[1]
    assert whole.last_step < 700
    for run in (played, extended, swept):
        assert (run.planned_end, run.best_step) == (whole.last_step, whole.best_step)


def test_patience_needs_validation_rows():
    with pytest.raises(engine.InputError, match="validation rows"):
        engine.train(MOONS, engine.Settings(patience=5))


@pytest.mark.parametrize("name", ["moons", "iris"])
def test_probabilities_add_up_and_agree_with_the_prediction(name):
    run = engine.train(engine.BuiltIn(name).load(), engine.Settings(steps=30))
    frame = run.data.frame
    p = run.probabilities(frame)
    assert p.shape == (len(frame), len(run.data.classes))
    np.testing.assert_allclose(p.sum(axis=1), 1)
    assert [run.data.classes[index] for index in p.argmax(axis=1)] == run.predict(frame).tolist()
