from dataclasses import replace

import pytest

from engine import Dense, Experiment
from engine.races import LINEUPS
from engine.stored import links
from engine.work import finish
from lab import race
from lab.player import race_runs
from lab.session import Session
from lab.standings import results_of

SESSION = Session()


def lineup(name, dataset, **changes):
    base = Experiment.starting(dataset).changed(**changes)
    return [
        replace(base, settings=one)
        for one in finish(LINEUPS[name](SESSION.dataset(base.source), base.settings))
    ]


def ranked(experiments, name=None, **options):
    return finish(results_of(race_runs.show(SESSION, experiments), experiments, name, **options))


def raced(name, dataset, **changes):
    results = ranked(lineup(name, dataset, **changes), name)
    return results, " ".join(map(str, results.sentences))


def test_the_right_rate_wins_and_each_failure_has_its_cause():
    results, said = raced("rates", "line")
    assert [(row.rank, row.index) for row in results.rows] == [(1, 1), (2, 0), (3, 2)]
    assert results.winner == results.rows[0] and results.winner.label in said
    assert [row.badge.colour for row in results.rows] == ["green", "orange", "red"]
    assert "too low" in str(results.rows[1].cause) and "too high" in str(results.rows[2].cause)


def test_on_wine_the_rate_that_is_too_large_does_not_win():
    results, said = raced("rates", "wine")
    assert results.winner.index == 1 and "leapt" in said


def test_on_the_raw_stock_table_it_says_why_the_right_rate_stalls():
    results, said = raced("rates", "lab_stock")
    assert results.winner is None and "not normalized" in said


def test_batch_sizes_race_for_the_same_epochs():
    runs = [SESSION.run(one) for one in lineup("batch_sizes", "iris")]
    assert len({run.settings.steps / run.batches.per_epoch for run in runs}) == 1
    results, _ = raced("batch_sizes", "iris")
    assert {row.label for row in results.rows} == {"batch 1", "batch 8", "batch 32", "All rows"}
    assert "Epochs" in str(results.arrival_title)


def test_schedules_and_norms_are_named_by_what_differs():
    assert {row.label for row in raced("schedules", "line")[0].rows} == {
        "Constant",
        "Step",
        "Exponential",
        "Cosine",
    }
    assert [row.label for row in raced("batch_norm", "circles")[0].rows] == ["batch norm", "no norm"]


@pytest.mark.parametrize("name", ["batch_sizes", "schedules", "batch_norm"])
def test_no_lineup_gives_batch_normalization_a_batch_of_one_row(name):
    changes = (
        {"hidden": (Dense(3, norm="batch"),), "steps": 20} if name != "batch_norm" else {"batch_size": 7}
    )
    assert all(SESSION.run(one).batches.last_size > 1 for one in lineup(name, "iris", **changes))


def test_costs_of_different_kinds_are_ranked_by_a_score():
    line = Experiment.starting("line")
    results = ranked([line.changed(cost="absolute", steps=40), line])
    assert results.rows[1].cost < results.rows[0].cost and results.winner.index == 1
    assert "cannot be compared" in str(results.about)


def test_runs_keep_their_own_batch_sizes_and_an_older_link_keeps_its_shared_one():
    runs = lineup("batch_sizes", "line")
    query = race.query(runs)
    assert race.read(query["race"], links.from_query(query)[0].settings, []) == [one.settings for one in runs]
    older = {"v": "1", "dataset": "iris", "batch_size": "16", "race": "learning_rate=0.1|learning_rate=1"}
    assert [one.batch_size for one in race.listed(older, links.from_query(older)[0].settings, [])] == [16, 16]


def test_a_link_that_hides_the_diagnosis_names_no_cause():
    results = ranked(lineup("rates", "lab_stock"), "rates", with_causes=False)
    assert not any(row.cause for row in results.rows)
    assert "not normalized" not in " ".join(map(str, results.sentences))


def test_the_race_of_first_weights_is_deep_enough_for_them_to_matter():
    results, _ = raced("initializations", "circles")
    assert results.winner.label == "He"
    assert all(row.cause for row in results.rows if row.index < 2)


def test_large_first_weights_get_no_blame_where_they_win():
    results, said = raced("initializations", "iris", hidden=(Dense(12),) * 4)
    assert results.winner.label.startswith("Large") and results.winner.cause is None
    assert said == f"The winner is **{results.winner.label}**, with the lowest training cost."
