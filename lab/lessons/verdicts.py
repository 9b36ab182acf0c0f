"""Measuring a part's run, and holding an attempt against a challenge's goal."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine import InputError, Message, Run
from engine.diagnosis.sizing import affordable_steps
from engine.messages import format_number
from engine.work import Work

from ..badges import label_of
from ..session import Session
from .conditions import Condition
from .lesson import Challenge, Edits, Lesson, Part
from .measures import MEASURES, Facts, measuring

# A lesson's run, and an attempt that counts, must be quick to train again. This is about two seconds.
MOST_WORK = 4e10
# What a goal can be about. Each has a label, so that "Not yet" can name it.
SHARES = ("recall", "precision", "accuracy")
QUALITIES = ("quality", "validation_quality", "test_quality")
AMOUNTS = ("cost", "validation_cost", "test_cost", "miss", "largest_weight")
COUNTS = ("steps", "last_step", "rows_seen", "inputs", "layers", "weights", "missed", "false_alarms", "rate")
GOAL_MEASURES = (*AMOUNTS, *QUALITIES, *SHARES, *COUNTS, "outcome")
_SIGN_NAMES = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least", "==": "is", "!=": "is_not"}
_DIGITS = (3, 4, 5, 6, 9)


@dataclass(frozen=True)
class Check:
    """One condition of a goal, with the attempt's own value."""

    is_met: bool
    words: Message


def bring_table(session: Session, lesson: Lesson) -> None:
    """A lesson's own table is read like an upload, so the Playground can open it too."""
    for digest, file in lesson.files.items():
        session.files.setdefault(digest, file)


def check_length(run: Run) -> None:
    if run.settings.steps > (most := affordable_steps(run, MOST_WORK)):
        raise InputError("lessons.note.too_long", limit=most)


def facts_of(
    session: Session, part: Part, edits: Edits, names: Iterable[str], run: Run | None = None
) -> Work[Facts]:
    """These measures of the part's run with these edits, of the other run, and of the goal."""
    wanted, goal = set(names), part.goal if isinstance(part, Challenge) else ()
    bounds = [condition for condition in goal if f"goal_{condition.measure}" in wanted]
    wanted |= {condition.against for condition in bounds if condition.against}
    facts = yield from measuring(session, part.trial(edits), wanted & MEASURES.keys(), run)
    others = {name.removeprefix("other_") for name in wanted if name.startswith("other_")}
    if part.other and others:
        other = yield from measuring(session, part.other, others)
        facts |= {f"other_{name}": value for name, value in other.items()}
    return facts | {f"goal_{condition.measure}": condition.bound(facts) for condition in reversed(bounds)}


def checks(goal: Sequence[Condition], facts: Facts, has_classes: bool) -> list[Check]:
    return [Check(condition.holds(facts), _described(condition, facts, has_classes)) for condition in goal]


def _described(condition: Condition, facts: Facts, has_classes: bool) -> Message:
    name, value, bound = condition.measure, facts[condition.measure], condition.bound(facts)
    kind = "_classes" if name in QUALITIES and has_classes else ""
    label = Message(f"lessons.measure.{name}{kind}")
    if value is None or bound is None:
        return Message("lessons.goal.no_value", measure=label)
    if name == "outcome":
        value, bound = label_of(value), label_of(bound)
    else:
        value, bound = _told_apart(value, bound, bool(kind) or name in SHARES, name in (*QUALITIES, *SHARES))
    return Message(f"lessons.goal.{_SIGN_NAMES[condition.sign]}", measure=label, value=value, bound=bound)


def _told_apart(value: float, bound: float, is_share: bool, is_score: bool = False) -> tuple[str, str]:
    """With as many digits as it takes: 0.9004 must not miss a goal of 0.9 by reading "0.9", nor 0.9998 read "1"."""

    def written(number: float, digits: int) -> str:
        if is_share and math.isfinite(number):
            return f"{format_number(100 * number, digits)}%"
        return f"{number:,}" if isinstance(number, int) else format_number(number, digits)

    unlike = {bound, 1.0 if is_score else bound} - {value}
    enough = (one for one in _DIGITS if all(written(value, one) != written(other, one) for other in unlike))
    digits = next(enough, _DIGITS[0])
    return written(value, digits), written(bound, digits)
