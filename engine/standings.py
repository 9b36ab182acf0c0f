"""The finish of a race. The lowest training cost wins, but only among the runs that got there soundly.

Test rows rank nothing: they would no longer be a fair test of the winner.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .diagnosis.outcomes import ROUNDING, Ending, Word, judging
from .diagnosis.sizing import step_work
from .runs.run import Run, first_true
from .runs.scores import Score
from .work import Work, part

# "Near the best" is this share of the way from the best cost back up to the baseline.
NEAR = 0.02
# A run has arrived once it stays there for this share of its steps, since a swing may touch the best on its way past.
STAY = 0.1
# Errors that differ by less than this share are a tie, and so are any two that are only rounding.
TIE = 0.01
# Where the training cost has to be measured, at no more than this many steps, with about this much work.
FEWEST_LOOKS, MOST_LOOKS, LOOKING_WORK = 20, 500, 5e9


@dataclass(frozen=True)
class Standing:
    ending: Ending
    cost: float  # in the target's original units
    error: float  # what it is ranked by: the cost, or a score where the runs' costs are of different kinds
    train: Score
    test: Score | None
    steps_to_best: int | None
    arrival: float  # the same in epochs; infinite for never
    rank: int = 0  # from 1

    @property
    def outcome(self) -> Word:
        return self.ending.word

    @property
    def leapt(self) -> bool:
        return self.ending.overshot

    @property
    def tier(self) -> int:
        if self.ending.is_healthy:
            return int(self.leapt)
        return 3 if self.ending.outcome == "diverged" else 2

    def ties_with(self, other: Standing) -> bool:
        return (
            math.isclose(self.error, other.error, rel_tol=TIE)
            or max(self.ending.left, other.ending.left) < ROUNDING
        )


def are_comparable(runs: Sequence[Run]) -> bool:
    """Whether their costs, times `cost_unit`, measure the same thing."""
    return len(set(map(_measure, runs))) == 1


def _measure(run: Run) -> tuple[object, ...]:
    if run.data.classes:
        return (run.settings.class_weights,)
    transform = run.prepared.transform
    scale = None if run.model.cost.unit_power else float(transform.target_scaler.spread[0])
    return run.settings.cost, transform.log_target, scale


def standings(runs: Sequence[Run]) -> Work[list[Standing]]:
    """In the runs' own order."""
    endings, curves = [], []
    for index, run in enumerate(runs):
        start, middle, end = ((index + share) / len(runs) for share in (0, 0.5, 1))
        endings.append((yield from part(judging(run), start, middle)))
        curves.append((yield from part(_shares_left(run, endings[-1].baseline), middle, end)))
    found, by_cost = [], are_comparable(runs)
    for run, ended, (steps, left) in zip(runs, endings, curves, strict=True):
        alike = [
            curve for other, (_, curve) in zip(runs, curves, strict=True) if are_comparable([run, other])
        ]
        best = min(float(curve.min(initial=1, where=np.isfinite(curve))) for curve in alike)
        arrived = _arrival(left <= best + NEAR * (1 - best), ended) if best < 1 else None
        train = run.score(run.prepared.train)
        test = run.score(run.prepared.test) if run.prepared.test else None
        cost = ended.cost * run.cost_unit
        error = cost if by_cost else 1 - train.quality
        step = None if arrived is None else int(steps[arrived])
        epochs = math.inf if step is None else step / run.batches.per_epoch
        found.append(
            Standing(ended, cost, error if math.isfinite(error) else math.inf, train, test, step, epochs)
        )
        yield 1.0
    return _ranked(found)


def _arrival(is_near: np.ndarray, ended: Ending) -> int | None:
    """The end may cut the stay short, unless the run would have swung away again."""
    stay = max(1, round(STAY * (len(is_near) - 1)))
    afterwards = np.full(stay, ended.outcome not in ("oscillating", "diverged"))
    misses = np.concatenate([[0], np.cumsum(~np.concatenate([is_near, afterwards]))])
    return first_true(misses[stay + 1 :] == misses[: len(is_near)])


def _shares_left(run: Run, baseline: float) -> Work[tuple[np.ndarray, np.ndarray]]:
    """Steps, and the training cost at each as a share of the baseline."""
    last = run.last_step
    affordable = int(LOOKING_WORK / step_work(run, len(run.prepared.train)))
    looks = last if run.cost_is_training_cost else min(last, MOST_LOOKS, max(FEWEST_LOOKS, affordable))
    steps = np.linspace(0, last, looks + 1).round().astype(int)
    costs = yield from run.training_costs(steps.tolist())
    return steps, costs.astype(np.float64) / baseline


def _ranked(found: list[Standing]) -> list[Standing]:
    """Of runs that end level, the one that got there first is ahead."""
    waiting, ranks = dict(enumerate(found)), dict[int, int]()
    while waiting:
        lowest = min(waiting.values(), key=lambda one: (one.tier, one.error))
        level = [index for index, one in waiting.items() if one.tier == lowest.tier and one.ties_with(lowest)]
        index = min(level, key=lambda index: (found[index].arrival, found[index].error))
        ranks[index] = len(ranks) + 1
        del waiting[index]
    return [replace(one, rank=ranks[index]) for index, one in enumerate(found)]
