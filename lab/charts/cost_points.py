"""The points of a cost curve. Training records only each batch's cost, so the others are measured as it plays."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from engine import Run
from engine.data.prepared import Rows
from engine.runs.effort import effort_of
from engine.runs.scores import costs_of
from engine.work import Work

from ..player.pacing import SLOW_STEPS, Failure
from ..player.panel import Frames
from .cost_axis import thinned

BUCKETS = 300
# Every point is the cost of all the rows. So a large table gets fewer points, rather than a sample of its rows.
FEWEST_POINTS, MOST_POINTS, MEASURING_SECONDS = 16, 256, 1.0
PREVIEW_SECONDS = 0.01

type Points = tuple[np.ndarray, np.ndarray]  # steps, and costs

# Kept with the run, so that its other charts, and its ghost, measure nothing again.
_MEASURED: WeakKeyDictionary[Run, dict[Rows, dict[int, float]]] = WeakKeyDictionary()


def recorded(costs: np.ndarray, steps: int) -> Points:
    """Of a cost for each step, those worth drawing, up to the first NaN."""
    nan_at = Failure.of(costs).nan_at
    costs = costs if nan_at is None else costs[: nan_at + 1]
    chosen = thinned(costs, (steps if nan_at is None else nan_at) // BUCKETS)
    return chosen, costs[chosen].astype(np.float64)


class MeasuredCosts:
    """The cost of some rows over a run. It is taken from the frames, or else by replay."""

    def __init__(self, run: Run, rows: Rows) -> None:
        self.run, self.rows = run, rows
        self.known = _MEASURED.setdefault(run, {}).setdefault(rows, {})
        self.is_recorded = rows is run.prepared.train and run.cost_is_training_cost

    def extend(self, frames: Frames | None = None, is_preview: bool = False) -> Work[None]:
        """Up to the last of the frames, or as far as the run is trained."""
        run = self.run
        reached, wanted = frames.steps[-1] if frames else run.trained, self._wanted(is_preview)
        covered = set(np.searchsorted(wanted, list(self.known), "right").tolist())
        if frames:
            for index, cell in enumerate(np.searchsorted(wanted, frames.steps, "right").tolist()):
                if cell not in covered:
                    covered.add(cell)
                    self.known[frames.steps[index]] = yield from self._cost(frames, index)
        missing = [step for cell, step in enumerate(wanted, 1) if step <= reached and cell not in covered]
        costs = yield from run.costs_on(self.rows, missing)
        self.known.update(zip(missing, costs.tolist(), strict=True))

    def _cost(self, frames: Frames, index: int) -> Work[float]:
        """Rows that are few enough to be judged whole have their scores worked out anyway, for all frames at once."""
        if not self.is_recorded and self.rows in (frames.track.train, frames.track.test):
            return frames.scores(self.rows)[index].cost
        yield 0.0
        return float(costs_of(self.run.model, frames.parameters[index : index + 1], self.rows)[0])

    def points(self) -> Points:
        known = self.known.copy()
        steps = np.array(sorted(known), int)
        costs = np.array([known[step] for step in steps.tolist()])
        if self.is_recorded and self.run.trained:
            # Only the cost after the last update has no record.
            at, own = recorded(self.run.cost_so_far, self.run.planned_end)
            later = steps >= self.run.trained
            steps, costs = np.append(at, steps[later]), np.append(own, costs[later])
        end = Failure.of(costs).end(len(costs))
        return steps[:end], costs[:end]

    def _wanted(self, is_preview: bool) -> list[int]:
        """Any one step, from each of these up to the next, makes a point."""
        run = self.run
        failure = Failure.of(run.cost_so_far)
        end = failure.end(run.planned_end)
        if self.is_recorded:
            return sorted({0, end})
        affordable = (PREVIEW_SECONDS if is_preview else MEASURING_SECONDS) / effort_of(
            run.model, len(self.rows)
        )
        count = min(MOST_POINTS, max(FEWEST_POINTS, affordable))
        # A power of two, like the spacing of checkpoints, so that long runs need next to no replay.
        power = max(0, math.ceil(math.log2(end / count)))
        # Odd and even steps in turn, or a cost that alternates would look flat.
        even = [step + (index % 2 if power else 0) for index, step in enumerate(range(0, end, 2**power))]
        early = [2**lower for lower in range(power)]
        broken = failure.infinite_at or failure.nan_at or 0
        blow_up = range(max(0, broken - SLOW_STEPS), broken + 1)
        return sorted(step for step in {*even, *early, *blow_up, end} if step <= end)
