"""A fix is the fewest changes that clear the causes, and that held up on the whole table."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..data.remedies import DataChange
from ..messages import InputError, Message
from ..settings import Settings
from ..wording import describe_setting
from ..work import Work, part
from .case import Case
from .comparing import CLEAR, CLOSE
from .findings import Diagnosis
from .rates import first_that_holds
from .trials import Trial

# Fields that make no sense apart, by the one that leads them.
_COMPANIONS = {
    "learning_rate": ("rate_changes",),
    "optimizer": ("learning_rate", "rate_changes", "momentum", "beta2"),
    "patience": ("validation_fraction",),
}
# Causes that have advice of their own for when no fix was found.
_ADVISED = ("class_imbalance", "unlike_test_rows", "overfitting", "nothing_learned")


@dataclass(frozen=True, eq=False)
class Change:
    """One step of a fix, as a person would count them."""

    words: list[Message]
    settings: dict[str, Any] = field(default_factory=dict)
    data: DataChange | None = None


def with_fix(diagnosis: Diagnosis, case: Case) -> Work[Diagnosis]:
    run = case.run
    offers = yield from part(_offers(case), 0, 0.3)
    candidates = [trial.settings for trial in offers if case.data_fix or trial.settings != run.settings]
    try:
        data = case.data_fix.tried_on(run.data)
    except InputError as refusal:
        return replace(diagnosis, fix_message=Message("diagnosis.fix.refused", refusal=refusal))
    settings = yield from part(first_that_holds(data, candidates), 0.3, 0.5)
    if settings is None:
        first = case.causes[0]
        code = f"diagnosis.{first}.no_fix" if first in _ADVISED else "diagnosis.fix.none"
        told = Message(code)
        return replace(diagnosis, fix_message=told if first == "unlike_test_rows" else _on_sample(case, told))
    leaner = yield from part(_without_idle_changes(case, settings), 0.5, 0.7)
    if leaner != settings:
        settings = (yield from part(first_that_holds(data, [leaner]), 0.7, 0.8)) or settings
    changes, tried = _changes(case, settings), (yield from part(case.trials.thoroughly(settings), 0.8, 0.9))
    parts = []
    # Trials always hold out shuffled rows, so they cannot tell what shuffling adds.
    for change in [one for one in changes if len(changes) > 1 and "shuffle_split" not in one.settings]:
        lacking = yield from part(_without(case, changes, change, tried.folds), 0.9, 1)
        parts.append(Message("diagnosis.fix.part", change=change.words, result=result_of(lacking)))
    return replace(
        diagnosis,
        fix=None if settings == run.settings else settings,
        data_fix=case.data_fix or None,
        fix_message=_message(case, changes, tried),
        fix_parts=parts,
    )


def _offers(case: Case) -> Work[list[Trial]]:
    """The candidates, in the order in which to check them."""
    if case.offers is not None:
        return case.offers
    order = yield from case.given_time(case.settings)
    # To come to rest at guessing is a cure only for a blow-up, or for a score that was never real.
    may_guess = case.data_fix or not case.own.is_steady
    order = [trial for trial in order if trial.left < (1 + CLOSE if may_guess else 1 - CLOSE)]
    for cause in case.causes:
        if cause == "rate_too_high":
            order = [trial for trial in order if trial.rate < cause.values["rate"]]
        elif cause == "rate_too_low":
            order = [trial for trial in order if trial.rate > cause.values["rate"]]
    # The run's own rate is one change fewer, if it does as well.
    own = [
        trial
        for trial in order
        if trial.rate == case.run.settings.learning_rate
        and trial.is_healthy
        and not trial.overshot
        and trial.held_out >= order[0].held_out - CLOSE
        and trial.left <= order[0].left + (2 * CLEAR if case.run.data.classes else CLOSE / 2)
    ]
    return own + [trial for trial in order if trial not in own]


def _without_idle_changes(case: Case, settings: Settings) -> Work[Settings]:
    """A change that clears no cause stays only if the fix is worse without it."""
    changes = _changes(case, settings)
    for change in changes if len(changes) > 1 else ():
        if change.data or case.remedies & set(change.settings):
            continue
        whole = yield from case.trials.thoroughly(settings)
        lacking = yield from _without(case, changes, change, whole.folds)
        as_good = lacking.held_out >= whole.held_out - CLOSE / 2 and lacking.left <= whole.left + CLEAR
        if as_good and lacking.is_healthy and not lacking.overshot:
            changes, settings = [other for other in changes if other is not change], lacking.settings
    return settings


def _without(case: Case, changes: list[Change], left_out: Change, folds: int) -> Work[Trial]:
    kept = {name: value for one in changes if one is not left_out for name, value in one.settings.items()}
    trials = case.trials.with_data(DataChange()) if left_out.data else case.trials
    own = case.run.settings.with_drawn_weights() if case.data_fix.left_out else case.run.settings
    return trials.thoroughly(own.changed(**kept), folds)


def _changes(case: Case, after: Settings) -> list[Change]:
    before = case.run.settings
    differing = {
        one.name: getattr(after, one.name)
        for one in fields(Settings)
        if one.name not in ("start", "start_norms") and getattr(before, one.name) != getattr(after, one.name)
    }
    changes = [Change(_data_words(case), data=case.data_fix)] if case.data_fix else []
    needs_new_start = before.changed(**differing).start != after.start and not case.data_fix.left_out
    for name in sorted(differing, key=lambda name: -len(_COMPANIONS.get(name, ()))):
        if group := {
            one: differing.pop(one) for one in (name, *_COMPANIONS.get(name, ())) if one in differing
        }:
            changes.append(Change([describe_setting(*item) for item in group.items()], group))
    if needs_new_start:
        changes.append(
            Change(
                [Message("diagnosis.fix.new_start")], {"start": after.start, "start_norms": after.start_norms}
            )
        )
    return changes


def _data_words(case: Case) -> list[Message]:
    change, target = case.data_fix, case.run.data.target
    words = [Message("diagnosis.fix.leave_out", columns=change.left_out)] if change.left_out else []
    # The values are not repeated here, since a report may have to keep the rows private.
    columns = list(dict.fromkeys(column for column, _ in change.gaps))
    words += [Message("diagnosis.fix.drop_rows", column=target)] * (target in columns)
    if inputs := [column for column in columns if column != target]:
        words.append(Message("diagnosis.fix.gaps", columns=inputs))
    return words + [Message("diagnosis.fix.drop_repeats")] * change.drop_repeats


def _message(case: Case, changes: list[Change], tried: Trial) -> Message:
    told = Message(
        "diagnosis.fix.tried",
        changes=[word for one in changes for word in one.words],
        result=result_of(tried),
    )
    told = _on_sample(case, told)
    if tried.steps < tried.settings.steps:
        told = Message("diagnosis.fix.cut_short", told=told, steps=tried.steps)
    return told


def _on_sample(case: Case, told: Message) -> Message:
    return (
        Message("diagnosis.fix.on_sample", told=told, rows=case.trials.rows)
        if case.trials.is_sample
        else told
    )


def result_of(trial: Trial) -> Message:
    if trial.ending.outcome == "diverged":
        return Message("diagnosis.result.diverged")
    rows = Message("diagnosis.result.held_out" if trial.is_held_out else "diagnosis.result.training")
    answers = trial.answers
    if answers.measure == "fit":
        scored = Message("diagnosis.result.fit", score=answers.quality, rows=rows)
    else:
        wording = "rare" if trial.settings.class_weights == "balanced" else "accuracy"
        accuracy = replace(answers, measure="accuracy").quality
        scored = Message(f"diagnosis.result.{wording}", score=accuracy, found=answers.rare_found, rows=rows)
    return scored if trial.is_steady else Message("diagnosis.result.oscillating", scored=scored)
