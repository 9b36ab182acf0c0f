"""The rate is the usual suspect, and so the last: it is blamed only for what the other causes leave."""

from dataclasses import replace

from ...runs.run import Run, training
from ...stability import is_exact, stable_rate
from ...work import Work
from ..case import Case, is_clearly_lower
from ..findings import Cause
from ..outcomes import FAR_LOWER
from ..rates import ranked
from ..stretches import damaging
from ..trials import MOST_ROWS, Trial

LARGER_BATCH = 8
# Clearing one of these moves the whole range of good rates, so a rate that is then too low is no separate fault.
MOVES_THE_RATES = ("unscaled_inputs", "unlike_test_rows", "outlier", "rate_too_high", "noisy_batches")


def log_of_zero(case: Case) -> Work[None]:
    """The experiment: do the very same steps stay finite when the cost is worked out in the stable form?"""
    run, step = case.run, case.run.diverged_at
    if step is None or case.settings.cost_form != "naive" or not run.data.classes:
        return
    twin = Run(run.data, replace(run.settings, cost_form="stable", steps=step + 1))
    yield from training([twin])
    case.settings = replace(case.settings, cost_form="stable")
    if twin.diverged_at is None:
        swept = yield from case.sweep()
        case.convict(Cause("log_of_zero", step=step), {"cost_form": "stable"})
        if not case.does_well(swept[0], swept):
            case.side_effects.add("log_of_zero")


def noisy_batches(case: Case) -> Work[None]:
    """The experiment: does the same rate settle with larger batches?"""
    own, size, rows = case.own, case.run.batches.size, len(case.run.prepared.train)
    is_stalled = own.ending.outcome == "stalled"
    jitters = own.ending.outcome == "oscillating"
    if size >= rows or not (jitters or is_stalled):
        return
    if case.causes and (yield from case.as_it_stands()).is_steady:
        return
    sizes = [
        larger for larger in (LARGER_BATCH * size, LARGER_BATCH**2 * size) if larger < min(rows, MOST_ROWS)
    ]
    for larger in [*sizes, *[None] * (rows <= MOST_ROWS)]:
        calm = yield from case.trials.once(replace(case.settings, batch_size=larger))
        if calm.is_healthy and not calm.overshot and (jitters or calm.left < own.left - FAR_LOWER):
            cause = Cause("noisy_batches", count=size, rate=case.settings.learning_rate)
            return case.convict(cause, {"batch_size": larger})


def rate_too_high(case: Case) -> Work[None]:
    rate, stretch = case.settings.learning_rate, damaging(case.run)
    if case.own.ending.outcome == "converged" or "noisy_batches" in case.causes:
        return
    now, swept = (yield from case.as_it_stands()), (yield from case.sweep())
    if stretch and not case.does_well(case.own, swept):
        return case.convict(
            Cause("rate_too_high", "stretch", rate=rate, since=stretch.first, until=stretch.stop)
        )
    if case.does_well(now, swept) or (case.own.is_healthy and case.causes):
        return
    lower = ranked([trial for trial in swept if trial.rate < rate])
    if not now.is_steady:
        if lower or not ranked(swept):
            case.convict(_unsteady(case, now))
    elif lower and not case.causes and is_clearly_lower(lower[0], now):
        # A penalty raises the cost on purpose, and a slower run has merely not got that far.
        is_best = lower[0] is ranked(swept)[0] and not (case.settings.l1 or case.settings.l2)
        if now.overshot or is_best:
            case.convict(Cause("rate_too_high", "throws" if now.overshot else "worse", rate=rate))


def rate_too_low(case: Case) -> Work[None]:
    is_moved = case.data_fix or any(cause in MOVES_THE_RATES for cause in case.causes)
    if is_moved or case.own.ending.outcome not in ("stalled", "improving"):
        return
    rate = case.settings.learning_rate
    now, swept = (yield from case.as_it_stands()), (yield from case.sweep())
    higher = ranked([trial for trial in swept if trial.rate > rate])
    if higher and not case.does_well(now, swept) and is_clearly_lower(higher[0], now):
        case.convict(Cause("rate_too_low", rate=rate))


def _unsteady(case: Case, now: Trial) -> Cause:
    data, rate = case.data_fix.tried_on(case.run.data), case.settings.learning_rate
    limit = stable_rate(data, case.settings) if is_exact(data, case.settings) else None
    if limit and rate >= limit:
        return Cause(
            "rate_too_high", "limit_once_cleared" if case.causes else "limit", rate=rate, limit=limit
        )
    return Cause("rate_too_high", "explodes" if now.ending.outcome == "diverged" else "bounces", rate=rate)
