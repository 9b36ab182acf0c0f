from dataclasses import replace

import numpy as np
import pytest

import engine
from engine import Dense, Experiment, races
from engine.diagnosis.outcomes import judging
from engine.rate_map import NORMALIZATIONS, planning, rate_map
from engine.standings import standings
from engine.stored import links
from engine.work import finish
from lab import race
from lab.charts.rate_map import cell_at


def built_in(name):
    return engine.BuiltIn(name).load(), engine.BuiltIn(name).settings


def raced(name, lineup):
    data, settings = built_in(name)
    runs = [engine.Run(data, one) for one in finish(lineup(data, settings))]
    return runs, finish(standings(runs))


@pytest.mark.parametrize("name", ["line", "plane", "gapminder", "iris", "moons", "outlier"])
def test_too_small_right_and_too_large_are_what_they_say(name):
    runs, (slow, right, wild) = raced(name, races.rates)
    assert slow.cost > 1.2 * right.cost and slow.steps_to_best is None
    assert right.outcome in ("converged", "improving")
    assert wild.outcome in ("diverged", "oscillating") and right.rank == 1
    assert all((run.parameters(0) == runs[0].parameters(0)).all() for run in runs)


def test_normalizations_are_compared_in_original_units_and_one_nan_stops_nobody():
    _, (raw, *scaled) = raced("gapminder", races.normalizations)
    assert raw.outcome == "diverged" and raw.train.dead
    for standing in scaled:
        assert standing.cost == pytest.approx(standing.train.rmse**2, rel=1e-4)


def test_zero_first_weights_lose_their_race():
    _, (zeros, *_, he) = raced("iris", races.initializations)
    assert zeros.outcome == "stalled" and he.train.quality > 0.9


def test_every_optimizer_gets_a_rate_that_works():
    _, found = raced("iris", races.optimizers)
    assert len(found) == 6 and min(standing.train.quality for standing in found) > 0.9


def test_a_race_survives_its_link():
    lab = Experiment.starting("lab_softmax")
    runs = [
        lab.changed(hidden=(Dense(3),)),
        lab.changed(rate_changes=((5, 0.2), (9, 1))),
        lab,
        lab.changed(l2=0.1),
    ]
    query, problems = race.query(runs), []
    base, _ = links.from_query(query)
    assert race.read(query["race"], base.settings, problems) == [run.settings for run in runs]
    assert problems == []


def test_a_bad_part_of_a_race_is_named_and_the_rest_load():
    problems = []
    lineup = race.read(
        "learning_rate=0.5|learning_rate=fast|seed=3" + "|l2=1" * 9, engine.Settings(), problems
    )
    assert [(one.learning_rate, one.seed) for one in lineup[:3]] == [(0.5, 0), (0.1, 0), (0.5, 0)]
    assert len(lineup) == 6
    assert all(word in " ".join(map(str, problems)) for word in ("learning_rate", "seed", "at most 6"))


@pytest.mark.parametrize("name", ["line", "lab_stock", "iris"])
def test_each_normalization_of_the_map_reaches_both_stalling_and_failure(name):
    data, settings = built_in(name)
    grid = rate_map(data, settings)
    assert len(set(grid.rates)) == 48
    for kind in NORMALIZATIONS:
        outcomes = [grid.outcomes(kind)[rate] for rate in grid.rates]
        assert "stalled" in outcomes and {"diverged", "oscillating"} & set(outcomes)
        if kind in grid.limits:
            assert [outcome == "diverged" for outcome in outcomes] == [
                rate > grid.limits[kind] for rate in grid.rates
            ]
        run = engine.train(data, replace(settings, normalization=kind, learning_rate=grid.rates[20]))
        assert outcomes[20] == finish(judging(run)).word


@pytest.mark.parametrize(
    ("name", "changes"), [("moons", {"steps": 400}), ("line", {"l2": 0.01}), ("digits", {"steps": 30})]
)
def test_the_map_does_not_call_a_plateau_converged(name, changes):
    data, settings = built_in(name)
    grid = rate_map(data, replace(settings, **changes))
    for kind in NORMALIZATIONS:
        outcomes = grid.outcomes(kind)
        cells = [grid.cells[kind, rate] for rate in grid.rates]
        lowest = min(cell.trained_cost for cell in cells if cell.word in ("improving", "converged"))
        baseline = engine.Run(data, replace(settings, normalization=kind)).baseline
        assert outcomes[grid.rates[0]] == "stalled"
        for cell in cells:
            assert cell.word != "converged" or cell.trained_cost < lowest + 0.25 * baseline


def test_a_plateau_has_one_word_alone_in_a_race_and_on_the_map():
    data, good = built_in("moons")
    flat = engine.train(data, replace(good, normalization="minmax", learning_rate=0.58))
    grid = finish(planning(data, good))
    finish(grid.filling("minmax"))
    words = grid.outcomes("minmax")[0.58], finish(standings([flat]))[0].outcome
    assert {*words, engine.diagnose(flat).outcome} == {"stalled"}


def test_a_point_of_the_map_belongs_to_the_nearest_cell():
    grid = finish(planning(*built_in("line")))
    assert cell_at(grid, 2.9, 6.6) == ("zscore", grid.rates[7])
    assert cell_at(grid, 4.0, -0.7) == ("robust", grid.rates[0])


def test_a_stopped_map_keeps_its_cells_and_carries_on():
    grid = finish(planning(*built_in("line")))
    next(share for share in grid.filling("zscore") if len(grid.cells) == 5)
    kept = dict(grid.cells)
    finish(grid.filling("zscore"))
    assert len(grid.cells) == 48 and all(grid.cells[place] is cell for place, cell in kept.items())
    assert np.isclose(grid.share_done, 0.25)


def test_a_swing_through_the_best_is_no_arrival():
    data, settings = built_in("line")
    swinging = settings.changed(optimizer="momentum", momentum=0.999, learning_rate=0.02)
    runs = [engine.Run(data, one) for one in (settings, swinging)]
    steady, swung = finish(standings(runs))
    assert runs[1].cost_so_far.min() < 1.1 * runs[0].cost_so_far.min()
    assert swung.steps_to_best is None and 0 < steady.steps_to_best < settings.steps
