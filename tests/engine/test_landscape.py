import numpy as np
import pandas as pd
import pytest

from engine import Dataset, Dense, Experiment, Run, Settings, landscape
from engine.landscape import Plane, condition_number, surveying, telling_pair
from engine.runs.scores import costs_of
from engine.work import finish


def run_of(name, **changes):
    experiment = Experiment.starting(name).changed(**changes)
    return Run(experiment.source.load(), experiment.settings)


def survey(run, pair=None):
    return finish(surveying([run], pair or telling_pair(run)))


def one_input(x, y, **settings):
    return Run(Dataset.from_frame(pd.DataFrame({"x": x, "y": y}), "y"), Settings(**settings))


@pytest.mark.parametrize("normalization", ["none", "zscore", "minmax", "robust"])
def test_a_line_has_the_surface_bottom_and_condition_of_least_squares(normalization):
    run = run_of("line", normalization=normalization, precision="float64")
    land, x, y = survey(run), run.prepared.train.x, run.prepared.train.y[0]
    by_hand = np.square(land.across[None, :, None] * x[0] + land.up[:, None, None] - y).mean(axis=2)
    assert land.costs == pytest.approx(by_hand)
    assert land.bottom == pytest.approx(np.linalg.lstsq(x.T, y)[0], abs=1e-6)
    assert land.condition == pytest.approx(np.linalg.cond(x) ** 2, rel=1e-6)
    assert (land.held_at, land.rows) == (None, len(y))
    assert np.diff(land.across) == pytest.approx(land.up[1] - land.up[0])


@pytest.mark.parametrize("seed", range(12))
def test_the_condition_number_holds_on_any_scale(seed):
    chance = np.random.default_rng(seed)
    x = (chance.normal(size=50) + chance.uniform(-30, 30)) * 10.0 ** chance.integers(-5, 7)
    run = one_input(x, chance.normal(size=50) * 10.0 ** chance.integers(-3, 7), normalization="none")
    expected = np.linalg.cond(run.prepared.train.x.astype(float)) ** 2
    assert survey(run).condition == pytest.approx(expected, rel=1e-3)


def test_two_classes_have_the_curvature_of_the_logistic_cost():
    chance = np.random.default_rng(0)
    x = chance.normal(3, 2, 200)
    run = one_input(x, (x + chance.normal(0, 2, 200) > 3).astype(int), normalization="none")
    land, rows = survey(run), run.prepared.train
    p = 1 / (1 + np.exp(-land.bottom @ rows.x))
    assert rows.x @ (p - rows.y[0]) / len(rows) == pytest.approx(0, abs=1e-4)
    assert land.condition == pytest.approx(np.linalg.cond(rows.x * p * (1 - p) @ rows.x.T), rel=1e-4)


@pytest.mark.parametrize(("name", "changes"), [("iris", {}), ("xor", {"hidden": (Dense(4),), "steps": 60})])
def test_a_slice_passes_through_the_run_at_the_step_it_names(name, changes):
    run, pair = run_of(name, **changes), (3, 7)
    land = survey(run, pair)
    step = land.held_at[1]
    assert run.cost[step] == run.cost.min()
    plane = Plane(run, pair, run.parameters(step), land.rows)
    assert plane.costs(run.parameters(step)[None, list(pair)])[0] == pytest.approx(run.cost[step], rel=1e-5)
    assert plane.costs(np.array([[land.across[5], land.up[9]]]))[0] == pytest.approx(land.costs[9, 5])


def test_flat_ground_and_saddles_have_no_condition_number():
    assert condition_number(np.array([[8.0, 0], [0, 2]])) == pytest.approx(4)
    for hessian in ([[1, 1], [1, 1]], [[1, 0], [0, -1]], [[0, 0], [0, 0]], [[np.nan, 0], [0, 1]]):
        assert condition_number(np.array(hessian, float)) is None


def test_neither_an_overshoot_nor_a_start_inside_the_frame_moves_it():
    usual = survey(run_of("line"))
    inside = [([[usual.across[3]]], [usual.up[40]])]
    for changes in ({"learning_rate": 50}, {"start": inside}):
        assert np.array_equal(survey(run_of("line", **changes)).across, usual.across)
    wider = survey(run_of("line", start=[([[40]], [-7])]))
    assert wider.across[0] < usual.bottom[0] < 40 < wider.across[-1]


def test_work_is_bounded_for_many_rows_and_many_steps(monkeypatch):
    monkeypatch.setattr(landscape, "MEASURING_SECONDS", 0.01)
    monkeypatch.setattr(landscape, "TRAINING_SECONDS", 0.01)
    run = run_of("gapminder", steps=1_000_000)
    land = survey(run)
    assert land.rows < len(run.prepared.train)
    assert land.held_at[1] < run.trained < 1000


def test_classes_are_measured_on_fewer_rows_than_numbers_since_their_cost_takes_longer(monkeypatch):
    monkeypatch.setattr(landscape, "MEASURING_SECONDS", 0.01)
    x = np.linspace(-1, 1, 5000)
    numbers, classes = (survey(one_input(x, y, steps=5)) for y in (x * x, np.where(x > 0, "yes", "no")))
    assert classes.rows * classes.costs.size < numbers.rows * numbers.costs.size / 4


@pytest.mark.parametrize("name", ["iris", "wine", "circles", "digits"])
def test_the_usual_slice_is_the_same_raw_and_normalized(name):
    assert telling_pair(run_of(name, normalization="none")) == telling_pair(
        run_of(name, normalization="zscore")
    )


@pytest.mark.parametrize("init", ["auto", "small", "zeros"])
@pytest.mark.parametrize("rate", [8.62e-17, 1e-17])
def test_a_walk_across_a_very_narrow_valley_fills_the_frame(init, rate):
    run = run_of("gapminder", normalization="none", learning_rate=rate, init=init)
    land, path = survey(run), finish(run.visiting(range(201)))[:, list(telling_pair(run))]
    assert land.zoom > 20 and land.condition > 1e16
    assert np.ptp(path[:, 1]) > 0.15 * np.ptp(land.up)
    assert land.up[0] < path[:, 1].min() and path[:, 1].max() < land.up[-1]
    assert land.across[0] < path[:, 0].min() and path[:, 0].max() < land.across[-1]


@pytest.mark.parametrize("normalization", ["none", "zscore"])
def test_a_rate_that_is_only_too_low_keeps_the_bottom_in_view(normalization):
    assert survey(run_of("line", normalization=normalization, learning_rate=1e-9)).zoom == 1


@pytest.mark.parametrize("normalization", ["none", "zscore", "robust"])
@pytest.mark.parametrize("noise", [0.1, 300])
@pytest.mark.parametrize(
    ("cost", "of_error"),
    [
        ("absolute", np.abs),
        ("half_squared", lambda e: e**2 / 2),
        ("huber", lambda e: np.where(np.abs(e) <= 1, e**2 / 2, np.abs(e) - 0.5)),
    ],
)
def test_each_cost_has_its_own_surface_and_bottom(cost, of_error, noise, normalization):
    chance = np.random.default_rng(1)
    x = chance.normal(8, 3, 60)
    run = one_input(
        x,
        2 * x + noise * chance.standard_cauchy(60),
        cost=cost,
        normalization=normalization,
        precision="float64",
    )
    land, x, y = survey(run), run.prepared.train.x[0], run.prepared.train.y[0]

    def cost_at(weight, bias):
        return of_error(weight[..., None] * x + bias[..., None] - y).mean(axis=-1)

    assert land.costs == pytest.approx(cost_at(land.across[None], land.up[:, None]))
    nearby = land.bottom + chance.normal(size=(4000, 2)) * np.logspace(-5, 1, 4000)[:, None]
    assert cost_at(*land.bottom[:, None])[0] <= cost_at(*nearby.T).min() * (1 + 1e-5)
    # Huber curves only at rows within 1 of the line, and there may be too few.
    assert cost == "huber" or (land.condition is None) == (cost == "absolute")


def test_class_weights_move_the_bottom_to_where_the_weighted_run_ends():
    chance = np.random.default_rng(0)
    x = chance.normal(size=300)
    y = (x + chance.normal(size=300) > 1.5).astype(int)
    runs = [one_input(x, y, class_weights=kind, learning_rate=1, steps=2000) for kind in ("none", "balanced")]
    plain, weighted = (survey(run) for run in runs)
    assert weighted.bottom == pytest.approx(runs[1].parameters(), abs=1e-3)
    assert weighted.lowest_cost == pytest.approx(runs[1].cost[-1], rel=1e-5)
    assert weighted.bottom[1] > plain.bottom[1] + 1


@pytest.mark.parametrize("norm", ["batch", "layer"])
def test_a_slice_through_norms_and_dropout_passes_through_the_runs_own_cost(norm):
    run = run_of("xor", hidden=(Dense(4, "tanh", norm, 0.2),), steps=60)
    step = survey(run).held_at[1]
    plane = Plane(run, (0, 1), run.parameters(step), 1000)
    assert plane.costs(run.parameters(step)[None, :2])[0] == pytest.approx(run.training_cost(step), rel=1e-5)


def test_with_early_stopping_the_slice_is_through_the_weights_that_answer():
    run = run_of("wine", validation_fraction=0.2, patience=3, learning_rate=3, steps=5000)
    step = survey(run).held_at[1]
    assert step == run.final_step < run.last_step < 5000


def test_a_shared_slice_follows_a_steady_run_and_not_one_that_leapt():
    steady, leaping = runs = [run_of("wine", learning_rate=rate) for rate in (0.1, 100)]
    assert leaping.cost[-1] < steady.cost[-1]
    assert finish(surveying(runs, telling_pair(steady))).held_at[0] == 0


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("gapminder", {"normalization": "none", "learning_rate": 1e-20}),
        ("gapminder", {"cost": "half_squared"}),
        ("gapminder", {"cost": "huber"}),
        ("wine", {"class_weights": "balanced"}),
    ],
)
def test_a_slice_without_hidden_layers_has_the_costs_of_the_forward_pass(name, changes):
    run = run_of(name, precision="float64", steps=20, **changes)
    plane = Plane(run, (1, run.model.size - 1), run.parameters(), 10_000)
    points = np.random.default_rng(0).normal(size=(40, 2))
    forward = costs_of(run.model, plane.parameters(points), run.prepared.train)
    assert finish(plane.measuring(points)) == pytest.approx(forward, rel=1e-10)
