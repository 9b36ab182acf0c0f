"""How did a run end? No NaN is not success, and neither is a falling cost: it may have far to go.

So the cost is held against the baseline and, for a linear model, against what is still to be gained.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from ..core.network import outputs
from ..data.prepared import Prepared, Rows
from ..runs.run import Run, training
from ..runs.scores import baseline_cost, mean_costs
from ..work import Work

Outcome = Literal["converged", "improving", "stalled", "oscillating", "diverged"]
Word = Outcome | Literal["guessing"]
HEALTHY = ("converged", "improving")

JUDGED_ROWS = 5000
WIDEST_SOLVED = 300
# A cost that is lower by this share of the baseline is in another league.
FAR_LOWER = 0.2
LIKE_GUESSING = 0.97

_VIEWS: WeakKeyDictionary[Prepared, tuple[Rows, np.ndarray | None]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    cost: float  # on the training rows, with the last weights
    baseline: float
    # How far the last layer alone could still lower the cost. Exact for least squares; for classes, at least this.
    gap: float | None = None

    @property
    def left(self) -> float:
        """The cost as a share of the baseline's, which no scaling changes."""
        return self.cost / self.baseline

    @property
    def beats_guessing(self) -> bool:
        return self.left < LIKE_GUESSING

    @property
    def is_healthy(self) -> bool:
        return self.outcome in HEALTHY and self.beats_guessing

    @property
    def word(self) -> Word:
        """What every screen calls it. To settle where guessing is already is no success."""
        return "guessing" if self.outcome == "converged" and not self.beats_guessing else self.outcome


def judging(run: Run) -> Work[Ending]:
    """The one judge of how a run ended."""
    yield from training([run])
    return ending(run)


def ending(run: Run) -> Ending:
    baseline = baseline_cost(run.prepared) or 1e-12
    if run.diverged_at is not None:
        return Ending("diverged", np.nan, baseline)
    rows, basis = _view(run.prepared)
    late = _late_costs(run, rows)
    cost = float(late[-1])
    if not np.isfinite(late).all() or _is_running_away(run, late, baseline):
        return Ending("diverged", cost, baseline)
    penalized = run.settings.l1 or run.settings.l2
    gap = None if basis is None or penalized else _gap(run, rows, basis)
    if gap is not None and run.data.classes:
        # Confident mistakes cost far more than their slopes show. The biases alone could reach the baseline.
        gap = max(gap, cost - baseline)
    if _is_bouncing(run, late, baseline):
        return Ending("oscillating", cost, baseline, gap)
    return Ending(_progress(run, late, baseline, gap), cost, baseline, gap)


def outcome_among(own: Ending, same_model: Iterable[Ending]) -> Outcome:
    """A curve is as flat on a plateau as at the bottom. Other runs of the same model tell the two apart."""
    outdone = any(other.outcome in HEALTHY and other.left < own.left - FAR_LOWER for other in same_model)
    return "stalled" if own.outcome == "converged" and outdone else own.outcome


def _late_costs(run: Run, rows: Rows) -> np.ndarray:
    """The training cost over the last quarter of the run. A batch's own cost is too noisy to judge by."""
    steps = run.settings.steps
    first = steps - max(1, steps // 4)
    one_batch = run.batches.per_epoch == 1
    visited = [steps] if one_batch else [first, *range(max(first + 1, steps - 7), steps + 1)]
    parameters = np.array([run.parameters(step) for step in visited])
    measured = mean_costs(run.model, outputs(run.model, parameters, rows.x), rows.y).astype(np.float64)
    if one_batch and np.isfinite(measured).all():
        return np.concatenate([run.cost[first:], measured if rows is run.prepared.train else run.cost[-1:]])
    return measured


def _is_running_away(run: Run, late: np.ndarray, baseline: float) -> bool:
    """Still finite, but only for want of steps. Cross-entropy cannot do that: its gradient is bounded."""
    if run.data.classes and not run.settings.l2:
        return False
    steadily = len(late) > 3 and (np.diff(late) > 0).all() and late[-1] > 1.02 * late[0]
    return bool(late[-1] > 1000 * max(run.cost[0], baseline) or (steadily and late[-1] > 0.01 * baseline))


def _is_bouncing(run: Run, late: np.ndarray, baseline: float) -> bool:
    if run.batches.per_epoch > 1:
        # Small batches always jitter. It takes swings that undo much of the learning to call it more.
        return bool(len(late) > 4 and late[1:].std() > 0.12 * baseline and (np.diff(late[1:]) > 0).any())
    rises = np.maximum(np.diff(late), 0)
    return bool(np.count_nonzero(rises) >= max(2, len(rises) / 8) and rises.mean() > 0.01 * baseline)


def _progress(run: Run, late: np.ndarray, baseline: float, gap: float | None) -> Outcome:
    noisy = run.batches.per_epoch > 1
    cost = float(np.median(late[1:]) if noisy else late[-1])
    fall = float(late[0]) - cost
    if cost <= 1e-5 * baseline:
        return "converged"
    is_falling = fall > (0.05 if noisy else 0.02) * cost
    if gap is not None and not run.settings.hidden:
        if gap <= (0.1 if noisy else 0.01) * min(cost, baseline):
            return "improving" if is_falling and run.data.classes else "converged"
        if fall >= 0.1 * gap and fall > 0.002 * cost:
            return "improving"
        # With raw inputs, a small gap can hide a bias that is still quite wrong.
        if gap > (0.1 if noisy else 0.02) * baseline or (
            run.settings.normalization == "none" and gap > cost / 2 and not noisy
        ):
            return "stalled"
        return "improving" if is_falling else "converged"
    learned_little = cost > 0.9 * min(baseline, run.cost[0])
    if fall > (0.1 if learned_little else 0.02) * cost and is_falling:
        return "improving"
    return "stalled" if learned_little else "converged"


def _gap(run: Run, rows: Rows, basis: np.ndarray) -> float | None:
    """The part of the errors that the inputs can still explain, over twice the cost's largest curvature."""
    if run.settings.hidden:
        return None
    slopes = outputs(run.model, run.parameters()[None], rows.x)
    mean_costs(run.model, slopes, rows.y)
    curvature = {0: 2.0, 2: 0.25}.get(len(run.data.classes), 0.5)
    squares = np.square(slopes[0], dtype=np.float64).sum()
    explained = np.square(slopes[0] @ basis).sum()
    if rows is not run.prepared.train:
        # On a sample, the inputs explain some of the errors by chance.
        explained = max(0.0, explained - squares * basis.shape[1] / len(rows))
    return float(len(rows) * explained / (2 * curvature))


def _view(prepared: Prepared) -> tuple[Rows, np.ndarray | None]:
    """The rows to judge on, and an orthonormal basis of all that a linear model can output on them."""
    if prepared not in _VIEWS:
        rows, basis = prepared.train.sample(JUDGED_ROWS), None
        if len(rows.x) <= WIDEST_SOLVED and np.isfinite(rows.x).all():
            x = rows.x.T.astype(np.float64)
            directions, sizes, _ = np.linalg.svd(
                x / np.maximum(np.abs(x).max(axis=0), 1e-300), full_matrices=False
            )
            basis = directions[:, sizes > 1e-6 * sizes[0]]
        _VIEWS[prepared] = rows, basis
    return _VIEWS[prepared]
