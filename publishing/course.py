"""A teacher's folder of lessons, checked as the app checks it, with the tables that are written inside them."""

from dataclasses import dataclass
from pathlib import Path

from engine import Experiment, InputError, Message, Upload
from lab.lessons import course, reading
from lab.lessons.checking import checking
from lab.lessons.lesson import Challenge, Lesson
from lab.session import Session
from lab.site.contents import LESSON_FOLDER

from .tables import Table


@dataclass(frozen=True)
class Course:
    files: dict[str, bytes]  # as they lie beside the site's Python
    tables: list[Table]


def read(folder: Path | None) -> Course:
    """Raises InputError, with a note for each mistake: a class should not be the first to find one."""
    if folder is None:
        return Course({}, [])
    session, found = Session(), course.folder(folder)
    if not found.lessons and not found.mistakes:
        raise InputError("site.publish.no_lessons", path=str(folder))
    checked = {slug: session.finish(checking(session, lesson)) for slug, lesson in found.lessons.items()}
    if any((mistakes := found.mistakes | checked).values()):
        problem = InputError("site.publish.bad_lessons")
        for name, some in mistakes.items():
            for mistake in some:
                problem.add_note(f"  {name}: {_plain(mistake)}")
        raise problem
    files = {
        f"{LESSON_FOLDER}/{file.name}": file.read_bytes()
        for file in folder.glob(f"*{reading.SUFFIX}")
        if not file.name.startswith(".")
    }
    on_tables = {one.source: one for lesson in found.lessons.values() for one in _experiments(lesson)}
    tables = [
        Table.of(session, one, is_listed=False)
        for source, one in on_tables.items()
        if isinstance(source, Upload)
    ]
    return Course(files, tables)


def _experiments(lesson: Lesson) -> list[Experiment]:
    trials = [part.trial({}) for part in lesson.parts] + [part.other for part in lesson.parts if part.other]
    trials += [part.trial(part.solution) for part in lesson.parts if isinstance(part, Challenge)]
    return [trial.experiment for trial in trials]


def _plain(message: Message) -> str:
    return str(message).replace("**", "")
