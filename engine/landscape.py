"""Picture the cost as the height of the ground, and descent as a walk downhill. The ground decides the walk.

In a round bowl, downhill points at the bottom. In a narrow valley it points at the opposite wall, so descent
zigzags. The condition number tells them apart: the sharpest curvature divided by the gentlest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .core.costs import CrossEntropy
from .diagnosis.outcomes import OVERSHOOT
from .runs.blocks import BLOCK_NUMBERS, outputs
from .runs.building import first_parameters
from .runs.effort import effort_of, effort_per_run
from .runs.inspection import scoring_gradient
from .runs.run import Run, training
from .runs.scores import COST_NUMBERS, mean_costs
from .runs.slices import SLICE_SECONDS
from .work import Work, part

type Pair = tuple[int, int]  # two places in the flat vector of parameters

# About how much work may go into measuring the ground, and into training to find where to slice it.
MEASURING_SECONDS = 1.0
TRAINING_SECONDS = 0.5
# The exponentials of a cross-entropy, for one class of one row. In a small model they take most of the time.
CLASS_SECONDS = 1e-8
FEWEST_ROWS = 50
FINE_GRID, COARSE_GRID = (65, 49), (25, 19)
# A walk that spans less than this share of the frame's height cannot be seen.
UNSEEN = 0.02
REWEIGHINGS = 200
SHAPE = np.array([4 / 3, 1])  # the frame's width and height


class Plane:
    """The training cost as two parameters vary, with all others as in `held`. Penalties are no part of it."""

    def __init__(self, run: Run, pair: Pair, held: np.ndarray, most_rows: int) -> None:
        # Near the bottom of a narrow valley, float32 would show its own rounding.
        self.model = replace(run.model, dtype=np.dtype(np.float64))
        rows = run.prepared.train.sample(most_rows)
        self.pair, self.held, self.rows = list(pair), held.astype(np.float64), len(rows)
        self.x, self.y = rows.x.astype(np.float64), rows.y.astype(np.float64)

    def parameters(self, points: np.ndarray) -> np.ndarray:
        flat = np.tile(self.held, (len(points), 1))
        flat[:, self.pair] = points
        return flat

    def costs(self, points: np.ndarray) -> np.ndarray:
        """One cost for each of the points x 2, by the same forward pass that training uses."""
        if self.model.hidden:
            return mean_costs(self.model, outputs(self.model, self.parameters(points), self.x), self.y)
        shares, y = self._shares
        with np.errstate(all="ignore"):
            z = np.tensordot(np.column_stack([points, np.ones(len(points))]), shares, 1)
        return mean_costs(self.model, z, y)

    @cached_property
    def _shares(self) -> tuple[np.ndarray, np.ndarray]:
        """Without hidden layers, outputs are a sum: each of the pair times its own share, and that of all the rest.

        Gives those three, and the targets. In a bowl, three rows can stand for all the others.
        """
        flat = np.zeros((3, self.model.size))
        flat[2] = self.held
        flat[:, self.pair] = np.eye(3, 2)
        shares = outputs(self.model, flat, self.x)
        if not (self.model.cost.is_bowl and np.isfinite(shares).all() and np.isfinite(self.y).all()):
            return shares, self.y
        shares[2] -= self.y
        # QR turns the errors without changing their length, until all but three are zero.
        few = np.linalg.qr(shares[:, 0].T).R
        return few.T[:, None] * math.sqrt(len(few) / self.rows), np.zeros((1, len(few)))

    def measuring(self, points: np.ndarray) -> Work[np.ndarray]:
        targets = self.y if self.model.hidden else self._shares[1]
        each = effort_per_run(self.model, targets.shape[1])
        most = int(SLICE_SECONDS / each), BLOCK_NUMBERS // self.model.size, COST_NUMBERS // targets.size
        at_once, found = max(1, min(most)), []
        for start in range(0, len(points), at_once):
            found.append(self.costs(points[start : start + at_once]))
            yield start / len(points)
        return np.concatenate(found)

    def slope_and_curvature(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient, and the 2 x 2 Hessian: how the gradient changes when each parameter is nudged."""
        # A weight on a large input gets a small nudge. Kinks, as in ReLU, get a wide one that averages over them.
        sizes = np.ones(self.model.size)
        self.model.layers(sizes)[0][:] = np.sqrt(np.square(self.x).mean(axis=1))
        has_kinks = self.model.hidden or self.model.cost.curvature is None
        reach = (0.02 if has_kinks else 1e-4) * (1 if self.model.hidden else max(1, np.abs(self.y).max()))
        nudges = np.diag(reach / np.where(sizes > 0, sizes, 1)[self.pair])
        around = self.parameters(np.vstack([point, point + nudges, point - nudges]))
        slopes = scoring_gradient(self.model, around, self.x, self.y)[:, self.pair]
        hessian = (slopes[1:3] - slopes[3:]) / (2 * nudges.diagonal()[:, None])
        return slopes[0], (hessian + hessian.T) / 2

    def bottom(self) -> Work[np.ndarray]:
        """The lowest point for a model without hidden layers, by Newton's method: squared error takes one step.

        Classes that a line separates have no lowest point. There it stops once the cost is next to nothing.
        """
        if not (self.model.cost.is_bowl or isinstance(self.model.cost, CrossEntropy)):
            return (yield from self._reweighing())
        starts, shares = np.array([np.zeros(2), self.held[self.pair]]), 0.5 ** np.arange(24)[:, None]
        costs = np.nan_to_num(self.costs(starts), nan=np.inf)
        point, cost, first_cost = starts[costs.argmin()], costs.min(), costs[0]
        for _ in range(30):
            with np.errstate(all="ignore"):
                slope, hessian = self.slope_and_curvature(point)
                sizes = np.sqrt(np.where(hessian.diagonal() > 0, hessian.diagonal(), 1))
                balanced = hessian / np.outer(sizes, sizes)
            if not np.isfinite(balanced).all():
                break
            tries = point - shares * (np.linalg.pinv(balanced, 1e-11) @ (slope / sizes) / sizes)
            costs = np.nan_to_num((yield from self.measuring(tries)), nan=np.inf)
            if not costs.min() < cost * (1 - 1e-9):
                break
            point, cost = tries[costs.argmin()], costs.min()
            if cost < 0.005 * first_cost:
                break
        return point

    def _reweighing(self) -> Work[np.ndarray]:
        """Where a cost runs straight, Newton's method has no curvature to go by.

        So each row gets the parabola that touches its cost where it stands, and their sum is solved, over and over.
        """
        columns, point, trust = self.x[self.pair].T, np.zeros(2), np.ones(self.rows)
        sizes = np.abs(columns).max(axis=0, initial=1e-300)
        wanted = (self.y - outputs(self.model, self.parameters(point[None]), self.x)[0])[0]
        if not (np.isfinite(wanted).all() and np.isfinite(columns).all()):
            return point
        for done in range(REWEIGHINGS):
            point, before = (
                np.linalg.lstsq(columns / sizes * trust[:, None], wanted * trust)[0] / sizes,
                point,
            )
            errors = np.abs(columns @ point - wanted)
            if not errors.any() or np.allclose(point, before, rtol=1e-9, atol=0):
                break
            errors = np.maximum(errors, 1e-9 * errors.max())
            trust = np.sqrt(self.model.cost.of_rows(errors, np.zeros(1))[1] / errors)
            yield done / REWEIGHINGS
        return point

    def first_leg(self, start: np.ndarray) -> Work[np.ndarray]:
        """Where a walk straight downhill from `start` gets lowest. Its length is sought roughly, and then closely."""
        with np.errstate(all="ignore"):
            slope = self.slope_and_curvature(start)[0]
            leg = -slope / (np.hypot(*slope) or 1)
        for powers in (np.arange(-60.0, 61, 2), np.linspace(-2, 2, 33)):
            legs = leg * 2 ** powers[:, None]
            leg = legs[np.nan_to_num((yield from self.measuring(start + legs)), nan=np.inf).argmin()]
        return start + leg


def condition_number(hessian: np.ndarray) -> float | None:
    """The larger eigenvalue over the smaller. None where the ground is flat, or curves down, in some direction."""
    (a, b), (_, c) = hessian.tolist()
    determinant = a * c - b * b
    if not (a > 0 and math.inf > determinant > 1e-11 * a * c):
        return None
    # Their product is the determinant. Subtracting to find the smaller one would lose all its digits.
    larger = (a + c) / 2 + math.hypot((a - c) / 2, b)
    return larger / determinant * larger


@dataclass(frozen=True, eq=False)
class Landscape:
    across: np.ndarray  # the first parameter's values, rising
    up: np.ndarray  # the second's, equally far apart
    costs: np.ndarray  # up x across
    bottom: np.ndarray | None  # the lowest point, where one is known
    lowest_cost: float
    condition: float | None  # at the bottom, or else where the slice was taken
    held_at: tuple[int, int] | None  # for a slice: the run, and its step, that gave the other parameters
    rows: int  # how many training rows were measured
    zoom: float = (
        1.0  # above 1, the frame follows the walk, and one that held the bottom is this many times as wide
    )


def surveying(runs: Sequence[Run], pair: Pair) -> Work[Landscape]:
    """The ground under runs that share their rows, normalization and layers."""
    lead, held_at = runs[0], None
    model, held, seen = lead.model, np.zeros(2), []
    # A slice through a network or a classifier may have no bottom, or one far from anywhere that the run goes.
    # Its frame follows the run instead.
    wanders = model.size > 2 and bool(model.hidden or lead.data.classes)
    if model.size > 2:
        held_at = yield from part(_best_moment(runs), 0, 0.4)
        best, step = runs[held_at[0]], held_at[1]
        held = best.parameters(step)
        steps = sorted({step * i // 16 for i in range(16)} if wanders else ())
        seen = list((yield from part(best.visiting(steps), 0.4, 0.4))[:, list(pair)])
    affordable = {grid: _affordable_rows(lead, math.prod(grid)) for grid in (FINE_GRID, COARSE_GRID)}
    grid = FINE_GRID if affordable[FINE_GRID] >= min(200, len(lead.prepared.train)) else COARSE_GRID
    plane = Plane(lead, pair, held, max(FEWEST_ROWS, affordable[grid]))
    goal = plane.held[plane.pair] if wanders else (yield from part(plane.bottom(), 0.4, 0.5))
    with np.errstate(all="ignore"):
        # The absolute error is made of flat facets, with no curvature anywhere.
        condition = condition_number(plane.slope_and_curvature(goal)[1]) if model.cost.curvature else None
    starts = [run.parameters(0)[plane.pair] for run in runs]
    usual = starts
    if held_at:
        center, half = _frame(goal, [*starts, *seen, plane.held[plane.pair]], 0.5 if wanders else 0)
    else:
        # Choosing another start inside the frame must not move the frame.
        usual = [first_parameters(model, run.settings.with_drawn_weights())[plane.pair] for run in runs]
        center, half = _frame(goal, usual, 0.5 * np.abs(goal).max())
        if (np.abs(np.array(starts) - center) > half).any():
            center, half = _frame(goal, [*usual, *starts], 0)
    zoom = 1.0
    if not wanders and (
        close_up := (yield from part(_close_up(runs, plane, [*usual, *starts], half), 0.5, 0.5))
    ):
        zoom, (center, half) = float(half[0] / close_up[1][0]), close_up
    across, up = map(np.linspace, center - half, center + half, grid, strict=True)
    costs = yield from part(plane.measuring(np.dstack(np.meshgrid(across, up)).reshape(-1, 2)), 0.5, 1)
    at_goal = float(plane.costs(goal[None])[0])
    lowest = float(np.fmin.reduce(costs, initial=at_goal if zoom == 1 else np.inf))
    has_shape = condition is not None or not (model.cost.is_bowl or lead.data.classes)
    bottom = goal if not wanders and has_shape and at_goal <= lowest * (1 + 1e-6) else None
    return Landscape(
        across, up, costs.reshape(len(up), -1), bottom, lowest, condition, held_at, plane.rows, zoom
    )


def _close_up(
    runs: Sequence[Run], plane: Plane, starts: Sequence[np.ndarray], half: np.ndarray
) -> Work[tuple[np.ndarray, np.ndarray] | None]:
    """A frame around the walk, if it would be a speck in the whole one.

    In a very narrow valley, descent drops to the floor at once, and then never gets anywhere along it.
    """

    def is_speck(spots: list[np.ndarray]) -> bool:
        return bool(np.ptp(spots, axis=0).max() < UNSEEN * 2 * half[1])

    spots = [start.astype(np.float64) for start in starts]
    if not is_speck(spots):
        return None
    floor = yield from plane.first_leg(spots[-1])
    # A zigzag reaches as far up the opposite wall.
    spots += [floor, 2 * floor - spots[-1]]
    for run in runs if is_speck(spots) else ():
        step = (yield from _best_moment([run]))[1]
        spots += list((yield from run.visiting([step // 2, step]))[:, plane.pair])
    return _frame(floor, spots, 0) if is_speck(spots) and np.ptp(spots, axis=0).any() else None


def telling_pair(run: Run) -> Pair:
    """The first unit's weights on the largest raw input and on a middling one, whatever the normalization."""
    scaler, x = run.prepared.transform.input_scaler, run.prepared.train.sample(1000).x[:-1]
    with np.errstate(all="ignore"):
        sizes = np.abs(scaler.inverse(x.T)).mean(axis=0)
    if len(sizes) == 1:
        return 0, 1
    # Rounded, so that equal columns are in the same order after any normalization.
    order = np.argsort([-float(f"{size:.3g}") for size in sizes], kind="stable").tolist()
    first, second = sorted((order[0], order[len(order) // 2]))
    return first, second


def _best_moment(runs: Sequence[Run]) -> Work[tuple[int, int]]:
    """The run and step with the lowest cost, among the steps that can be trained without a long wait."""
    moments = []
    for index, run in enumerate(runs):
        until = min(run.settings.steps, max(1, int(TRAINING_SECONDS / len(runs) / run.effort)))
        yield from part(training([run], until), index / len(runs), (index + 1) / len(runs))
        costs = np.nan_to_num(run.cost_so_far[:until], nan=np.inf)
        step = len(costs) - 1 - int(costs[::-1].argmin()) if np.isfinite(run.cost_so_far[0]) else 0
        if run.settings.patience and run.validation:
            # Early stopping answers with the weights that did best on the validation rows.
            step = int(np.nan_to_num(run.validation.costs[: len(costs) + 1], nan=np.inf).argmin())
        leapt = len(runs) > 1 and float(costs.max()) > OVERSHOOT * max(float(costs[0]), run.baseline)
        moments.append((leapt, costs[min(step, len(costs) - 1)], index, step))
    # A run that leapt may end lowest, but so far off that its frame would shrink the others' paths to a dot.
    return min(moments)[2:]


def _affordable_rows(run: Run, points: int) -> int:
    fixed, with_one_row = (effort_of(run.model, rows, points) for rows in (0, 1))
    # A surface that can be exact is worth a longer wait.
    seconds = MEASURING_SECONDS * (4 if run.model.size == 2 else 1)
    each_row = with_one_row - fixed + points * len(run.data.classes) * CLASS_SECONDS
    return int((seconds - fixed) / each_row)


def _frame(goal: np.ndarray, spots: Sequence[np.ndarray], least: float) -> tuple[np.ndarray, np.ndarray]:
    """The center, and half the width and height, of a frame around the spots with room beyond the goal."""
    known = np.array([goal, *spots], np.float64)
    known = np.nan_to_num(known, nan=0, posinf=0, neginf=0)
    known = np.vstack([known, known[0] + 0.25 * (known[0] - known)])
    low, high = known.min(axis=0), known.max(axis=0)
    return (low + high) / 2, SHAPE * (max(0.65 * ((high - low) / SHAPE).max(), least) or 1.0)
