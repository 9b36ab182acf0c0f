"""Each lesson is run, and each claim of its text is checked against the run."""

import re
from functools import cache

import numpy as np
import pytest

import engine
from engine import Message
from engine.data.builtin import LAB_RUNS
from engine.messages import sentences
from engine.work import finish
from lab import links
from lab.controls.rate import stops
from lab.lessons.course import LESSONS
from lab.lessons.facts import measuring
from lab.lessons.lesson import Challenge, Question
from ui.lessons.sources import beside_the_lab

STAGES = {f"{lesson.slug}.{stage.name}": stage for lesson in LESSONS for stage in lesson.stages}
QUESTIONS = [name for name, stage in STAGES.items() if isinstance(stage, Question)]
CHALLENGES = [name for name, stage in STAGES.items() if isinstance(stage, Challenge)]


@cache
def trained(experiment):
    return engine.train(experiment.source.load(), experiment.settings)


def run_of(name, **edits):
    return trained(STAGES[name].with_edits(edits))


@cache
def facts(name, **edits):
    stage = STAGES[name]
    found = finish(measuring(run_of(name, **edits), stage.measures))
    if isinstance(stage, Challenge):
        return found | stage.goal
    other = finish(measuring(trained(stage.other), stage.measures)) if stage.other else {}
    return found | {f"other_{key}": value for key, value in other.items()}


def outcome(name, **edits):
    return STAGES[name].prediction.outcome(facts(name, **edits))


def test_the_lecture_is_lessons_1_to_6_and_8():
    assert [number for number, lesson in enumerate(LESSONS, 1) if lesson.in_lecture] == [1, 2, 3, 4, 5, 6, 8]


@pytest.mark.parametrize("name", STAGES)
def test_every_blank_is_filled_with_a_real_value(name):
    stage = STAGES[name]
    known = facts(name, **getattr(stage, "solution", {}))
    for key in ("intro", "question", "answer") if name in QUESTIONS else ("task", "result", "success"):
        template = sentences("en")[f"lessons.{name}.{key}"]
        for blank in re.findall(r"\{(\w+)", template):
            assert isinstance(known[blank], str) or np.isfinite(known[blank]), blank
        assert "{" not in str(Message(f"lessons.{name}.{key}", **known))


@pytest.mark.parametrize("name", STAGES)
def test_the_playground_link_gives_the_same_experiment(name):
    experiment = STAGES[name].experiment
    assert links.from_query(links.to_query(experiment)) == (experiment, [])


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_challenge_starts_unmet_and_can_be_met_with_its_controls(name):
    stage = STAGES[name]
    assert not stage.is_met(facts(name))
    assert stage.is_met(facts(name, **stage.solution))
    assert set(stage.solution) <= set(stage.controls)
    assert stage.solution.get("learning_rate", 1.0) in stops(stage.experiment.settings)


@pytest.mark.parametrize("name", [name for name in QUESTIONS if STAGES[name].lab])
def test_our_costs_are_the_ones_that_the_lab_printed(name):
    lab = STAGES[name].lab
    assert STAGES[name].experiment.settings == LAB_RUNS[lab].settings
    _, printed, ours = np.transpose(beside_the_lab(lab, run_of(name)))
    np.testing.assert_allclose(ours, printed, rtol=1e-4)


def test_train_test():
    lab, iris = facts("train-test.lab"), facts("train-test.iris")
    assert outcome("train-test.lab") == "test_higher"
    assert lab["test_right"] == lab["untrained_right"] == lab["test_rows"] == 3
    assert lab["test_classes"] == 1 and lab["right"] < lab["rows"]
    assert outcome("train-test.iris") == "test_lower" and iris["quality"] - iris["test_quality"] < 0.1
    assert np.bincount(run_of("train-test.iris").prepared.test.actual.astype(int)).tolist() == [10, 10, 10]
    assert iris["test_right"] > iris["untrained_right"] + 5


def test_overshoot():
    naive, stable, run = facts("overshoot.naive"), facts("overshoot.stable"), run_of("overshoot.naive")
    assert outcome("overshoot.naive") == "blows_up" and np.isnan(run.cost[run.diverged_at])
    assert naive["largest_weight"] < 10 and run.score(run.prepared.test).dead
    [(weights, biases)] = run.weights(run.diverged_at)
    z = run.prepared.train.x[:-1].T @ weights + biases
    assert run.model.cost.probabilities(z.T).min() == 0
    assert outcome("overshoot.stable") == "bounces" and stable["late_high"] > 3 * stable["late_low"]
    before = slice(run.diverged_at)
    np.testing.assert_allclose(run_of("overshoot.stable").cost[before], run.cost[before], rtol=1e-3)
    assert outcome("overshoot.stable", learning_rate=0.1) == "falls"


def test_too_slow():
    frozen, slow = facts("too-slow.frozen"), facts("too-slow.slow")
    assert outcome("too-slow.frozen") == "flat" and frozen["rate"] == 1e-10
    assert frozen["moved"] == 0 and frozen["cost"] == frozen["first_cost"]
    assert frozen["update"] < frozen["gap"] / 100 and frozen["gradient"] > 1
    assert outcome("too-slow.slow") == "arrives" and slow["cost"] == pytest.approx(
        slow["other_cost"], abs=0.01
    )
    assert slow["other_rate"] / slow["rate"] == pytest.approx(100)
    assert slow["steps"] / slow["other_steps"] == pytest.approx(100, rel=0.01)
    assert facts("too-slow.challenge", steps=4000)["cost"] == pytest.approx(slow["cost"], abs=0.01)


def test_raw_inputs():
    raw, timid = facts("raw-inputs.raw"), facts("raw-inputs.timid")
    assert outcome("raw-inputs.raw") == "blows_up"
    costs = run_of("raw-inputs.raw").cost
    assert np.isinf(costs[raw["diverged_at"]]) and np.isnan(costs[-1])
    assert raw["column"] == "Volume" and raw["gradient_ratio"] > 1000
    assert outcome("raw-inputs.raw", learning_rate=2 * raw["limit"]) == "blows_up"
    assert timid["rate"] < timid["limit"] and timid["diverged_at"] is None
    assert outcome("raw-inputs.timid") == "no_better" and timid["late_high"] < 1.01 * timid["late_low"]
    run = run_of("raw-inputs.timid")
    moves = np.abs(run.weights()[0][0] - run.weights(0)[0][0])[:, 0]
    assert np.delete(moves, run.data.inputs.index("Volume")).max() < 0.001


@pytest.mark.parametrize("left_out", [(), ("Open",), ("High",), ("Low",)])
def test_no_rate_learns_while_volume_stays(left_out):
    experiment = STAGES["raw-inputs.challenge"].with_edits({"left_out": left_out})
    runs = engine.sweep(experiment.source.load(), experiment.settings, stops(experiment.settings))
    assert not any(run.cost[-1] < facts("raw-inputs.challenge")["baseline"] for run in runs)


def test_min_max():
    lab, faster = facts("min-max.lab"), facts("min-max.faster")
    assert outcome("min-max.lab") == "no_better" and lab["cost"] > 0.95 * lab["first_cost"]
    assert outcome("min-max.faster") == "learns" and faster["cost"] < faster["baseline"] / 5
    assert faster["other_diverged_at"] and faster["other_rate"] == lab["rate"]
    assert faster["limit"] > 1e10 * faster["other_limit"]
    assert faster["limit"] / 2 < STAGES["min-max.challenge"].solution["learning_rate"] < faster["limit"]
    assert outcome("min-max.faster", learning_rate=2 * faster["limit"]) == "blows_up"


def test_z_score():
    rule, summed, run = facts("z-score.rule"), facts("z-score.summed"), run_of("z-score.rule")
    table = run.data.frame
    assert (table.y == 3 * table.x0 - 2 * table.x1 + 7).all()
    assert outcome("z-score.rule") == "exact" and rule["steps"] == 15
    assert rule["truth"] == 2607 and rule["miss"] < 0.005 and rule["equation"] == "y = 3·x0 − 2·x1 + 7"
    seen = table.x0.iloc[run.prepared.train.positions]
    assert (rule["mean"], rule["deviation"]) == pytest.approx((seen.mean(), seen.std(ddof=0)))
    assert rule["scaled"] == pytest.approx((1200 - rule["mean"]) / rule["deviation"])
    assert outcome("z-score.summed") == "far" and summed["same_step_rate"] == rule["rate"]
    assert engine.stable_rate(run.data, run.settings) / 2 == pytest.approx(rule["rate"], rel=0.2)


def test_a_summed_gradient_at_the_learners_rate_takes_our_step():
    run = run_of("z-score.rule")
    x, y = next(run.batches.between(0, 1))
    first = run.parameters(0)
    step = facts("z-score.summed")["rate"] * (x @ (first @ x - y[0]))
    np.testing.assert_allclose(first - step, run.parameters(1))


def test_outliers():
    minmax, zscore, robust = (facts(f"outliers.{kind}") for kind in ("minmax", "zscore", "robust"))
    assert minmax["wild"] > 500 * minmax["median"] and minmax["wild_scaled"] == 1
    assert minmax["middle_span"] < 0.001 and zscore["middle_span"] < 0.01
    assert minmax["quality"] < 0.75 and zscore["quality"] < 0.75
    assert zscore["skew"] == pytest.approx(zscore["raw_skew"], rel=1e-4) and zscore["skew"] > 5
    assert outcome("outliers.robust") == "most" and robust["middle_span"] == pytest.approx(1)
    table = run_of("outliers.robust").data.frame
    assert robust["wild_scaled"] > 1000 and table.repaid[table.income.idxmax()] == "yes"


def test_deeper():
    layer, scaled = facts("deeper.layer"), facts("deeper.scaled")
    assert STAGES["deeper.layer"].experiment.changed(hidden=()) == STAGES["z-score.rule"].experiment
    assert outcome("deeper.layer") == "blows_up" and layer["other_diverged_at"]
    assert (
        layer["first_error"] > 1e6 and 1e10 * layer["weight_0"] < 1e5 * layer["weight_1"] < layer["weight_2"]
    )
    assert facts("deeper.layer", scale_target=True)["diverged_at"] is None
    assert outcome("deeper.scaled") == "learns" and scaled["test_quality"] > 0.99
    assert scaled["first_cost"] == pytest.approx(1, rel=0.2) and 1000 < scaled["miss"] < 100_000
    assert outcome("deeper.scaled", scale_target=False) == "blows_up"


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_first_weights_decide_whatever_the_seed(seed):
    names = [f"initialization.{init}" for init in ("zeros", "small", "normal", "he")]
    assert [outcome(name, seed=seed) for name in names] == ["no_better", "no_better", "blows_up", "learns"]
    _, small, normal, he = (facts(name, seed=seed)["signal"] for name in names)
    assert small < 1e-6 and normal > 100 and 0.1 < he < 3
    assert not any(weights.any() for weights, _ in run_of(names[0], seed=seed).weights())


def test_the_small_network_is_really_stuck():
    stuck, run = facts("initialization.stuck"), run_of("initialization.stuck")
    assert outcome("initialization.stuck") == "stuck" and stuck["cost"] > 50 * stuck["other_cost"]
    assert facts("initialization.stuck", steps=10 * stuck["steps"])["cost"] > 0.95 * stuck["cost"]
    chance = np.random.default_rng(0)
    for _ in range(3):
        nudged = [
            (w + chance.normal(0, 0.02, w.shape), b + chance.normal(0, 0.02, b.shape))
            for w, b in run.weights()
        ]
        assert engine.train(run.data, run.settings, nudged).cost[-1] > 0.95 * stuck["cost"]
    # On the very same rows, other first weights do far better.
    elsewhere = run_of("initialization.stuck", seed=0).weights(0)
    assert engine.train(run.data, run.settings, elsewhere).cost[-1] < 0.01


@pytest.mark.parametrize("seed", [0, 1])
def test_overfitting(seed):
    free, decay = facts("overfitting.free", seed=seed), facts("overfitting.decay", seed=seed)
    assert (
        outcome("overfitting.free", seed=seed) == "turns_up"
        and free["test_cost"] > 2 * free["best_test_cost"]
    )
    assert free["cost"] < 0.1 and free["best_step"] < free["steps"] / 2
    assert outcome("overfitting.decay", seed=seed) == "stays_low"
    assert decay["test_cost"] < free["test_cost"] / 2 and decay["cost"] > free["cost"]
