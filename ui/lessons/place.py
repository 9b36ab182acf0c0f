"""Where a student is in the course. The URL holds it, with only those settings that differ from the lesson's."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine import BuiltIn, Experiment, InputError, Message, Settings
from lab import limits, links
from lab.lessons.course import LESSONS
from lab.lessons.lesson import Lesson, Stage

from .. import state
from ..text import say
from ..visitors import visitor


@dataclass(frozen=True)
class Place:
    lesson: Lesson
    index: int = 0
    edits: Mapping[str, Any] = field(default_factory=dict)
    revealed: bool = False

    @property
    def stage(self) -> Stage:
        return self.lesson.stages[self.index]

    @property
    def experiment(self) -> Experiment:
        return self.stage.with_edits(self.edits)

    @property
    def keeps_to_controls(self) -> bool:
        """A typed link can change any setting."""
        return set(self.edits) <= set(self.stage.controls)

    def words(self, key: str) -> str:
        return self.lesson.words(self.stage, key)

    def edited(self, **changes: Any) -> "Place":
        edits = {
            name: value
            for name, value in {**self.edits, **changes}.items()
            if value != self.stage.value(name)
        }
        return Place(self.lesson, self.index, edits, self.revealed)

    def neighbour(self, offset: int) -> "Place | None":
        """The next or previous stage. The lecture is one path, and the extras are another."""
        path = [
            (lesson, index)
            for lesson in LESSONS
            if lesson.in_lecture == self.lesson.in_lecture
            for index in range(len(lesson.stages))
        ]
        at = path.index((self.lesson, self.index)) + offset
        return Place(*path[at]) if 0 <= at < len(path) else None

    def query(self) -> dict[str, str]:
        query = {"lesson": self.lesson.slug}
        if self.index:
            query["part"] = str(self.index + 1)
        if self.revealed:
            query["answer"] = "shown"
        return query | {name: links.write_field(name, value) for name, value in self.edits.items()}


def current() -> Place | None:
    """The URL's place, or None for the list of lessons. What cannot be used is reported, and the rest loads."""
    query = st.query_params.to_dict()
    lesson = next((lesson for lesson in LESSONS if lesson.slug == query.get("lesson")), None)
    if lesson is None:
        if query.get("lesson"):
            st.warning(say(Message("lessons.unknown", slug=query["lesson"])))
        return None
    parts, part = [str(index + 1) for index in range(len(lesson.stages))], query.get("part", "1")
    if part not in parts:
        st.warning(say(Message("lessons.no_such_part", part=part, parts=len(parts))))
    untouched = Place(lesson, parts.index(part) if part in parts else 0, {}, query.get("answer") == "shown")
    place = untouched.edited(**_edits(query))
    try:
        visitor().run(place.experiment)
    except InputError as problem:
        st.error(say(problem))
        return untouched
    return place


def _edits(query: Mapping[str, str]) -> dict[str, Any]:
    found = {}
    for name in (*links.SETTINGS, "left_out"):
        # The top of every page already names the parameters that cannot be read.
        with suppress(InputError):
            if name in query:
                found[name] = links.read_field(BuiltIn if name == "left_out" else Settings, name, query[name])
    return found


def go(place: Place | None) -> None:
    """From a callback. None leads to the list of lessons."""
    state.write((place.query() if place else {}) | state.presentation())


def edit(place: Place, **changes: Any) -> None:
    """From a callback. If the changed run cannot be made, say why and keep the current one."""
    target = place.edited(**changes)
    try:
        visitor().run(target.experiment)
        for name, value in changes.items():
            limits.check_field(name, value)
    except InputError as problem:
        state.refuse(problem)
    else:
        go(target)
