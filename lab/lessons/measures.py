"""A lesson's text has no results in it, only blanks. These named measures of a run fill them in.

Lesson files keep using the names: docs/lesson-files.md is a promise. A measure that a run does not have is None.
"""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

import engine
from engine import Experiment, Run
from engine.data.prepared import Rows
from engine.diagnosis.outcomes import Outcome, judging
from engine.equation import equation
from engine.health import vitals
from engine.runs.blocks import outputs
from engine.runs.run import training
from engine.thresholds import EVEN_ODDS
from engine.work import Work

from ..built_in_names import Name
from ..session import Session
from ..threshold import Threshold, judging_rows

type Facts = dict[str, Any]

CURVE_POINTS = 100
# A cost has jumped up when it is this many times the one before.
JUMP = 1.01
NUDGE = 0.01
# Measures whose value is a word, with the words.
WORDS = {"outcome": (*get_args(Outcome), "guessing"), "beats_guessing": ("yes", "no")}
# Measures whose value is text, for blanks alone.
TEXTS = ("equation", "largest_column", "sought")


@dataclass(frozen=True)
class Trial:
    """All that a measure depends on."""

    experiment: Experiment
    threshold: float = EVEN_ODDS
    row: tuple[tuple[str, float | str], ...] = ()  # a new row to predict, with its true answer


@dataclass(frozen=True)
class _Group:
    names: tuple[str, ...]
    measure: Callable[[Run, Trial], Any]
    trains: bool


MEASURES: dict[str, _Group] = {}


def _gives(names: str, trains: bool = True) -> Callable[[Callable[[Run, Trial], Any]], Any]:
    """The function returns these measures in order, or None if the run has none of them. It may be Work."""

    def register(measure: Callable[[Run, Trial], Any]) -> Any:
        group = _Group(tuple(names.split()), measure, trains)
        MEASURES.update(dict.fromkeys(group.names, group))
        return measure

    return register


def measuring(session: Session, trial: Trial, names: Iterable[str], run: Run | None = None) -> Work[Facts]:
    """These measures, and the others that come with them. Each is worked out once for everybody.

    `run` is for one that was trained in a sweep. It may round a little otherwise, so its measures are not kept.
    """
    found: Facts = {}
    cache = session.cache_for(trial.experiment.source)
    for group in dict.fromkeys(MEASURES[name] for name in sorted(names)):
        work = _measured(group, lambda: run or session.run(trial.experiment), trial)
        found |= yield from (work if run else cache.remembering(("measures", trial, group.names), work))
    return found


def needs_training(name: str) -> bool:
    return MEASURES[name].trains


def _measured(group: _Group, get_run: Callable[[], Run], trial: Trial) -> Work[Facts]:
    run = get_run()
    if group.trains:
        yield from training([run])
    with np.errstate(all="ignore"):
        values = group.measure(run, trial)
    if isinstance(values, Generator):
        values = yield from values
    values = values or [None] * len(group.names)
    plain = [value.item() if isinstance(value, np.generic) else value for value in values]
    return dict(zip(group.names, plain, strict=True))


@_gives("rate steps batch l1 l2 seed momentum warmup clip_norm patience threshold", trains=False)
def _settings(run: Run, trial: Trial) -> Any:
    on = run.settings
    later = on.momentum, on.warmup, on.clip_norm, on.patience, trial.threshold
    return on.learning_rate, on.steps, run.batches.size, on.l1, on.l2, on.seed, *later


@_gives("rows validation_rows test_rows inputs layers weights dropout rows_seen epochs", trains=False)
def _sizes(run: Run, _: Trial) -> Any:
    prepared, hidden, steps = run.prepared, run.settings.hidden, run.settings.steps
    rows = [len(rows or ()) for rows in (prepared.train, prepared.validation, prepared.test)]
    epochs, last_steps = divmod(steps, run.batches.per_epoch)
    seen = epochs * rows[0] + last_steps * run.batches.size
    dropout = max((layer.dropout for layer in hidden), default=0.0)
    return *rows, run.model.sizes[0], len(hidden), run.model.size, dropout, seen, seen / rows[0]


@_gives("first_cost baseline first_error", trains=False)
def _start(run: Run, _: Trial) -> Any:
    return run.training_cost(0), run.baseline, run.score(run.prepared.train, 0).rmse


@_gives("cost quality right")
def _on_training_rows(run: Run, _: Trial) -> Any:
    return run.training_cost(), *(_scored(run, run.prepared.train) or ())[1:]


@_gives("validation_cost validation_quality validation_right")
def _on_validation_rows(run: Run, _: Trial) -> Any:
    return _scored(run, run.prepared.validation)


@_gives("test_cost test_quality test_right")
def _on_test_rows(run: Run, _: Trial) -> Any:
    return _scored(run, run.prepared.test)


def _scored(run: Run, rows: Rows | None) -> tuple[Any, ...] | None:
    if not rows:
        return None
    score = run.score(rows)
    return score.cost, score.quality, score.correct


@_gives("outcome beats_guessing late_low late_high")
def _judged(run: Run, _: Trial) -> Work[Any]:
    ended = yield from judging(run)
    return ended.word, "yes" if ended.beats_guessing else "no", ended.curve.late.min(), ended.curve.late.max()


@_gives("diverged_at rises clipped last_step last_rate")
def _on_the_way(run: Run, _: Trial) -> Any:
    rises = np.count_nonzero(run.cost[1:] > JUMP * run.cost[:-1])
    last_rate = run.settings.rate_at(run.last_step - 1)
    return run.diverged_at, rises, len(run.clipped_so_far), run.last_step, last_rate


@_gives("best_step best_validation_cost")
def _lowest_validation_cost(run: Run, _: Trial) -> Any:
    return run.validation and (run.validation.best_step, run.validation.costs[run.validation.best_step])


@_gives("best_test_cost")
def _lowest_test_cost(run: Run, _: Trial) -> Work[Any]:
    if not run.prepared.test:
        return None
    steps = range(0, run.last_step + 1, max(1, run.last_step // CURVE_POINTS))
    return [np.fmin.reduce((yield from run.costs_on(run.prepared.test, steps)))]


@_gives("test_classes untrained_right", trains=False)
def _held_out(run: Run, _: Trial) -> Any:
    test = run.prepared.test
    return test and run.data.classes and (len(set(test.actual)), run.score(test, 0).correct)


@_gives("limit", trains=False)
def _stable_limit(run: Run, _: Trial) -> Any:
    return [engine.stable_rate(run.data, run.settings)]


@_gives("moved largest_weight weight_0 weight_1 weight_2")
def _weights(run: Run, _: Trial) -> Any:
    steps = [run.diverged_at, *(min(step, run.settings.steps) for step in range(3))]
    moved = np.count_nonzero(run.parameters() != run.parameters(0))
    return moved, *(np.abs(run.parameters(step)).max() for step in steps)


@_gives("largest_gradient gradient_length largest_move spacing", trains=False)
def _first_gradient(run: Run, _: Trial) -> Any:
    """How far the first update asks the weights to move, beside the smallest move that their type can record."""
    first = run.parameters(0)
    gradient = run.gradient_at(0, first).astype(float)
    largest = np.abs(gradient).max()
    move = run.settings.rate_at(0) * largest
    return largest, np.linalg.norm(gradient), move, np.median(np.spacing(np.abs(first)))


@_gives("weight slope next_weight nudge nudged_slope", trains=False)
def _first_weight(run: Run, _: Trial) -> Any:
    """One weight's first update, and the slope that is found by moving that weight alone a little each way."""
    first, costs = run.parameters(0), []
    for nudge in (NUDGE, -NUDGE):
        moved = run.settings.changed(weight_edits=((0, 0, float(first[0]) + nudge),))
        costs.append(Run(run.data, moved).training_cost(0))
    slope = run.gradient_at(0, first)[0]
    return first[0], slope, run.parameters(1)[0], NUDGE, (costs[0] - costs[1]) / (2 * NUDGE)


@_gives("first_layer_gradient last_layer_gradient gradient_fade signal", trains=False)
def _through_the_layers(run: Run, _: Trial) -> Any:
    """Before any training: how strongly the gradient comes back, and how strongly the inputs reach the output."""
    sizes = vitals(run, 0, run.parameters(0), run.parameters(1), run.prepared.train.x).gradient
    signal = outputs(run.model, run.parameters(0)[None], run.prepared.train.x).std()
    return sizes[0], sizes[-1], sizes[-1] / sizes[0], signal


@_gives("largest_column largest_size next_size gradient_ratio", trains=False)
def _column_sizes(run: Run, _: Trial) -> Any:
    sizes = np.abs(run.prepared.train.x[:-1]).mean(axis=1)
    if len(sizes) < 2:
        return None
    *_others, second, first = np.argsort(sizes)
    gradients = np.abs(run.gradients(0)[0][0]).max(axis=1)
    name = Name(run.data, run.prepared.transform.names[first])
    return name, sizes[first], sizes[second], gradients[first] / gradients[second]


@_gives("column_max column_median column_center column_spread scaled_max middle_span raw_skew skew", False)
def _first_column(run: Run, _: Trial) -> Any:
    """What normalization made of the first input."""
    train, transform = run.prepared.train, run.prepared.transform
    raw, scaled = transform.plain_inputs(train)[:, 0].astype(float), train.x[0].astype(float)
    scaling = transform.input_scaler.center[0], transform.input_scaler.spread[0]
    middle_span = np.ptp(np.quantile(scaled, [0.25, 0.75]))
    return raw.max(), np.median(raw), *scaling, scaled.max(), middle_span, _skew(raw), _skew(scaled)


def _skew(values: np.ndarray) -> float:
    """Adjusted for the number of values, as spreadsheets and pandas give it."""
    count, scores = len(values), (values - values.mean()) / values.std(ddof=1)
    return float(count * (scores**3).sum() / ((count - 1) * (count - 2)))


@_gives("truth prediction miss row_scaled")
def _new_row(run: Run, trial: Trial) -> Any:
    row = dict(trial.row)
    if run.data.classes or not isinstance(truth := row.get(run.data.target), int | float):
        return None
    inputs: Any = {name: [value] for name, value in row.items() if name in run.data.inputs}
    prediction = float(run.predict(inputs)[0])
    return truth, prediction, abs(prediction - truth), run.prepared.transform.inputs(inputs)[0, 0]


@_gives("equation")
def _learned_rule(run: Run, _: Trial) -> Any:
    return None if run.settings.hidden else [Name(run.data, line) for line in equation(run)[:1]]


@_gives("same_step_rate", trains=False)
def _summed_rate(run: Run, _: Trial) -> Any:
    """Our gradient is 2/n of that of half the summed squared error, so the same step takes n/2 times the rate."""
    return [run.settings.learning_rate * run.batches.size / 2]


@_gives("sought found missed false_alarms recall precision accuracy guessed")
def _at_the_threshold(run: Run, trial: Trial) -> Work[Any]:
    """For the rarer of two classes, on the rows that may choose a threshold. Test rows never do."""
    if len(run.data.classes) != 2:
        return None
    sought = Threshold.starting(run).sought
    judged = [rows for rows in (yield from judging_rows(run, sought)) if rows.kind != "test"][-1]
    case = judged.at(trial.threshold)
    counts, shares = (
        (case.found, case.missed, case.false_alarms),
        (case.recall, case.precision, case.accuracy),
    )
    return Name(run.data, run.data.classes[sought]), *counts, *shares, judged.guessing
