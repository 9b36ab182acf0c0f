"""Training can succeed and still mislead: a score may say little, or not hold for new rows."""

from dataclasses import replace

import numpy as np

from ...settings import Settings
from ...work import Work
from ..candidates import allowed
from ..case import Case
from ..comparing import CLOSE, SURE, gain
from ..findings import Cause
from ..outcomes import LIKE_GUESSING
from ..trials import MOST_ROWS, Trial

FEWEST_ROWS, FEWEST_TEST_ROWS = 20, 5
# One class has the first share of the rows, and the model finds less than the second share of the others. That is
# a suspect, which is convicted if balanced weights find this much more.
LOPSIDED, OFTEN_MISSED, MORE_FOUND = 0.7, 0.62, 0.15
# At these shares it is a cause even if nothing helps.
DROWNING_SHARE, DROWNED = 0.75, 0.25
# Weights steepen the cost, so a rate that is lower by this factor stands by.
CALMER = 3

# A test score this far below the training score, at this many times the cost, is a suspect. The larger gap
# convicts, and so does a test cost that has risen to this many times its lowest.
GAP, LARGE_GAP, COSTLIER, RISEN = 0.08, 0.15, 2, 1.5
# With this many rows for each weight, a model has nowhere to keep them.
ROWS_A_WEIGHT = 10
# The variance of one row's being right is taken to be at least this.
LEAST_VARIANCE = 0.05
PENALTIES, DROPOUT = (0.01, 0.08, 0.4), 0.4
VALIDATION_FRACTION, PATIENCE, ROWS_TO_VALIDATE = 0.2, 30, 50
SOONER = (4, 16, 64, 256)
HALVINGS = 7


def class_imbalance(case: Case) -> Work[None]:
    """A fine accuracy that comes mostly from the commonest class."""
    run, rows = case.run, case.run.prepared.train
    if (
        not run.data.classes
        or len(rows) < FEWEST_ROWS
        or case.causes
        or case.settings.class_weights != "none"
    ):
        return
    commonest = int(np.bincount(rows.actual.astype(int)).argmax())
    others = rows.actual != commonest
    share, found = 1 - others.mean(), int((run.score(rows).answers == rows.actual)[others].sum())
    if share < LOPSIDED or found >= OFTEN_MISSED * others.sum():
        return
    now = yield from case.trials.thoroughly(case.settings)
    balanced = replace(case.settings, class_weights="balanced")
    weighted = yield from case.trials.thoroughly(balanced)
    before, after = (replace(trial.answers, measure="balanced_accuracy") for trial in (now, weighted))
    helps = gain(before, after).size >= CLOSE and after.rare_found >= before.rare_found + MORE_FOUND
    facts = {
        "label": str(run.data.classes[commonest]),
        "share": share,
        "found": found,
        "others": int(others.sum()),
    }
    if helps:
        calmer = yield from case.trials.once(
            replace(balanced, learning_rate=allowed(balanced.learning_rate / CALMER))
        )
        case.convict(
            Cause("class_imbalance", **facts), {"class_weights": "balanced"}, offers=[weighted, calmer]
        )
    elif share >= DROWNING_SHARE and found <= DROWNED * others.sum():
        case.convict(Cause("class_imbalance", **facts), offers=[])


def overfitting(case: Case) -> Work[None]:
    if case.causes or not _does_far_worse_on_test_rows(case):
        return
    now = yield from case.trials.thoroughly(case.settings)
    if now.is_held_out and now.fit - now.held_out < GAP:
        return  # The test rows were unlucky.
    better = yield from _those_that_help(case, now, _shorter_runs(case))
    # Stopping sooner is the quickest to try, and is a network's usual cure.
    if not case.settings.hidden or not any(trial.held_out_left < LIKE_GUESSING for trial in better):
        better += yield from _those_that_help(case, now, _restraints(case.settings))
    # Early stopping finds its own step, so it stays right when other settings change.
    better.sort(key=lambda trial: trial.held_out_left - CLOSE * bool(trial.settings.patience))
    own = case.own
    cause = Cause(
        "overfitting", "accuracy" if case.run.data.classes else "fit", train=own.fit, test=own.held_out
    )
    case.convict(cause, offers=better)


def _those_that_help(case: Case, now: Trial, candidates: list[Settings]) -> Work[list[Trial]]:
    """Accuracy moves in jumps on so few rows, so the cost decides."""
    tried = []
    for settings in candidates:
        tried.append((yield from case.trials.thoroughly(settings, now.folds)))
    return [trial for trial in tried if trial.is_steady and trial.held_out_left < now.held_out_left - CLOSE]


def _shorter_runs(case: Case) -> list[Settings]:
    settings = case.settings
    found = [
        replace(settings, steps=settings.steps // share) for share in SOONER if settings.steps >= 2 * share
    ]
    if settings.patience is None and case.trials.rows >= ROWS_TO_VALIDATE:
        fraction = settings.validation_fraction or VALIDATION_FRACTION
        found.append(replace(settings, validation_fraction=fraction, patience=PATIENCE))
    return found


def _restraints(settings: Settings) -> list[Settings]:
    found = [replace(settings, l2=l2) for l2 in PENALTIES if l2 > settings.l2]
    dropping = tuple(replace(layer, dropout=max(layer.dropout, DROPOUT)) for layer in settings.hidden)
    return found + [replace(settings, hidden=dropping)] * (dropping != settings.hidden)


def _does_far_worse_on_test_rows(case: Case) -> bool:
    """By more than so few rows could by luck."""
    run, own, test = case.run, case.own, case.run.prepared.test
    if (
        test is None
        or len(test) < FEWEST_TEST_ROWS
        or run.model.size * ROWS_A_WEIGHT <= len(run.prepared.train)
    ):
        return False
    test, gap = test.sample(MOST_ROWS), own.fit - own.held_out
    if not (gap > GAP and own.held_out_left > COSTLIER * own.left):
        return False
    variance = SURE**2 * max(own.held_out * (1 - own.held_out), LEAST_VARIANCE) if run.data.classes else 1
    if gap > max(LARGE_GAP, np.sqrt(variance / len(test))):
        return True
    earlier = (len(run.cost) >> halvings for halvings in range(HALVINGS, 0, -1))
    lowest = min(run.score(test, step).cost for step in earlier)
    return run.score(test).cost > RISEN * lowest
