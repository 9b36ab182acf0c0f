"""The list of lessons by week, with the student's progress, and a lesson's own row of parts."""

from dataclasses import dataclass
from itertools import groupby

from engine import Message

from ..session import Session
from . import course, progress
from .lesson import Challenge, Lesson, Part
from .place import Place


@dataclass(frozen=True)
class Entry:
    heading: str
    summary: str
    done: int  # of the lesson's parts
    place: Place  # the first part that is not done


@dataclass(frozen=True)
class Week:
    title: Message
    entries: list[Entry]


@dataclass(frozen=True)
class Tab:
    label: Message
    place: Place


def weeks(session: Session) -> list[Week]:
    found, lessons = [], course.lessons(session).values()
    for week, numbered in groupby(enumerate(lessons, 1), lambda entry: entry[1].week):
        members = list(numbered)
        topics = [lesson.topic.plain(session.language, {}) for _, lesson in members if lesson.topic]
        title = Message("lessons.list.week" if week else "lessons.list.more", week=week)
        if week and topics:
            title = Message("lessons.list.week_with_topic", week=week, topic=topics[-1])
        found.append(Week(title, [_entry(session, number, lesson) for number, lesson in members]))
    return found


def way_in(listed: list[Week]) -> tuple[Message, Place]:
    """The list's main button: to the first part that is not done, of the last lesson that has been begun or after."""
    entries = [entry for week in listed for entry in week.entries]
    latest = max((at for at, entry in enumerate(entries) if entry.done), default=None)
    if latest is None:
        return Message("lessons.list.start"), entries[0].place
    due = (one for one in (*entries[latest:], *entries) if one.done < len(one.place.lesson.parts))
    return Message("lessons.list.resume"), next(due, entries[0]).place


def heading(session: Session, lesson: Lesson) -> str:
    return _numbered(session, list(course.lessons(session)).index(lesson.slug) + 1, lesson)


def tabs(session: Session, lesson: Lesson) -> list[Tab]:
    found, challenges = [], [part for part in lesson.parts if isinstance(part, Challenge)]
    for index, part in enumerate(lesson.parts):
        label = Message("lessons.button.part", number=index + 1)
        if isinstance(part, Challenge):
            code = "lessons.button.challenge" if len(challenges) == 1 else "lessons.button.nth_challenge"
            label = Message(code, number=challenges.index(part) + 1)
        found.append(Tab(label, Place(lesson, index)))
    return found


def _entry(session: Session, number: int, lesson: Lesson) -> Entry:
    done = [_is_done(session, lesson, part) for part in lesson.parts]
    place = Place(lesson, 0 if all(done) else done.index(False))
    return Entry(
        _numbered(session, number, lesson), lesson.summary.plain(session.language, {}), sum(done), place
    )


def _numbered(session: Session, number: int, lesson: Lesson) -> str:
    return f"{number}. {lesson.title.plain(session.language, {})}"


def _is_done(session: Session, lesson: Lesson, part: Part) -> bool:
    answer = progress.answer_to(session, lesson, part)
    return answer.met if isinstance(part, Challenge) else answer.final
