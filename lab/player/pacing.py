"""Which steps get a picture, and for how long. A blow-up takes six steps, so there the player slows and stops."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine import Run
from engine.runs.run import first_true

from .clock import Clock

PICTURES_A_SECOND = 60
SLOW_SECONDS = 0.35
SLOW_STEPS = 6
# At normal speed a viewer may take this share of a core, however long the run is.
CORE_SHARE = 0.12


@dataclass(frozen=True)
class Failure:
    """What is known so far of a run's blow-up."""

    infinite_at: int | None
    nan_at: int | None

    @classmethod
    def of(cls, costs: np.ndarray) -> Failure:
        if np.isfinite(costs).all():
            return cls(None, None)
        return cls(first_true(np.isinf(costs)), first_true(np.isnan(costs)))

    def end(self, steps: int) -> int:
        """The last step worth showing: the one after the NaN cost, where it has reached the weights."""
        return steps if self.nan_at is None else min(steps, self.nan_at + 1)


class Pacing:
    def __init__(self, runs: Sequence[Run], speed: float) -> None:
        clock, failures = Clock(runs), [(run, Failure.of(run.cost_so_far)) for run in runs]
        self.end = max(clock.shown(run, failure.end(run.planned_end)) for run, failure in failures)
        marks = [
            clock.shown(run, step)
            for run, failure in failures
            for step in (failure.infinite_at, failure.nan_at)
            if step is not None
        ]
        # In a race, only the first blow-up holds the others up.
        marks = marks if len(runs) == 1 else sorted(marks)[:1]
        self.slow = sorted({step for mark in marks for step in range(max(0, mark - SLOW_STEPS), mark + 2)})
        per_second = min(max(self.end / 10, PICTURES_A_SECOND), max(self.end / 4, 3))
        affordable = max(PICTURES_A_SECOND, CORE_SHARE / clock.effort)
        per_second = min(per_second, affordable) * speed
        self.stride = max(1, math.floor(per_second / PICTURES_A_SECOND))
        self.seconds = 1 / min(per_second, PICTURES_A_SECOND)
        self.slow_seconds = max(self.seconds, SLOW_SECONDS / speed)

    def steps_after(self, step: int, count: int) -> list[int]:
        steps: list[int] = []
        while step < self.end and len(steps) < count:
            next_slow = next((slow for slow in self.slow if slow > step), self.end)
            step = min(step - step % self.stride + self.stride, next_slow, self.end)
            steps.append(step)
        return steps

    def hold(self, step: int) -> float:
        """The seconds to wait before showing this step."""
        return self.slow_seconds if step in self.slow else self.seconds
