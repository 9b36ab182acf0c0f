"""The model is right and no rate helps, yet the descent does not arrive."""

from dataclasses import replace

from ...work import Work
from ..case import Case
from ..comparing import CLEAR, CLOSE, WORTHWHILE, gain
from ..findings import Cause
from ..outcomes import FAR_LOWER
from ..rates import best_of, ranked
from ..yardsticks import ADAM_RATE, careful, unhindered
from .layers import WIDE_ENOUGH

OTHER_STARTS, WIDER = 5, 2
# A hollow is told from a slope by this many times the steps.
LONGER = 4
# A patient run has Adam and this many steps. It is tried on a network that leaves this share of the cost.
PATIENT_STEPS, PATIENT_RATES, HALF_LEARNED = 2000, (ADAM_RATE / 4, ADAM_RATE), 0.5


def unlucky_start(case: Case) -> Work[None]:
    """A narrow network has hollows that are not the bottom. Whether it ends in one is up to its first weights."""
    own, settings = case.own, case.settings
    is_narrow = any(layer.units < WIDE_ENOUGH for layer in settings.hidden)
    if case.causes or not is_narrow or not own.is_steady or own.left < FAR_LOWER:
        return
    rerun = yield from case.trials.once(settings)
    goal = min(own.left, rerun.left) - FAR_LOWER
    for offset in range(1, OTHER_STARTS + 1):
        other = yield from case.trials.once(settings.changed(seed=settings.seed + offset))
        if other.left < goal and other.held_out >= rerun.held_out + 2 * CLEAR:
            break
    else:
        return
    if (yield from case.trials.once(replace(settings, steps=LONGER * rerun.steps))).left < goal:
        return
    wider = tuple(replace(layer, units=max(WIDE_ENOUGH, WIDER * layer.units)) for layer in settings.hidden)
    if best_of((yield from case.sweep(hidden=wider))).left < goal:
        case.convict(Cause("stuck", "start"), {"hidden": wider})


def slow_descent(case: Case) -> Work[None]:
    """Still on its way, and far from there. The experiment is to train the same layers with every care."""
    if case.causes or case.own.ending.outcome != "improving" or case.own.fit > 1 - WORTHWHILE:
        return
    now = yield from case.trials.thoroughly(case.settings)
    own = case.settings
    quicker = yield from case.trials.thoroughly(replace(careful(own, own.hidden), l1=own.l1, l2=own.l2))
    if gain(now.answers, quicker.answers).reaches(WORTHWHILE) and quicker.fit >= case.own.fit + CLEAR:
        case.convict(Cause("slow_descent"), offers=[quicker])


def plateau(case: Case) -> Work[None]:
    """The experiment is to give the same layers Adam, and time."""
    own, settings = case.own, case.settings
    is_unexplained = not case.causes and own.ending.outcome == "stalled"
    if case.offers is not None or not (is_unexplained or settings.hidden):
        return
    best = (yield from case.given_time(settings))[:1] if case.causes else [own]
    if not is_unexplained and all(trial.left <= HALF_LEARNED for trial in best):
        return
    now = yield from case.trials.thoroughly(
        best[0].settings if case.causes else (yield from case.at_its_best())
    )
    patient = replace(unhindered(settings), steps=max(settings.steps, PATIENT_STEPS))
    if not (offers := ranked((yield from case.trials.at_rates(patient, [*PATIENT_RATES])))):
        return
    tried = yield from case.trials.thoroughly(offers[0].settings)
    gained = gain(now.answers, tried.answers)
    gets_further = tried.left < own.left - CLOSE and gained.size > -CLOSE
    if gained.reaches(FAR_LOWER) or (is_unexplained and gets_further):
        is_moving = case.causes or own.ending.outcome == "improving"
        case.convict(Cause("slow_descent") if is_moving else Cause("stuck", "plateau"), offers=offers)


def unexplained(case: Case) -> Work[None]:
    """A run that has neither settled nor is on its way is never left without a word."""
    if not case.causes and not case.own.is_healthy:
        offers = [trial for trial in (yield from case.given_time(case.settings)) if trial.is_healthy]
        case.convict(Cause("stuck", "unexplained"), offers=offers)
