"""What the end of a cost curve looks like: falling, flat, rising or bouncing.

It is always the training cost that is read. A batch's own cost says more about the batch than about the model.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.prepared import Rows
from ..runs.run import Run, training
from ..work import Work, part

# A larger table's trend is read on a sample. The cost that is reported is still that of all rows.
JUDGED_ROWS = 5000
# With batches, the cost is measured at this many steps of the last quarter, and of the quarter before it.
LATE_POINTS, EARLIER_POINTS = 12, 6
# A change of less than this share of the cost, over a quarter of the run, is flat.
FLAT = 0.02
# A fall counts only if it is this many standard errors of the batches' jitter.
SIGNIFICANT = 3.0
# The very end of a falling curve keeps at least this share of the last quarter's pace.
KEPT_PACE = 0.1
POOLED_ROWS = 128
# A hop moves the weights by this share of their size, and the next undoes all but this share of it.
HOP, NOT_UNDONE = 0.01, 0.1


@dataclass(frozen=True, eq=False)
class Curve:
    first: float
    late: np.ndarray  # over the last quarter, in order, ending with the last weights
    earlier: np.ndarray | None  # over the quarter before that; None where every step's cost is known
    quarters: float  # how long `late` is, in quarters of the run: a late change of rate shortens it
    peak: float  # about the highest that the cost ever was
    kept: float  # with the weights that the model keeps: the last, or with early stopping the best
    hops: bool = False  # the weights jump between two places, which may well cost the same

    @property
    def last(self) -> float:
        return float(self.late[-1])

    @property
    def is_sampled(self) -> bool:
        return self.earlier is not None

    @property
    def jitter(self) -> float:
        """The standard deviation of the late costs about their trend. Second differences have none of the trend."""
        if not self.is_sampled or len(self.late) < 4:
            return 0.0
        return float(np.sqrt(np.square(np.diff(self.late, 2)).mean() / 6))

    @property
    def fall(self) -> float:
        """By how much the cost falls in a quarter of the run, at its final pace. Negative where it rises."""
        late, jitter = self.late, self.jitter
        whole = float(late[0] - late[-1])
        if not self.is_sampled:
            recent = max(2, len(late) // 8 * 2)  # an even number of steps, since a zigzag has two
            if whole > 0 and len(late) > 2 * recent:
                whole = min(whole, max(0.0, late[-1 - recent] - late[-1]) * len(late) / recent / KEPT_PACE)
            return whole / self.quarters
        half = len(late) // 2
        before, after, span = late[:half], late[half:], 0.5
        if self.earlier is not None and len(self.earlier) and jitter > FLAT * late.mean():
            before, after, span = self.earlier, late, 1.0
        change = float(np.median(before) - np.median(after))
        error = jitter * (1 / len(before) + 1 / len(after)) ** 0.5
        return change / span / self.quarters if abs(change) > SIGNIFICANT * error else 0.0

    @property
    def is_falling(self) -> bool:
        return self.fall > FLAT * self.last

    @property
    def is_rising(self) -> bool:
        return -self.fall > FLAT * self.last

    @property
    def always_rises(self) -> bool:
        return len(self.late) > 3 and bool((np.diff(self.late) > 0).all())

    @property
    def goes_both_ways(self) -> bool:
        changes = np.diff(self.late)
        return bool((changes > 0).any() and (changes < 0).any())

    @property
    def rebound(self) -> float:
        """The most that the late cost ever climbed above its lowest so far."""
        return float((self.late - np.minimum.accumulate(self.late)).max())


def watching(runs: Sequence[Run]) -> Work[list[Curve]]:
    """The curves of runs that differ only in their rates. Untrained ones are measured as they train, together."""
    if not runs[0].settings.patience:
        return (yield from _watching(runs, runs[0].settings.steps))
    # Each stops at a step of its own.
    yield from part(training(runs), 0, 0.8)
    curves = []
    for run in runs:
        (curve,) = yield from part(_watching([run], run.last_step), 0.8, 1)
        curves.append(replace(curve, kept=run.training_cost()))
    return curves


def _watching(runs: Sequence[Run], steps: int) -> Work[list[Curve]]:
    lead, train = runs[0], runs[0].prepared.train
    changes = [step for step, _ in lead.settings.rate_changes] + [
        step for step, *_ in lead.settings.weight_edits
    ]
    changed = max((step for step in changes if step < steps), default=0)
    length = max(1, min(steps // 4, (steps - changed) // 2))
    quarters = length / max(1, steps // 4)

    def costs(step: int, rows: Rows) -> Work[np.ndarray]:
        yield from part(training(runs, step), 0, step / steps)
        found = []
        for run in runs:
            found += (yield from part(run.costs_on(rows, [step]), step / steps, step / steps)).tolist()
        return np.array(found)

    if lead.cost_is_training_cost:
        trails = []
        for step in (max(0, steps - 2), steps - 1, steps):
            yield from training(runs, step)
            trails.append([run.parameters(step) for run in runs])
        lasts, hops = (yield from costs(steps, train)), map(_hops, np.stack(trails, axis=1))
        return [
            Curve(
                float(run.cost[0]),
                np.append(run.cost[-length:], [last]),
                None,
                quarters,
                peak_cost(run),
                last,
                hop,
            )
            for run, last, hop in zip(runs, lasts.tolist(), hops, strict=True)
        ]
    late = _spread(steps - length, steps, LATE_POINTS)
    earlier = _spread(max(0, steps - 2 * length), steps - length, EARLIER_POINTS + 1)[:-1]
    first, sample, measured = lead.training_cost(0), train.sample(JUDGED_ROWS), []
    for step in (*earlier, *late):
        measured.append((yield from costs(step, sample)))
    table = np.array(measured).T
    if sample is not train:
        lasts = yield from costs(steps, train)
        with np.errstate(all="ignore"):
            table *= np.where(table[:, -1] > 0, lasts / table[:, -1], 1)[:, None]
        table[:, -1] = lasts
    return [
        Curve(
            first,
            own[len(earlier) :],
            own[: len(earlier)],
            quarters,
            peak_cost(run),
            float(own[-1]),
        )
        for run, own in zip(runs, table, strict=True)
    ]


def _hops(three_steps: np.ndarray) -> bool:
    before, between, last = three_steps.astype(np.float64)
    with np.errstate(all="ignore"):
        hop, left_over, size = np.abs([last - between, last - before, last]).max(axis=1)
    return bool(hop > HOP * size and left_over < NOT_UNDONE * hop)


def peak_cost(run: Run) -> float:
    """The highest cost, of enough batches together that one unlucky row or mask makes no peak."""
    has_luck = run.batches.per_epoch > 1 or any(layer.dropout for layer in run.model.hidden)
    pooled = min(len(run.cost), math.ceil(POOLED_ROWS / run.batches.size)) if has_luck else 1
    with np.errstate(all="ignore"):
        costs = run.cost[: len(run.cost) // pooled * pooled]
        return float(costs.reshape(-1, pooled).mean(axis=1, dtype=float).max())


def _spread(first: int, last: int, count: int) -> list[int]:
    """An odd number of steps apart, so that a cost which alternates is seen at both of its levels."""
    gap = max(1, (last - first) // (count - 1))
    return list(range(last, first - 1, -(gap - 1 | 1)))[:count][::-1]
