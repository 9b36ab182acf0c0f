"""A cost drives training, but people judge by other numbers: rows right, or the error in the target's units."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..core.model import Model
from ..data.prepared import Rows, Transform
from .blocks import BLOCK_NUMBERS, outputs

# A cost makes several arrays of this size on its way. Larger ones come fresh from the system each time.
COST_NUMBERS = BLOCK_NUMBERS // 4


@dataclass(frozen=True, eq=False)
class Score:
    """How one set of weights does on some rows. A dead model's measures are NaN, never 0."""

    cost: float
    answers: np.ndarray  # one a row: a value in original units, or a class's index
    quality: float  # accuracy for classes, R² for regression
    correct: int | None = None
    rmse: float | None = None
    dead: bool = False  # some answer is infinite or NaN


def judge(model: Model, transform: Transform, parameters: np.ndarray, rows: Rows) -> list[Score]:
    """A score for each parameter vector in `parameters`, which is any number x size."""
    z = outputs(model, parameters, rows.x)
    answers = transform.answers(z)
    costs = mean_costs(model, z, rows.y).tolist()
    dead = ~np.isfinite(answers).all(axis=1)
    if transform.classes:
        correct = np.count_nonzero(answers == rows.actual, axis=1)
        accuracy = np.where(dead, np.nan, correct / len(rows))
        facts = zip(costs, answers, accuracy.tolist(), correct.tolist(), dead.tolist(), strict=True)
        return [
            Score(cost, answer, share, count, dead=is_dead) for cost, answer, share, count, is_dead in facts
        ]
    with np.errstate(all="ignore"):
        squared_error = np.square(answers - rows.actual).mean(axis=1)
        # R² compares with the rows' own variance, so one row, or equal rows, have none.
        r_squared = 1 - squared_error / (rows.actual.var() or np.nan)
    return [
        Score(cost, answer, float(quality), rmse=float(error) ** 0.5, dead=is_dead)
        for cost, answer, quality, error, is_dead in zip(
            costs, answers, r_squared, squared_error, dead.tolist(), strict=True
        )
    ]


def mean_costs(model: Model, z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each run's mean cost for the outputs z."""
    rows = y.shape[1]
    width, total = max(1, COST_NUMBERS // model.outputs), np.zeros(len(z), z.dtype)
    at_once = max(1, COST_NUMBERS // (model.outputs * rows))
    with np.errstate(all="ignore"):
        for run, start in product(range(0, len(z), at_once), range(0, rows, width)):
            runs, block = slice(run, run + at_once), slice(start, start + width)
            total[runs] += model.cost.measure(z[runs, :, block], y[:, block])[0] * (
                min(width, rows - start) / rows
            )
    return total


def costs_of(model: Model, parameters: np.ndarray, rows: Rows) -> np.ndarray:
    """The cost alone, for each parameter vector."""
    return mean_costs(model, outputs(model, parameters, rows.x), rows.y)
