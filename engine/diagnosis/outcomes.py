"""The one judge of how a run ended, for the card, the race, the map, the report and the lessons.

No NaN is not success, and neither is a falling cost: it may have far to go. So the curve is held against the
baseline, and against the floor that this model can reach. Nothing else counts: not the runs beside it, nor the
causes that a diagnosis goes on to find. That is why one run can never get two words.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..runs.run import Run
from ..work import Work, finish, part
from . import floors
from .curves import FLAT, Curve, watching

Outcome = Literal["converged", "improving", "stalled", "oscillating", "diverged"]
Word = Outcome | Literal["guessing"]
HEALTHY = ("converged", "improving")

# Shares of the baseline.
LIKE_GUESSING = 0.97  # a cost above this has learned nothing to speak of
LITTLE_LEARNED = 0.9
FAR_LOWER = 0.2  # a floor that is lower by this much is in another league
LARGE_SWING = 0.12  # it undoes much of the learning
NOTABLE = 0.02
VISIBLE = 0.01
TINY = 1e-5  # below this, no gap and no jitter matters
ROUNDING = 1e-12

# Multiples of the first cost, or of the baseline if that is higher.
EXPLOSION = 1000.0
OVERSHOOT = 2.0

# Shares of the cost.
AT_FLOOR = 0.01  # a gap this small is closed
NOISY = 0.1  # batches keep the cost this far above its own lowest
BRISK = 0.1  # the fall in a quarter of the run that promises arrival, also as a share of the gap
CREEPING = 0.002
HIDDEN_BIAS = 0.5

# A bouncing cost rises on at least this share of its steps.
OFTEN = 1 / 8
# A linear model whose cost has grown ever faster for this many steps will not turn back.
RUNAWAY_STEPS = 8


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    curve: Curve
    baseline: float
    gap: float | None = (
        None  # how far a linear model could still lower its cost; unless that is a bowl, at least this
    )
    reach: float | None = None  # a far lower cost that the same model is known to reach
    noisy: bool = False  # it bounces only by the luck of its batches, or of dropout

    @property
    def cost(self) -> float:
        """On all training rows, with the weights that the model keeps."""
        return self.curve.kept

    @property
    def left(self) -> float:
        """The cost as a share of the baseline's, which no scaling changes."""
        return self.cost / self.baseline

    @property
    def beats_guessing(self) -> bool:
        return self.left < LIKE_GUESSING

    @property
    def overshot(self) -> bool:
        """Whether the cost ever rose well above its start."""
        return not self.curve.peak <= OVERSHOOT * max(self.curve.first, self.baseline)

    @property
    def is_healthy(self) -> bool:
        return self.outcome in HEALTHY and self.beats_guessing

    @property
    def word(self) -> Word:
        """What every screen calls it. To settle where guessing is already is no success."""
        return "guessing" if self.outcome == "converged" and not self.beats_guessing else self.outcome


def judging(run: Run) -> Work[Ending]:
    return (yield from judging_together([run]))[0]


def judging_together(runs: Sequence[Run]) -> Work[list[Ending]]:
    """`judging` for runs that differ only in their learning rates. It trains them, as far as they are not."""
    looks, found = (yield from part(first_looks(runs), 0, 0.9)), []
    for run, look in zip(runs, looks, strict=True):
        found.append((yield from part(_against_floor(run, look), 0.9, 1)))
    return found


def first_looks(runs: Sequence[Run]) -> Work[list[Ending]]:
    """The judge's first look, with no trial: quick, but it takes a network's plateau for the bottom.

    It is for the diagnosis's own reruns, which are held against each other. No screen shows it.
    """
    curves, found = (yield from watching(runs)), []
    for run, curve in zip(runs, curves, strict=True):
        found.append(_by_curve(run, curve))
        yield 1.0
    return found


def ending(run: Run) -> Ending:
    return finish(first_looks([run]))[0]


def _by_curve(run: Run, curve: Curve) -> Ending:
    baseline = run.baseline or ROUNDING
    if run.diverged_at is not None or not np.isfinite(curve.late).all():
        return Ending("diverged", curve, baseline)
    bounces = _bounces(run, curve, baseline)
    if _has_blown_up(run, curve, baseline, bounces):
        return Ending("diverged", curve, baseline)
    gap = floors.gap(run)
    if gap is not None and run.data.classes:
        # Confident mistakes cost far more than their slopes show. The biases alone could reach the baseline.
        gap = max(gap, curve.kept - baseline)
    if bounces:
        return Ending("oscillating", curve, baseline, gap)
    if _is_noisy(curve, baseline):
        return Ending("oscillating", curve, baseline, gap, noisy=True)
    outcome = _progress(run, curve, baseline, gap)
    if outcome == "stalled" and curve.hops:
        return Ending("oscillating", curve, baseline, gap)
    if outcome == "improving" and run.last_step < run.settings.steps:
        # Early stopping has ended it for good, though perhaps too early.
        outcome = "stalled" if gap and gap > FAR_LOWER * baseline else "converged"
    is_exact = outcome == "stalled" and run.model.cost.is_bowl
    return Ending(outcome, curve, baseline, gap, max(0.0, curve.kept - gap) if gap and is_exact else None)


def _against_floor(run: Run, ended: Ending) -> Work[Ending]:
    is_solved = ended.gap is not None and run.model.cost.is_bowl
    if is_solved or ended.outcome not in ("converged", "stalled") or ended.left <= FAR_LOWER:
        return ended
    reach = yield from floors.reaching(run)
    margin = FAR_LOWER if ended.outcome == "converged" else NOTABLE
    if reach.proven < ended.left - margin:
        return replace(ended, outcome="stalled", reach=reach.left * ended.baseline)
    # It learned little because there is little that this model can learn.
    is_at_rest = ended.gap is None and not ended.curve.is_rising and not ended.curve.is_falling
    return replace(ended, outcome="converged") if is_at_rest and ended.left < 1 + NOTABLE else ended


def _has_blown_up(run: Run, curve: Curve, baseline: float, bounces: bool) -> bool:
    """Still finite, but only for want of steps, or of the rate that took it there."""
    # Where the gradient is bounded, too large a rate makes the cost bounce, however high.
    is_bounded = bool(run.settings.clip_norm) or not (run.model.cost.is_bowl or run.settings.l2)
    if curve.last > EXPLOSION * max(curve.first, baseline):
        return not (is_bounded and bounces)
    # A network's cost often spikes and comes back, so there it takes more to be sure.
    is_linear = not run.settings.hidden
    late = curve.late[-RUNAWAY_STEPS:] if is_linear and not curve.is_sampled else curve.late
    rises = np.diff(late)
    return bool(
        not is_bounded
        and len(rises) > 2
        and (rises > 0).all()
        and rises[-1] > rises[0]
        and curve.last > (1 + FLAT) * curve.late.min()
        and curve.last > baseline * (VISIBLE if is_linear and not curve.is_sampled else 1)
    )


def _bounces(run: Run, curve: Curve, baseline: float) -> bool:
    if not curve.goes_both_ways:
        return False
    if curve.is_sampled:
        # Small batches always jitter. It is more than that where the swings are large, or followed a leap.
        overshot = run.cost.mean(dtype=np.float64) > OVERSHOOT * max(curve.first, baseline)
        leapt = overshot and len(run.settings.rate_changes) == 0 and curve.rebound > VISIBLE * baseline
        return bool(leapt or min(curve.jitter, curve.rebound) > LARGE_SWING * baseline)
    rises = np.maximum(np.diff(curve.late), 0)
    is_constant = np.count_nonzero(rises) >= max(2, OFTEN * len(rises)) and rises.mean() > VISIBLE * baseline
    is_in_spike = (
        curve.rebound > LARGE_SWING * baseline and curve.last > curve.late.min() + NOTABLE * baseline
    )
    return bool(is_constant or is_in_spike)


def _is_noisy(curve: Curve, baseline: float) -> bool:
    if not curve.is_sampled or curve.is_falling or not curve.goes_both_ways:
        return False
    mean = float(curve.late.mean())
    return min(mean - float(curve.late.min()), curve.rebound) > max(NOISY * mean, VISIBLE * baseline)


def _progress(run: Run, curve: Curve, baseline: float, gap: float | None) -> Outcome:
    cost, fall = curve.last, curve.fall
    moving: Outcome = "improving" if curve.is_falling else "converged"
    if cost <= TINY * baseline:
        return "converged" if cost <= ROUNDING * baseline else moving
    if curve.is_rising and -fall > VISIBLE * baseline:
        return "stalled"
    if gap is None:
        if cost <= LITTLE_LEARNED * min(baseline, curve.first) or (cost < FAR_LOWER * baseline):
            return moving
        return "improving" if fall > BRISK * cost else "stalled"
    # The last batches leave the weights a little off, wherever the run is headed.
    gap = max(0.0, gap - curve.rebound) if curve.is_sampled else gap
    if gap <= AT_FLOOR * min(cost, baseline):
        return "converged" if run.model.cost.is_bowl else moving
    if fall >= BRISK * gap and fall > CREEPING * cost:
        return "improving"
    # With raw inputs, a small gap can hide a bias that is still quite wrong.
    hides_bias = run.settings.normalization == "none" and gap > HIDDEN_BIAS * cost and not curve.is_sampled
    return "stalled" if gap > NOTABLE * baseline or hides_bias else moving
