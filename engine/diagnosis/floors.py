"""A curve is as flat on a plateau as at the bottom. To tell the two apart, find how low this model can get.

For a linear model that is algebra. For any other it takes a trial, which depends on the model and its rows but
not on the run, so that every run of one model is held against the same floor.
"""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import Prepared, Rows
from ..runs.blocks import outputs
from ..runs.run import Run, training
from ..settings import Settings
from ..work import Work, part
from .curves import JUDGED_ROWS

WIDEST_SOLVED = 300
# Directions of the inputs that are this much smaller than the largest are rounding.
NO_DIRECTION = 1e-6

TRIAL_RATES = (0.01, 0.05)
TRIAL_ROWS, TRIAL_STEPS, FEWEST_STEPS = 800, 400, 40
# The most rows x parameters x steps. It is counted, not timed, since speed must never change a verdict.
TRIAL_WORK = 4 * 10**8
LOOKS = 4
# A network can memorize, so every fourth row is held out, unless the table has fewer rows than this.
HELD_OUT_EVERY, TINY_TABLE = 4, 40
KEPT_TRIALS = 64

_VIEWS: WeakKeyDictionary[Prepared, tuple[Rows, np.ndarray | None]] = WeakKeyDictionary()
_REACHES: WeakKeyDictionary[Dataset, dict[Settings, Reach]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Reach:
    """How low the trial got. Both are shares of the baseline, which no scaling changes."""

    left: float  # on training rows
    proven: float  # or on those of them that it did not see, if that is higher


def gap(run: Run) -> float | None:
    """How far a linear model could still lower its cost: exactly for least squares, and at least for classes.

    It is the part of the errors that the inputs can still explain, over twice the cost's largest curvature.
    """
    settings, curvature = run.settings, run.model.cost.curvature
    if settings.hidden or settings.l1 or settings.l2 or curvature is None:
        return None
    rows, basis = _view(run.prepared)
    if basis is None:
        return None
    with np.errstate(all="ignore"):
        _, slopes = run.model.cost.measure(outputs(run.model, run.parameters()[None], rows.x), rows.y)
    squares = np.square(slopes[0], dtype=np.float64).sum()
    explained = np.square(slopes[0] @ basis).sum()
    if rows is not run.prepared.train:
        # On a sample, the inputs explain some of the errors by chance.
        explained = max(0.0, explained - squares * basis.shape[1] / len(rows))
    return float(len(rows) * explained / (2 * curvature))


def reaching(run: Run) -> Work[Reach]:
    """Train the same layers, with the same penalty, under the kindest conditions: normalized rows, and Adam."""
    own = run.settings
    kind = Settings(
        hidden=own.hidden,
        optimizer="adam",
        steps=TRIAL_STEPS,
        l1=own.l1,
        l2=own.l2,
        test_fraction=own.test_fraction,
        shuffle_split=own.shuffle_split,
        seed=own.seed,
        cost=own.cost,
        derived=own.derived,
        log_target=own.log_target,
        class_weights=own.class_weights,
        validation_fraction=own.validation_fraction,
    )
    if own.l1 or own.l2 or own.cost == "huber":
        # What a penalty allows depends on the scale of the weights, and where Huber's cost bends on that of the target.
        kind = replace(kind, normalization=own.normalization, scale_target=own.scale_target)
    known = _REACHES.setdefault(run.data, {})
    if (found := known.get(kind)) is None:
        found = yield from _trial(run, replace(kind, test_fraction=0, validation_fraction=0))
        if len(known) >= KEPT_TRIALS:
            known.clear()
        known[kind] = found
    return found


def _trial(run: Run, settings: Settings) -> Work[Reach]:
    sample = run.prepared.train.sample(TRIAL_ROWS)
    # In order of the target, so that the held-out rows are like the others.
    positions = sample.positions[np.argsort(sample.actual, kind="stable")]
    unseen = (np.arange(len(positions)) % HELD_OUT_EVERY == 1) & (len(positions) >= TINY_TABLE)
    data = run.data.select(positions[~unseen], positions[unseen] if unseen.any() else None)
    affordable = TRIAL_WORK // (len(positions) * run.model.size)
    steps = min(TRIAL_STEPS, max(FEWEST_STEPS, affordable))
    trials = [Run(data, replace(settings, learning_rate=rate, steps=steps)) for rate in TRIAL_RATES]
    prepared = trials[0].prepared
    baseline, found = trials[0].baseline or math.inf, []
    for look in range(1, LOOKS + 1):
        step = steps * look // LOOKS
        yield from part(training(trials, step), 0, look / LOOKS)
        for trial in trials:
            seen = trial.score(prepared.train, step).cost / baseline
            held_out = trial.score(prepared.test, step).cost / baseline if prepared.test else seen
            left = seen + (held_out - seen) * float(unseen.mean())
            found.append(Reach(left, max(left, held_out)))
    finite = (reach for reach in found if math.isfinite(reach.left))
    return min(finite, key=lambda reach: reach.proven, default=Reach(math.inf, math.inf))


def _view(prepared: Prepared) -> tuple[Rows, np.ndarray | None]:
    """The rows to judge on, and an orthonormal basis of all that a linear model can output on them."""
    if prepared not in _VIEWS:
        rows, basis = prepared.train.sample(JUDGED_ROWS), None
        if len(rows.x) <= WIDEST_SOLVED and np.isfinite(rows.x).all():
            x = rows.x.T.astype(np.float64)
            directions, sizes, _ = np.linalg.svd(
                x / np.maximum(np.abs(x).max(axis=0), 1e-300), full_matrices=False
            )
            basis = directions[:, sizes > NO_DIRECTION * sizes[0]]
        _VIEWS[prepared] = rows, basis
    return _VIEWS[prepared]
