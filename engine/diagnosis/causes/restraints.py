"""A penalty or dropout is meant to hold the fit back, so only held-out rows can tell that it holds it back too far."""

from dataclasses import replace

from ...work import Work
from ..case import Case, Changes
from ..comparing import CLEAR, CLOSE, gain
from ..findings import Cause
from ..outcomes import LITTLE_LEARNED
from ..trials import Trial

# A penalty that is too strong may still be of use at this share of its strength.
MILDER = 0.01
# A model with a weight for every so many rows may memorize them. If none is held out, a restraint is then to
# blame only where little was learned.
ROWS_A_WEIGHT = 2
# Accuracy can hold up long after the probabilities have been flattened, so a cost this much higher counts too.
FLATTENED = 0.25
# A run whose rates add up to less than this still has much of its first weights.
FAR_ENOUGH = 1.0
# Dropout of this share is a suspect.
HEAVY_DROPOUT = 0.3


def penalty_too_strong(case: Case) -> Work[None]:
    l1, l2 = case.settings.l1, case.settings.l2
    if l1 or l2:
        milder = {"l1": float(f"{l1 * MILDER:.3g}"), "l2": float(f"{l2 * MILDER:.3g}")}
        yield from _loosen(case, Cause("penalty_too_strong", l1=l1, l2=l2), [{"l1": 0, "l2": 0}, milder])


def dropout_too_strong(case: Case) -> Work[None]:
    hidden = case.settings.hidden
    if (share := max((layer.dropout for layer in hidden), default=0)) >= HEAVY_DROPOUT:
        without = tuple(replace(layer, dropout=0) for layer in hidden)
        yield from _loosen(case, Cause("dropout_too_strong", share=share), [{"hidden": without}])


def _loosen(case: Case, cause: Cause, remedies: list[Changes]) -> Work[None]:
    """Each side has the rate that suits it best, so that the rate's own fault is not laid on the restraint."""
    held = yield from _at_best_rate(case, {})
    freed = []
    for remedy in remedies:
        freed.append((remedy, (yield from _at_best_rate(case, remedy))))
    top = max(trial.held_out for _, trial in freed)
    remedy, free = next(one for one in freed if one[1].held_out >= top - CLOSE / 2)
    gained = gain(held.answers, free.answers)
    if not free.is_held_out and case.run.model.size > case.trials.rows / ROWS_A_WEIGHT:
        guilty = gained.size >= CLEAR and held.left > LITTLE_LEARNED
    else:
        flattened = held.held_out_left - free.held_out_left >= FLATTENED and gained.size >= 0
        guilty = gained.reaches(CLEAR) or gained.size >= 2 * CLEAR or flattened
    if guilty and free.is_steady:
        case.convict(
            cause, {name: value for name, value in remedy.items() if value != getattr(case.settings, name)}
        )


def _at_best_rate(case: Case, remedy: Changes) -> Work[Trial]:
    swept = yield from case.sweep(**remedy)
    # A slow run has merely not yet been pulled to where the penalty wants it, and a fast one jitters around it.
    steady = [trial for trial in swept if trial.is_steady] or swept
    moved = [trial for trial in steady if trial.rate * trial.steps >= FAR_ENOUGH] or steady
    arrived = [trial for trial in moved if trial.is_healthy] or moved
    best = min(arrived, key=lambda trial: trial.held_out_left)
    return (yield from case.trials.thoroughly(best.settings))
