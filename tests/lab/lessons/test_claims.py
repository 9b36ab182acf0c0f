"""Each built-in lesson is run, and each claim of its text is checked against the run."""

from functools import cache

import numpy as np
import pytest

import engine
from engine.core.network import Network
from engine.stored import links
from engine.work import finish
from lab.controls.rate import stops
from lab.lessons import controls, course, verdicts
from lab.lessons.checking import checking
from lab.lessons.lesson import Challenge, Question
from lab.lessons.narration import beside_the_lab
from lab.lessons.text import blanks_of
from lab.presentation import LANGUAGES
from lab.session import Session

LESSONS = course.built_in()
PARTS = {lesson.key(part): part for lesson in LESSONS.values() for part in lesson.parts}
CHALLENGES = [name for name, part in PARTS.items() if isinstance(part, Challenge)]
SESSION = Session()


def run_of(name, **edits):
    return SESSION.run(PARTS[name].trial(edits).experiment)


class Facts(dict):
    """Any measure, worked out when it is first asked for."""

    def __init__(self, part, edits):
        self.part, self.edits = part, edits

    def __missing__(self, name):
        self.update(finish(verdicts.facts_of(SESSION, self.part, self.edits, [name])))
        return self.get(name)


@cache
def facts(name, **edits):
    return Facts(PARTS[name], edits)


def outcome(name, **edits):
    return PARTS[name].right_choice(facts(name, **edits)).name


def meets(name, **edits):
    return all(condition.holds(facts(name, **edits)) for condition in PARTS[name].goal)


def layers(name, **changes):
    return controls.changes(PARTS[name], {}, *changes.popitem())["hidden"]


def test_the_course_has_eighteen_lessons_in_six_weeks_and_none_is_left_out():
    assert course.folder(course.BUILT_IN_FOLDER).mistakes == {} and len(LESSONS) == 18
    assert {lesson.week for lesson in LESSONS.values() if lesson.topic} == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize("slug", LESSONS)
def test_a_lesson_passes_the_check_that_a_teachers_file_gets(slug):
    assert [str(mistake) for mistake in finish(checking(SESSION, LESSONS[slug]))] == []


@pytest.mark.parametrize("slug", LESSONS)
def test_every_text_is_in_every_language_with_the_same_blanks(slug):
    lesson = LESSONS[slug]
    choices = [choice for part in lesson.parts for choice in getattr(part, "choices", ())]
    values = [value for owner in (lesson, *lesson.parts, *choices) for value in vars(owner).values()]
    for text in [value.by_language for value in values if hasattr(value, "by_language")]:
        assert text.keys() == LANGUAGES.keys()
        assert len({frozenset(blanks_of(template)) for template in text.values()}) == 1, text


@pytest.mark.parametrize("name", PARTS)
def test_the_playground_link_gives_the_same_experiment(name):
    experiment = PARTS[name].experiment
    assert links.from_query(links.to_query(experiment)) == (experiment, [])


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_solution_is_among_the_stops_and_options_on_offer(name):
    part = PARTS[name]
    assert part.solution.get("learning_rate", 1.0) in stops(part.experiment.settings)
    for (control,) in controls.rows(SESSION, part, {}):
        if control.kind in ("choice", "stops") and control.name in part.solution:
            assert part.solution[control.name] in [option.value for option in control.options]


@pytest.mark.parametrize(
    "name", [name for name, part in PARTS.items() if isinstance(part, Question) and part.lab]
)
def test_our_costs_are_the_ones_that_the_lab_printed(name):
    _, *rows = finish(beside_the_lab(SESSION, PARTS[name]))
    _, printed, ours = np.transpose([[float(cell.replace(",", "")) for cell in row] for row in rows])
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
    assert frozen["largest_move"] < frozen["spacing"] / 100 and frozen["largest_gradient"] > 1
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
    assert str(raw["largest_column"]) == "Volume" and raw["gradient_ratio"] > 1000
    assert outcome("raw-inputs.raw", learning_rate=2 * raw["limit"]) == "blows_up"
    assert timid["rate"] < timid["limit"] and timid["diverged_at"] is None
    assert outcome("raw-inputs.timid") == "no_better" and timid["late_high"] < 1.01 * timid["late_low"]
    run = run_of("raw-inputs.timid")
    moves = np.abs(run.weights()[0][0] - run.weights(0)[0][0])[:, 0]
    assert np.delete(moves, run.data.inputs.index("Volume")).max() < 0.001


@pytest.mark.parametrize("left_out", [(), ("Open",), ("High",), ("Low",)])
def test_no_rate_learns_while_volume_stays(left_out):
    experiment = PARTS["raw-inputs.challenge"].trial({"left_out": left_out}).experiment
    runs = engine.sweep(experiment.source.load(), experiment.settings, stops(experiment.settings))
    assert not any(run.cost[-1] < facts("raw-inputs.challenge")["baseline"] for run in runs)


def test_min_max():
    lab, faster = facts("min-max.lab"), facts("min-max.faster")
    assert outcome("min-max.lab") == "no_better" and lab["cost"] > 0.95 * lab["first_cost"]
    assert outcome("min-max.faster") == "learns" and faster["cost"] < faster["baseline"] / 5
    assert faster["other_diverged_at"] and faster["other_rate"] == lab["rate"]
    assert faster["limit"] > 1e10 * faster["other_limit"]
    assert faster["limit"] / 2 < PARTS["min-max.challenge"].solution["learning_rate"] < faster["limit"]
    assert outcome("min-max.faster", learning_rate=2 * faster["limit"]) == "blows_up"


def test_z_score():
    rule, summed, run = facts("z-score.rule"), facts("z-score.summed"), run_of("z-score.rule")
    table = run.data.frame
    assert (table.y == 3 * table.x0 - 2 * table.x1 + 7).all()
    assert outcome("z-score.rule") == "exact" and rule["steps"] == 15
    assert rule["truth"] == 2607 and rule["miss"] < 0.005 and str(rule["equation"]) == "y = 3·x0 − 2·x1 + 7"
    seen = table.x0.iloc[run.prepared.train.positions]
    assert (rule["column_center"], rule["column_spread"]) == pytest.approx((seen.mean(), seen.std(ddof=0)))
    assert rule["row_scaled"] == pytest.approx((1200 - rule["column_center"]) / rule["column_spread"])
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
    assert minmax["column_max"] > 500 * minmax["column_median"] and minmax["scaled_max"] == 1
    assert minmax["middle_span"] < 0.001 and zscore["middle_span"] < 0.01
    assert minmax["quality"] < 0.75 and zscore["quality"] < 0.75
    assert zscore["skew"] == pytest.approx(zscore["raw_skew"], rel=1e-4) and zscore["skew"] > 5
    assert outcome("outliers.robust") == "most" and robust["middle_span"] == pytest.approx(1)
    table = run_of("outliers.robust").data.frame
    assert robust["scaled_max"] > 1000 and table.repaid[table.income.idxmax()] == "yes"


def test_deeper():
    layer, scaled = facts("deeper.layer"), facts("deeper.scaled")
    assert PARTS["deeper.layer"].experiment.changed(hidden=()) == PARTS["z-score.rule"].experiment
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


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_overfitting(seed):
    free, decay, dropout = (facts(f"overfitting.{name}", seed=seed) for name in ("free", "decay", "dropout"))
    assert outcome("overfitting.free", seed=seed) == "validation_up"
    assert free["cost"] < 0.2 and free["best_step"] < free["steps"] / 2
    assert outcome("overfitting.decay", seed=seed) == "validation_low"
    assert decay["validation_cost"] < free["validation_cost"] / 2 and decay["cost"] > free["cost"]
    assert dropout["validation_cost"] < free["validation_cost"] and dropout["cost"] > free["cost"]


def test_the_step_is_chosen_on_validation_rows_and_the_test_agrees():
    stopped, dropout = facts("overfitting.challenge", steps=200), facts("overfitting.dropout")
    assert PARTS["overfitting.challenge"].goal_names == {"validation_cost"}
    assert stopped["test_cost"] < stopped["other_test_cost"] / 2
    assert dropout["validation_cost"] > 1.5 * dropout["best_validation_cost"]


def test_one_step():
    first, double = facts("one-step.direction"), facts("one-step.double")
    assert not run_of("one-step.direction").parameters(0).any()
    assert (
        outcome("one-step.direction") == "up" and first["slope"] < 0 and first["cost"] < first["first_cost"]
    )
    assert first["next_weight"] == pytest.approx(first["weight"] - first["rate"] * first["slope"])
    assert outcome("one-step.double") == "twice" and double["slope"] == first["slope"]
    assert double["next_weight"] == pytest.approx(2 * first["next_weight"])
    assert [meets("one-step.challenge", learning_rate=rate) for rate in (0.2, 0.5, 1.0)] == [
        False,
        True,
        False,
    ]
    x = run_of("one-step.challenge").prepared.train.x
    np.testing.assert_allclose(x @ x.T / x.shape[1], np.eye(2), atol=1e-5)  # a round bowl


def test_derived_inputs():
    raw = facts("derived-inputs.raw")
    assert outcome("derived-inputs.straight") == "no_better"
    assert outcome("derived-inputs.straight", steps=5000, learning_rate=1.0) == "no_better"
    assert outcome("derived-inputs.squares") == "learns" and facts("derived-inputs.squares")["quality"] > 0.98
    assert run_of("derived-inputs.squares").predict(
        {"x0": [0, 1, -1, 0, 0], "x1": [0, 0, 0, 1, -1]}
    ).tolist() == [1, 0, 0, 0, 0]
    assert outcome("derived-inputs.raw") == "blows_up" and str(raw["largest_column"]) == "hours³"
    assert run_of("derived-inputs.raw").data.columns["hours"].min() >= 0 and raw["column_max"] <= 10
    assert raw["limit"] < raw["rate"] < raw["other_limit"] and raw["other_beats_guessing"] == "yes"
    assert outcome("derived-inputs.raw", normalization="zscore") == "falls"


def test_only_the_product_parts_the_corners():
    [(control,)] = controls.rows(SESSION, PARTS["derived-inputs.challenge"], {})
    usable = [option.value for option in control.options if option.value.kind != "log"]
    assert [one.name for one in usable if meets("derived-inputs.challenge", derived=(one,))] == ["x0×x1"]


def test_thresholds():
    even, lower = facts("thresholds.even"), facts("thresholds.lower")
    assert outcome("thresholds.even") == "misses" and str(even["sought"]) == "malignant"
    assert even["recall"] == even["found"] / (even["found"] + even["missed"]) and even["guessed"] > 0.6
    assert outcome("thresholds.lower") == "trade" and lower["accuracy"] < lower["other_accuracy"]
    assert run_of("thresholds.lower") is run_of("thresholds.even")
    assert not meets("thresholds.challenge", threshold=0.01) and meets("thresholds.challenge", threshold=0.2)


def test_batch_size():
    small, one = facts("batch-size.small"), facts("batch-size.one")
    assert outcome("batch-size.small") == "arrives" and small["cost"] < 1.05 * small["other_cost"]
    assert small["rows_seen"] == sum(
        run_of("batch-size.small").batches.at(k)[0].shape[-1] for k in range(300)
    )
    assert outcome("batch-size.one") == "bounces" and one["other_outcome"] == "converged"
    for calmer in (facts("batch-size.one", batch_size=16), facts("batch-size.one", learning_rate=0.05)):
        assert calmer["late_high"] - calmer["late_low"] < (one["late_high"] - one["late_low"]) / 3
    assert facts("batch-size.challenge", steps=10)["cost"] > 1 and not meets(
        "batch-size.challenge", steps=600
    )


def test_momentum():
    valley, run = facts("momentum.valley"), run_of("momentum.valley")
    assert (
        outcome("momentum.valley") == "far_lower" and valley["outcome"] == "converged" and valley["rises"] > 5
    )
    x = run.prepared.train.x
    (shallow, steep), directions = np.linalg.eigh(x @ x.T)
    along, across = (np.array([run.gradient_at(k, run.parameters(k)) for k in range(30)]) @ directions).T
    assert (
        steep > 50 * shallow
        and len(set(np.sign(along))) == 1
        and np.count_nonzero(np.diff(np.sign(across))) > 5
    )


def test_adam():
    run = run_of("momentum.adam")
    assert outcome("momentum.adam") == "far_lower"
    assert run.prepared.train.x[0].std() / run.prepared.train.x[1].std() == pytest.approx(100, rel=0.2)
    np.testing.assert_allclose(np.abs(run.weights(1)[0][0]), run.settings.learning_rate, rtol=1e-3)
    crawl, solved = run_of("momentum.challenge"), run_of("momentum.challenge", learning_rate=1.0)
    assert crawl.settings.learning_rate == PARTS["momentum.valley"].experiment.settings.learning_rate
    assert (
        np.abs(np.diff(finish(crawl.visiting(range(301))), axis=0)).max()
        < 1.01 * crawl.settings.learning_rate
    )
    assert solved.weights()[0][1] > 10 * crawl.settings.steps * crawl.settings.learning_rate


def test_schedules():
    cosine, clipping, run = (
        facts("schedules.cosine"),
        facts("schedules.clipping"),
        run_of("schedules.clipping"),
    )
    assert outcome("schedules.cosine") == "settles" and cosine["other_outcome"] == "oscillating"
    assert cosine["last_rate"] < 1e-4 and cosine["late_high"] < cosine["other_late_high"] / 2
    assert outcome("schedules.clipping") == "learns" and clipping["other_gradient_length"] > 100
    lengths = np.linalg.norm(np.diff(finish(run.visiting(range(301))), axis=0), axis=1)
    assert lengths.max() <= 1.001 * clipping["rate"] * clipping["clip_norm"]
    assert not meets("schedules.challenge", clip_norm=1.0) and not meets(
        "schedules.challenge", schedule="cosine"
    )


def test_backpropagation():
    fading, run = facts("backpropagation.fading"), run_of("backpropagation.fading")
    assert outcome("backpropagation.chain") == "agree" and abs(facts("backpropagation.chain")["slope"]) > 0.01
    assert outcome("backpropagation.fading") == "far_smaller" and fading["beats_guessing"] == "no"
    assert np.abs(run.weights()[0][0] - run.weights(0)[0][0]).max() < 0.01
    for activation, works in (("relu", True), ("leaky_relu", True), ("tanh", True), ("linear", False)):
        hidden = layers("backpropagation.challenge", activation=activation)
        assert meets("backpropagation.challenge", hidden=hidden) == works
        assert 0.1 < facts("backpropagation.challenge", hidden=hidden)["gradient_fade"] < 10


def test_batch_norm():
    tiny, large, run = facts("batch-norm.tiny"), facts("batch-norm.large"), run_of("batch-norm.tiny")
    assert outcome("batch-norm.tiny") == "learns" and tiny["other_beats_guessing"] == "no"
    assert tiny["first_layer_gradient"] > 1e6 * tiny["other_first_layer_gradient"]
    network = Network(run.model, run.parameters(0), training=True)
    network.forward(run.prepared.train.x[:-1])
    assert all(0.8 < layer.standard.std() <= 1 for layer in network.layers if hasattr(layer, "standard"))
    assert outcome("batch-norm.large") == "learns" and large["other_outcome"] == "diverged"
    assert facts("batch-norm.challenge")["quality"] < 0.8
    assert meets("batch-norm.challenge", hidden=layers("batch-norm.challenge", norm="none"))
