"""Properties that hold for any settings."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

import engine
from engine.checking import choices
from engine.core.descent import Descent
from engine.runs import blocks, stepper, sweep
from engine.runs.inspection import training_pass
from engine.runs.tape import forms, recording
from engine.runs.tape.replay import SLOTS
from engine.work import finish


@cache
def dataset(name):
    return engine.BuiltIn(name, size=23).load()


def any_of(name):
    return st.sampled_from(choices(engine.Settings, name))


datasets = st.sampled_from(["line", "moons", "blobs"]).map(dataset)
any_norm = st.sampled_from(choices(engine.Dense, "norm"))
layers = st.builds(
    engine.Dense,
    st.integers(1, 5),
    st.sampled_from(choices(engine.Dense, "activation")),
    any_norm,
    st.sampled_from([0, 0, 0.3]),
)
all_settings = st.builds(
    engine.Settings,
    **{name: any_of(name) for name in ("normalization", "optimizer", "init", "precision", "cost_form")},
    **{name: any_of(name) for name in ("schedule", "cost", "class_weights")},
    momentum=st.sampled_from([0.9, 0.5]),
    beta2=st.sampled_from([None, 0.9]),
    warmup=st.sampled_from([0, 9]),
    clip_norm=st.sampled_from([None, 0.5]),
    weight_edits=st.sampled_from([(), (), ((0, 1, 0.5), (40, 0, -2.0))]),
    learning_rate=st.sampled_from([1e-3, 0.1, 30.0]),
    steps=st.integers(1, 300),
    rate_changes=st.sampled_from([(), ((7, 0.05),), ((0, 0.2), (130, 0.01))]),
    batch_size=st.sampled_from([None, 2, 5, 1000]),
    hidden=st.lists(layers, max_size=2).map(tuple),
    l1=st.sampled_from([0, 0.01]),
    l2=st.sampled_from([0, 0.1]),
    seed=st.integers(0, 5),
)


@given(datasets, all_settings)
@hypothesis_settings(max_examples=150)
def test_gradients_match_finite_differences(data, settings):
    settings = replace(settings, precision="float64", init="normal", normalization="minmax", clip_norm=None)
    run = engine.Run(data, settings)
    # Away from the kinks at which a norm's first shift of 0 can put a ReLU.
    at = run.parameters(0) + np.random.default_rng(0).uniform(0.01, 0.1, run.model.size)
    nudges = 1e-7 * np.eye(run.model.size)

    def objective(vectors):
        weights = vectors * run.model.weight_mask()
        penalty = settings.l1 * np.abs(weights).sum(axis=1) + settings.l2 / 2 * (weights**2).sum(axis=1)
        return training_pass(run.model, vectors, run.batches.at(0)).cost + penalty

    numeric = (objective(at + nudges) - objective(at - nudges)) / 2e-7
    np.testing.assert_allclose(run.gradient_at(0, at), numeric, rtol=1e-4, atol=1e-5)


@given(datasets, all_settings)
@hypothesis_settings(max_examples=300)
def test_the_tape_does_what_the_plain_core_does(data, settings):
    settings = replace(settings, precision="float64", learning_rate=0.01, normalization="zscore", steps=6)
    # From equal weights, only rounding tells the units apart.
    run = engine.train(data, replace(settings, init="normal", rate_changes=((3, 0.02),)))
    parameters, *memory = run.state(0)
    plain = Descent(run.model, run.rule, parameters, np.zeros_like(parameters), memory)
    costs = []
    for k in range(settings.steps):
        x, y, *masks = run.batches.at(k)
        costs.append(plain.step(x[:-1], y, run.settings.rate_at(k), k, masks))
    np.testing.assert_allclose(run.cost, costs, rtol=1e-5)
    np.testing.assert_allclose(run.parameters(), parameters, rtol=1e-4, atol=1e-3)


@given(datasets, all_settings)
def test_the_training_cost_is_the_score_of_all_training_rows(data, settings):
    run = engine.train(
        data, replace(settings, learning_rate=0.01, normalization="zscore", precision="float64")
    )
    steps = sorted({0, settings.steps // 2, settings.steps})
    scores = [run.score(run.prepared.train, step).cost for step in steps]
    np.testing.assert_allclose(finish(run.training_costs(steps)), scores, rtol=1e-7, atol=1e-12)


@given(datasets, all_settings, st.integers(0, 60))
def test_an_edited_weight_forks_the_run_at_its_step(data, settings, step):
    before = engine.train(data, replace(settings, steps=60, weight_edits=()))
    edited = replace(before.settings, weight_edits=((step, 1, 7.0),))
    forked = engine.Run(data, edited, like=before)
    np.testing.assert_array_equal(forked.cost, engine.train(data, edited).cost)
    np.testing.assert_array_equal(forked.cost[:step], before.cost[:step])
    assert forked.parameters(step)[1] == 7


@given(datasets, all_settings, st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_a_run_played_in_pieces_or_rewound_equals_the_run_made_in_one_go(data, settings, places):
    played = engine.Run(data, settings)
    for step in (round(place * settings.steps) for place in places):
        if step:
            np.testing.assert_array_equal(
                played.parameters(step), engine.train(data, replace(settings, steps=step)).parameters()
            )
    np.testing.assert_array_equal(played.cost, engine.train(data, settings).cost)


@given(datasets, all_settings, st.integers(1, 400), st.integers(0, 400))
def test_an_extended_or_forked_run_equals_a_fresh_one(data, settings, steps, fork):
    later = replace(settings, steps=steps, rate_changes=(*settings.rate_changes, (fork, 0.02)))
    continued, fresh = engine.Run(data, later, like=engine.train(data, settings)), engine.train(data, later)
    np.testing.assert_array_equal(continued.cost, fresh.cost)
    np.testing.assert_array_equal(continued.parameters(steps // 2), fresh.parameters(steps // 2))


def test_more_steps_do_not_repeat_the_first_ones():
    short = engine.train(dataset("line"), engine.Settings(steps=100))
    assert engine.Run(short.data, engine.Settings(steps=200), like=short).trained == 100
    assert engine.Run(short.data, engine.Settings(steps=200, seed=1), like=short).trained == 0


@given(datasets, all_settings)
def test_each_member_of_a_sweep_equals_its_single_run(data, settings):
    rates = [1e-4, 1e25, 0.3, 5.0]
    for rate, member in zip(rates, engine.sweep(data, settings, rates), strict=True):
        single = engine.train(data, replace(settings, learning_rate=rate))
        np.testing.assert_array_equal(member.cost, single.cost)
        np.testing.assert_array_equal(
            member.parameters(settings.steps // 2), single.parameters(settings.steps // 2)
        )


@pytest.mark.parametrize("name", ["iris", "spirals", "breast_cancer"])
@pytest.mark.parametrize("batch_size", [None, 150])
def test_a_sweep_equals_its_single_runs_on_longer_tables_too(name, batch_size):
    source = engine.BuiltIn(name)
    settings = replace(source.settings, steps=20, batch_size=batch_size)
    for member in engine.sweep(data := source.load(), settings, [0.01, 0.3, 2]):
        np.testing.assert_array_equal(member.cost, engine.train(data, member.settings).cost)


@given(
    st.sampled_from(["iris", "wine", "moons", "line"]),
    st.lists(st.builds(engine.Dense, st.integers(1, 6), st.just("tanh"), any_norm), max_size=2).map(tuple),
    st.sampled_from([None, 1, 2, 17]),
    any_of("precision"),
    st.integers(12, 40),
)
@hypothesis_settings(max_examples=60)
def test_a_sweep_with_enough_runs_to_join_their_products_equals_its_single_runs(
    name, hidden, batch_size, precision, runs
):
    data = engine.BuiltIn(name).load()
    batch_size = None if any(layer.norm == "batch" for layer in hidden) else batch_size
    settings = engine.Settings(hidden=hidden, batch_size=batch_size, precision=precision, steps=8)
    for member in engine.sweep(data, settings, np.geomspace(0.01, 3, runs)):
        single = engine.train(data, member.settings)
        np.testing.assert_array_equal(member.cost, single.cost)
        np.testing.assert_array_equal(member.parameters(), single.parameters())


@pytest.mark.parametrize("name", ["line", "moons", "blobs"])
def test_costs_that_wait_in_slots_reach_their_own_steps(name):
    # Batches of two lengths take turns, and each fills its slots more than once.
    settings = engine.Settings(batch_size=10, steps=5 * SLOTS, precision="float64", class_weights="balanced")
    run = engine.train(dataset(name), settings)
    assert run.batches.last_size != run.batches.size
    plain = [
        training_pass(run.model, run.parameters(k), run.batches.at(k)).cost for k in range(settings.steps)
    ]
    np.testing.assert_allclose(run.cost, plain, rtol=1e-10)


def test_a_sweep_in_chunks_survives_members_that_go_nan(monkeypatch):
    monkeypatch.setattr(sweep, "SWEEP_NUMBERS", 90)
    runs = engine.sweep(dataset("line"), engine.Settings(), [50, 0.1, 50, 0.01, 0.2])
    assert [run.diverged_at is None for run in runs] == [False, True, False, True, True]
    np.testing.assert_array_equal(runs[4].cost, engine.train(dataset("line"), runs[4].settings).cost)


def test_an_epoch_uses_every_row_once_and_the_next_has_a_new_order():
    batches = engine.Run(dataset("line"), engine.Settings(batch_size=10)).batches
    first, second = (np.concatenate([*batches.chosen_rows(at, at + 5)]) for at in (0, 5))
    assert sorted(first) == sorted(second) == list(range(48))
    assert first.tolist() != second.tolist()


def test_a_short_last_batch_reports_its_own_mean_cost():
    run = engine.train(dataset("line"), engine.Settings(batch_size=10, steps=5))
    rows, chosen = run.prepared.train, next(run.batches.chosen_rows(4, 5))
    ((weights, bias),) = run.weights(4)
    assert run.cost[4] == pytest.approx(
        np.mean((weights[0] * rows.x[0, chosen] + bias - rows.y[0, chosen]) ** 2)
    )


def test_the_seed_alone_decides_the_split_first_weights_and_batches():
    one = engine.Run(dataset("moons"), engine.Settings(batch_size=4, seed=3))
    other = engine.Run(one.data, replace(one.settings, learning_rate=9, normalization="none"))
    np.testing.assert_array_equal(one.prepared.test.positions, other.prepared.test.positions)
    np.testing.assert_array_equal(one.parameters(0), other.parameters(0))
    np.testing.assert_array_equal(*(next(run.batches.chosen_rows(77, 78)) for run in (one, other)))


def test_a_long_run_keeps_a_bounded_number_of_checkpoints():
    run = engine.Run(dataset("line"), engine.Settings(steps=20_000, learning_rate=1e-5))
    run.checkpoints.capacity = 8
    assert len(run.cost) == 20_000 and len(run.checkpoints.spaced) <= 8
    np.testing.assert_array_equal(
        run.parameters(4321), engine.train(run.data, replace(run.settings, steps=4321)).parameters()
    )


@given(datasets, all_settings)
def test_a_batch_in_blocks_trains_like_a_whole_one_and_sweeps_exactly(data, settings):
    settings = replace(settings, precision="float64", optimizer="sgd", batch_size=None, steps=3)
    settings = replace(settings, learning_rate=0.01, normalization="zscore", cost_form="stable", l1=0)
    whole = engine.train(data, settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_NUMBERS", 1)
        patch.setattr(blocks, "FEWEST_BLOCK_ROWS", 4)
        patch.setattr(forms, "MOST_COLUMNS_FOR_DOT", 3)
        patch.setattr(recording, "MOST_COLUMNS_FOR_DOT", 3)
        patch.setattr(stepper, "_IDLE", {})
        single, member = engine.train(data, settings), engine.sweep(data, settings, [1e30, 0.01])[1]
        assert len(blocks.row_blocks(single.model, single.batches.size)) > 1 or single.model.spans_rows
    np.testing.assert_allclose(single.cost, whole.cost, rtol=1e-9)
    np.testing.assert_allclose(single.parameters(), whole.parameters(), rtol=1e-9, atol=1e-9)
    np.testing.assert_array_equal(member.cost, single.cost)
    np.testing.assert_array_equal(member.parameters(), single.parameters())


def test_outputs_in_blocks_equal_outputs_at_once(monkeypatch):
    run = engine.train(dataset("blobs"), engine.Settings(hidden=(engine.Dense(4),), steps=9))
    vectors = np.array([run.parameters(step) for step in range(7)])
    whole = blocks.outputs(run.model, vectors, run.prepared.train.x)
    for numbers in (30, 400):
        monkeypatch.setattr(blocks, "BLOCK_NUMBERS", numbers)
        np.testing.assert_allclose(blocks.outputs(run.model, vectors, run.prepared.train.x), whole, atol=1e-6)


@pytest.mark.parametrize(
    "field",
    [
        {"learning_rate": -1},
        {"learning_rate": float("nan")},
        {"steps": 2.5},
        {"steps": 10**9},
        {"normalization": "z"},
        {"batch_size": 0},
        {"test_fraction": 1},
        {"hidden": (5,)},
        {"start": [([[1, 2]], [0])]},
    ],
)
def test_a_bad_setting_is_refused_by_name(field):
    with pytest.raises(engine.InputError, match=next(iter(field))):
        engine.train(dataset("line"), engine.Settings(**field))


def test_settings_take_numpy_numbers():
    assert engine.Settings(steps=np.int64(5), learning_rate=np.float32(0.5)) == engine.Settings(
        steps=5, learning_rate=0.5
    )


def test_threads_that_share_a_run_all_get_its_true_steps():
    settings = engine.Settings(hidden=(engine.Dense(4, "tanh"),), batch_size=5, steps=3000)
    alone, shared = engine.train(dataset("moons"), settings), engine.Run(dataset("moons"), settings)
    steps = np.random.default_rng(0).integers(3001, size=200).tolist()
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(shared.parameters, steps))
    np.testing.assert_array_equal(found, [alone.parameters(step) for step in steps])
    np.testing.assert_array_equal(shared.cost, alone.cost)
