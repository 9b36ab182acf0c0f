"""Where a student is in the course. The address holds it, with only those settings that differ from the lesson's."""

from dataclasses import dataclass, field, replace
from typing import Any

from engine import Experiment, InputError, Message
from engine.stored import links

from ..presentation import Query
from ..session import Session
from . import controls, course, verdicts
from .lesson import Challenge, Edits, Lesson, Question


@dataclass(frozen=True)
class Place:
    lesson: Lesson
    index: int = 0
    edits: Edits = field(default_factory=dict)
    revealed: bool = False

    @property
    def part(self) -> Question | Challenge:
        return self.lesson.parts[self.index]

    @property
    def key(self) -> str:
        return self.lesson.key(self.part)

    @property
    def experiment(self) -> Experiment:
        return self.part.trial(self.edits).experiment

    def with_edits(self, changes: Edits) -> Place:
        edits = {**self.edits, **changes}
        return replace(self, edits={name: one for name, one in edits.items() if one != self.part.value(name)})

    def written_edits(self) -> dict[str, str]:
        return {name: links.write_field(name, value) for name, value in self.edits.items()}

    def query(self) -> dict[str, str]:
        query = {"lesson": self.lesson.slug}
        if self.index:
            query["part"] = str(self.index + 1)
        if self.revealed:
            query["answer"] = "shown"
        return query | self.written_edits()


def locate(session: Session, query: Query) -> tuple[Place | None, list[Message]]:
    """The address's place, or None for the list of lessons. What cannot be used is named, and the rest loads."""
    lesson, problems = course.lessons(session).get(slug := query.get("lesson", "")), list[Message]()
    if lesson is None:
        return None, [Message("lessons.unknown", slug=slug)] if slug else []
    verdicts.bring_table(session, lesson)
    numbers, number = [str(index + 1) for index in range(len(lesson.parts))], query.get("part", "1")
    if number not in numbers:
        problems.append(Message("lessons.no_such_part", part=number, parts=len(numbers)))
    index = numbers.index(number) if number in numbers else 0
    untouched, edits = Place(lesson, index, {}, query.get("answer") == "shown"), {}
    for name in controls.EDITABLE:
        try:
            if name in query:
                edits[name] = controls.read_edit(name, query[name])
        except InputError as problem:
            # The top of every page already names a link's own parameters.
            problems += [] if name in links.PARAMETERS else [problem]
    try:
        return _tried(session, untouched.with_edits(edits)), problems
    except InputError as problem:
        return untouched, [*problems, problem]


def edited(session: Session, place: Place, control: str, value: Any) -> Place:
    """Where a control's new value leads. Raises InputError if that run cannot be made."""
    return _tried(session, place.with_edits(controls.changes(place.part, place.edits, control, value)))


def neighbour(session: Session, place: Place, offset: int) -> Place | None:
    """The next or previous part of the course."""
    path = [(one, index) for one in course.lessons(session).values() for index in range(len(one.parts))]
    places = {(lesson.slug, index): at for at, (lesson, index) in enumerate(path)}
    at = places.get((place.lesson.slug, place.index), len(path)) + offset
    return Place(*path[at]) if 0 <= at < len(path) else None


def _tried(session: Session, place: Place) -> Place:
    if place.edits:
        session.run(place.experiment)
    return place
