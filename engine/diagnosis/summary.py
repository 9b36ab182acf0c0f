"""The sentence that says how a run ended. The outcome alone never chooses its words: the curve's own shape does."""

import math
from dataclasses import replace

import numpy as np

from ..messages import Message
from ..runs.run import Run
from .outcomes import EXPLOSION, ROUNDING, Ending
from .stretches import damaging

# A cost that stays within this share of itself has settled.
SETTLED = 0.05
# One that ends within this share of its start has hardly moved.
UNMOVED = 0.1
# A rise that spans less than this share of the late range is only part of a wave.
STEADY_RISE = 0.8
# A peak this many times the first cost, and the baseline, is a leap.
LEAP = 10.0
# A schedule that leaves less than this share of the rate has ended the descent.
SPENT = 0.01
# A floor is the cost minus the gap. Below this share of the cost, that difference is rounding.
NO_DIGITS_LEFT = 1e-6


def summary(run: Run, ended: Ending) -> Message:
    curve = ended.curve
    said = Message(
        f"outcome.summary.{_wording(run, ended)}",
        first=curve.first,
        cost=curve.last,
        low=float(curve.late.min()),
        high=float(curve.late.max()),
        step=run.diverged_at,
    )
    for remark in (
        _kept(run, ended) or _spent(run, ended),
        _floor(run, ended),
        _damage(run) or _leap(run, ended),
    ):
        said = Message("outcome.summary.and", said=said, remark=remark) if remark else said
    return said


def _wording(run: Run, ended: Ending) -> str:
    curve = ended.curve
    if ended.outcome == "diverged":
        step = run.diverged_at
        broken = curve.last if step is None else float(run.cost[step])
        if math.isfinite(broken):
            # Short of an explosion, only ever faster growth counts as a blow-up.
            is_growing = curve.always_rises or curve.last <= EXPLOSION * max(curve.first, ended.baseline)
            return "growing" if is_growing else "coming_down" if curve.is_falling else "far_up"
        if step is None:
            return "broke_at_end"
        if step == 0 and not math.isfinite(curve.first):
            return "broken_start"
        return ("nan" if math.isnan(broken) else "infinite") + "_batch" * curve.is_sampled
    if ended.outcome == "oscillating":
        if curve.hops and (not curve.goes_both_ways or np.ptp(curve.late) < SETTLED * curve.last):
            return "hopping"
        return "noisy" if ended.noisy else "oscillating"
    if run.last_step < run.settings.steps:
        return "interrupted"
    if ended.outcome == "improving":
        return "improving"
    if ended.outcome == "converged" and curve.last <= ROUNDING * ended.baseline:
        return "zero"
    if curve.is_falling:
        return "arrived" if ended.outcome == "converged" else "slow"
    if curve.is_rising and curve.last - curve.late[0] > STEADY_RISE * np.ptp(curve.late):
        return "rising"
    if np.ptp(curve.late) > SETTLED * curve.last:
        return "level"
    if ended.outcome == "converged":
        return "converged"
    return "unmoved" if abs(curve.last - curve.first) < UNMOVED * curve.first else "stopped"


def _kept(run: Run, ended: Ending) -> Message | None:
    """With early stopping, the model that answers is not the one at the curve's end."""
    if run.final_step == run.last_step:
        return None
    code = "stopped_early" if run.last_step < run.settings.steps else "best_kept"
    facts = {"until": run.last_step, "patience": run.settings.patience, "step": run.final_step}
    return Message(f"outcome.end.{code}", cost=ended.cost, **facts)


def _spent(run: Run, ended: Ending) -> Message | None:
    """A curve also goes flat when its schedule has left no rate to descend with."""
    settings, last = run.settings, run.last_step - 1
    is_solved = ended.gap is not None and run.model.cost.is_bowl
    may_be_short = ended.outcome == "stalled" or (ended.outcome == "converged" and not is_solved)
    if settings.schedule == "constant" or not may_be_short:
        return None
    rate = settings.rate_at(last)
    is_spent = rate < SPENT * replace(settings, schedule="constant").rate_at(last)
    return Message("outcome.end.spent", rate=rate) if is_spent else None


def _floor(run: Run, ended: Ending) -> Message | None:
    if ended.reach is None:
        return None
    if ended.reach <= NO_DIGITS_LEFT * ended.cost:
        return Message("outcome.floor.far_lower")
    return Message(
        "outcome.floor.layers" if run.settings.hidden else "outcome.floor.linear", reach=ended.reach
    )


def _damage(run: Run) -> Message | None:
    if (stretch := damaging(run)) is None:
        return None
    before, after = (run.score(run.prepared.train, step).cost for step in (stretch.first, stretch.stop))
    facts = {"rate": stretch.rate, "since": stretch.first, "until": stretch.stop}
    if not math.isfinite(after):
        return Message("outcome.damage.fatal", **facts)
    return Message("outcome.damage.rise", low=before, peak=after, **facts)


def _leap(run: Run, ended: Ending) -> Message | None:
    """The first and last costs would hide it."""
    step, ordinary = int(run.cost.argmax()), max(ended.curve.first, ended.baseline, ended.cost)
    if run.diverged_at is not None or not run.cost[step] > LEAP * ordinary:
        return None
    peak = run.score(run.prepared.train, step).cost
    return Message("outcome.damage.leap", peak=peak, step=step) if peak > LEAP * ordinary else None
