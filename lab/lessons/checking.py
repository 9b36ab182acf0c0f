"""What only training can tell of a lesson: that its blanks have values, and that each challenge is fair."""

import math
from collections.abc import Iterator

from engine import InputError, Message
from engine.stored import limits
from engine.work import Work, part

from ..session import Session
from . import controls, shows, verdicts
from .lesson import Challenge, Lesson, Question
from .measures import Facts
from .reading import placed
from .text import Text

type Faults = Iterator[tuple[str, Message]]


def checking(session: Session, lesson: Lesson) -> Work[list[Message]]:
    """The mistakes, each with its place. A lesson is checked once."""
    return session.cache.remembering(("lesson checked", lesson), _checking(session, lesson))


def _checking(session: Session, lesson: Lesson) -> Work[list[Message]]:
    verdicts.bring_table(session, lesson)
    mistakes, count = [], len(lesson.parts)
    for index, one in enumerate(lesson.parts):
        faults = yield from part(_of_part(session, one), index / count, (index + 1) / count)
        mistakes += [placed(("part", index, key), problem) for key, problem in faults]
    return mistakes


def _of_part(session: Session, one: Question | Challenge) -> Work[list[tuple[str, Message]]]:
    runs = {"settings": one.experiment, "other": one.other and one.other.experiment}
    if isinstance(one, Challenge):
        runs["solution"] = one.trial(one.solution).experiment
    key = "settings"
    try:
        for key, experiment in runs.items():  # noqa: B007
            if experiment:
                limits.check_run(run := session.run(experiment))
                verdicts.check_length(run)
        run, key = session.run(one.experiment), "controls"
        controls.check_fit(one, run)
        key = "picture"
        shows.check_fit(one, run)
        key = "row"
        start = yield from verdicts.facts_of(session, one, {}, one.names)
        if isinstance(one, Question):
            return list(_of_question(one, start))
        solved = yield from verdicts.facts_of(session, one, one.solution, one.names)
    except InputError as problem:
        return [(key, problem)]
    return list(_of_challenge(one, start, solved, bool(run.data.classes)))


def _of_question(question: Question, facts: Facts) -> Faults:
    for key in ("intro", "question", "answer"):
        yield from _empty_blanks(key, getattr(question, key), facts)
    for choice in question.choices:
        yield from _empty_blanks("choice", choice.text, facts)
        for name in sorted(
            {name for when in choice.when or () for name in when.names if facts[name] is None}
        ):
            yield "choice", Message("lessons.file.no_value", name=name)
    if question.right_choice(facts) is None:
        yield "choice", Message("lessons.file.no_right_choice")


def _of_challenge(challenge: Challenge, start: Facts, solved: Facts, has_classes: bool) -> Faults:
    if all(condition.holds(start) for condition in challenge.goal):
        yield "goal", Message("lessons.file.met_at_start")
    for check in verdicts.checks(challenge.goal, solved, has_classes):
        if not check.is_met:
            yield "solution", Message("lessons.file.not_solved", check=check.words)
    yield from _empty_blanks("task", challenge.task, start)
    for key in ("result", "success"):
        yield from _empty_blanks(key, getattr(challenge, key), solved)


def _empty_blanks(key: str, text: Text, facts: Facts) -> Faults:
    for name in sorted(text.blanks):
        if facts[name] is None or (isinstance(facts[name], float) and math.isnan(facts[name])):
            yield key, Message("lessons.file.no_value", name=name)
