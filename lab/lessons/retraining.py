"""Whether handed-in settings meet their challenges, found by training them again.

A class tries much the same things. Equal attempts are trained once, those that differ in their rates together,
and those that differ in their steps as one run.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from engine import Experiment, InputError, Run
from engine.runs.run import training
from engine.stored import limits
from engine.work import Work, part

from ..session import Session, family
from . import controls, verdicts
from .conditions import Condition
from .lesson import Challenge, Edits
from .measures import Facts, needs_training

Result = Literal["met", "rounded", "unmet", "not_allowed"]

RATES_AT_ONCE = 32
NUMBERS_AT_ONCE = 2**20
# Another machine's rounding drifts a long run's cost by a share such as this.
ROOM = 0.03
# Near the stable limit it can change everything. A rate that is off in its last digits does the same.
NUDGES = (1 - 2e-7, 1 + 2e-7, 1 - 4e-7, 1 + 4e-7)


@dataclass(frozen=True)
class Attempt:
    challenge: Challenge
    settings: tuple[tuple[str, str], ...]  # as a link writes them
    is_claimed: bool  # the student's machine found it met. That earns room for rounding, and nothing else


def retraining(session: Session, attempts: Sequence[Attempt]) -> Work[dict[Attempt, Result]]:
    results: dict[Attempt, Result] = {}
    families = defaultdict(list)
    for attempt in dict.fromkeys(attempts):
        try:
            edits = _edits(attempt)
            experiment = attempt.challenge.trial(edits).experiment
        except InputError:
            results[attempt] = "not_allowed"
        else:
            families[family(experiment.changed(learning_rate=1.0))].append((attempt, edits, experiment))
        yield 0.0
    count = len(set(attempts))
    for members in families.values():
        members.sort(key=lambda member: member[2].settings.steps)
        earlier: dict[float, Run] = {}
        for _, alike in groupby(members, lambda member: member[2].settings.steps):
            work = _of_one_length(session, list(alike), earlier)
            results |= yield from part(work, len(results) / count, len(results) / count)
    return results


def _edits(attempt: Attempt) -> Edits:
    """Raises InputError for settings that the challenge's controls cannot make."""
    if not all(name in controls.EDITABLE for name, _ in attempt.settings):
        raise InputError("lessons.note.other_settings")
    edits = {name: controls.read_edit(name, text) for name, text in attempt.settings}
    if not attempt.challenge.offers(edits):
        raise InputError("lessons.note.other_settings")
    return edits


def _of_one_length(
    session: Session, members: list[tuple[Attempt, Edits, Experiment]], earlier: dict[float, Run]
) -> Work[dict[Attempt, Result]]:
    """`earlier` has a shorter run for some of the rates, and gets these."""
    results: dict[Attempt, Result] = {}
    runs: dict[Experiment, Run] = {}
    due = []
    for attempt, edits, experiment in members:
        try:
            if experiment not in runs:
                like = earlier.get(experiment.settings.learning_rate)
                runs[experiment] = Run(session.dataset(experiment.source), experiment.settings, like)
            limits.check_run(run := runs[experiment])
            verdicts.check_length(run)
        except InputError:
            results[attempt] = "not_allowed"
            continue
        # A goal of at most so many steps can fail without any training.
        at_once = [one for one in attempt.challenge.goal if _is_a_count_known_at_once(one)]
        facts = yield from verdicts.facts_of(
            session, attempt.challenge, edits, [one.measure for one in at_once], run
        )
        if all(one.holds(facts) for one in at_once):
            due.append((attempt, edits, run))
        else:
            results[attempt] = "unmet"
    yield from _together([run for run in dict.fromkeys(run for *_, run in due) if not run.trained])
    for attempt, edits, run in due:
        results[attempt] = yield from _result(session, attempt, edits, run)
        earlier[run.settings.learning_rate] = run
    return results


def _is_a_count_known_at_once(condition: Condition) -> bool:
    return condition.against is None and not needs_training(condition.measure)


def _together(runs: list[Run]) -> Work[None]:
    at_once = (
        min(RATES_AT_ONCE, max(1, NUMBERS_AT_ONCE // (runs[0].batches.size * sum(runs[0].model.sizes))))
        if runs
        else 1
    )
    for first in range(0, len(runs), at_once):
        yield from training(runs[first : first + at_once])


def _result(session: Session, attempt: Attempt, edits: Edits, run: Run) -> Work[Result]:
    challenge = attempt.challenge

    def facts_of(trained: Run) -> Work[Facts]:
        return verdicts.facts_of(session, challenge, edits, challenge.goal_names, trained)

    facts = yield from facts_of(run)
    if all(condition.holds(facts) for condition in challenge.goal):
        return "met"
    if not attempt.is_claimed:
        return "unmet"
    if _is_near(challenge.goal, facts, run):
        return "rounded"
    rate = run.settings.learning_rate
    nudged = [Run(run.data, replace(run.settings, learning_rate=rate * nudge)) for nudge in NUDGES]
    yield from _together(nudged)
    # Last comes the run on its own, just as the student's page trains it.
    for other in (*nudged, Run(run.data, run.settings)):
        if _is_near(challenge.goal, (yield from facts_of(other)), run):
            return "rounded"
    return "unmet"


def _is_near(goal: Sequence[Condition], facts: Facts, run: Run) -> bool:
    def room(condition: Condition) -> float:
        bound = condition.bound(facts)
        if condition.measure in verdicts.AMOUNTS and bound is not None:
            return ROOM * abs(bound)
        # R² is 1 less a share of the cost. Counts of rows get no room: one row more is no rounding.
        is_fit = condition.measure in verdicts.QUALITIES and not run.data.classes
        return ROOM * abs(1 - bound) if is_fit and bound is not None else 0

    return all(condition.holds(facts, room(condition)) for condition in goal)
