"""From a finished run to its diagnosis: how it ended, why, and what was tried that mends it."""

from dataclasses import replace

from ..messages import Message
from ..runs.run import Run, training
from ..work import Work, finish, part
from . import data_faults
from .bench import CLOSE, Bench, Trial, measure
from .findings import Diagnosis
from .fixes import choose_fix, describe_fix
from .inquiry import Inquiry
from .leaks import target_leak
from .outcomes import judging
from .summary import summary
from .symptoms import find_outlier
from .tracing import trace


def diagnose(run: Run) -> Diagnosis:
    return finish(diagnosing(run))


def diagnosing(run: Run) -> Work[Diagnosis]:
    """`diagnose`, in slices."""
    yield from part(training([run]), 0, 0.1)
    ended = yield from part(judging(run), 0.1, 0.1)
    own = replace(measure(run, run.settings), ending=ended)
    outlier = find_outlier(run.data, run.settings)
    yield 0.1
    bench = Bench(run.data, run.settings, outlier.rows if outlier else None)
    inquiry = Inquiry(run, own, bench, outlier)
    if not _has_plainly_learned(run, own):
        yield from part(inquiry.conduct(), 0.1, 0.8)
    causes, trials = list(inquiry.causes), inquiry.trials
    if leak := target_leak(run):
        causes.append(leak)
    if unlike := data_faults.unlike_test_rows(run):
        causes.append(unlike)
    if not inquiry.causes and own.is_steady:
        trials = []
        if imbalance := data_faults.class_imbalance(run):
            causes.append(imbalance)
        elif not unlike and (overfit := data_faults.overfitting(run)):
            causes.append(overfit)
            trials = yield from part(data_faults.restraints(run), 0.8, 0.9)
    diagnosis = Diagnosis(ended, summary(run, ended), causes, trace=trace(run))
    if not causes and own.is_steady:
        return diagnosis
    return (yield from part(_with_remedy(diagnosis, run, trials), 0.9, 1))


def _has_plainly_learned(run: Run, own: Trial) -> bool:
    """Then no experiment could do clearly better, and none is needed."""
    if run.data.classes:
        return own.is_healthy and own.fit >= 0.93 and own.left <= 0.4
    return own.is_healthy and own.fit >= 0.95


def _with_remedy(diagnosis: Diagnosis, run: Run, trials: list[Trial]) -> Work[Diagnosis]:
    first = diagnosis.causes[0] if diagnosis.causes else None
    if first and first == "target_leak":
        column = first.values["column"]
        settings = replace(run.settings, start=None, rate_changes=())
        (honest,) = yield from Bench(run.data.without([column]), settings).attempt(settings)
        message = Message(
            f"diagnosis.fix.drop_{'accuracy' if run.data.classes else 'fit'}", score=honest.held_out
        )
        return replace(diagnosis, drop_columns=(column,), fix_message=message)
    reshuffle = "unlike_test_rows" in diagnosis.causes and run.data.test is None
    if first == "unlike_test_rows" and reshuffle:
        # A new bench, since a new split has new training rows.
        settings = replace(run.settings, shuffle_split=True)
        trials = yield from Bench(run.data, settings).attempt(settings)
    elif reshuffle:
        trials = [replace(trial, settings=replace(trial.settings, shuffle_split=True)) for trial in trials]
    for cause in diagnosis.causes:
        if cause == "rate_too_high":
            trials = [trial for trial in trials if trial.settings.learning_rate < cause.values["rate"]]
    fix = yield from choose_fix(run, [trial for trial in trials if _learned(run, trial)])
    if fix is None:
        advised = first in ("outlier", "class_imbalance", "unlike_test_rows", "overfitting")
        return replace(
            diagnosis, fix_message=Message(f"diagnosis.fix.none_{first}" if advised else "diagnosis.fix.none")
        )
    return replace(diagnosis, fix=fix.settings, fix_message=describe_fix(run, fix))


def _learned(run: Run, fix: Trial) -> bool:
    """It beats the baseline or, where the table has nothing to teach, at least comes to rest there."""
    return fix.left < 1 - CLOSE or (fix.left < 1 + CLOSE and run.diverged_at is not None)
