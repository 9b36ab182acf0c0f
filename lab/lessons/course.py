"""The lessons that a visitor has: the built-in ones, those of the server's folder, and files that they opened."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from engine import InputError, Message
from engine.work import Work

from ..session import Session
from . import reading
from .checking import checking
from .lesson import Lesson

BUILT_IN_FOLDER = Path(__file__).parents[2] / "lessons"
MAX_SERVED, MAX_OPENED = 200, 20


@dataclass(frozen=True)
class Folder:
    lessons: dict[str, Lesson] = field(default_factory=dict)  # by slug, in the order of the files' names
    mistakes: dict[str, list[Message]] = field(
        default_factory=dict
    )  # by the name of a file that was left out


def folder(path: Path) -> Folder:
    """A file is read again when it has changed."""
    found = Folder()
    # An editor's lock files, and the twins that macOS leaves on a stick, start with a dot.
    files = [file for file in sorted(path.glob(f"*{reading.SUFFIX}")) if not file.name.startswith(".")]
    for number, file in enumerate(files):
        try:
            state = file.stat()
            read = _read(file, state.st_mtime_ns, state.st_size) if number < MAX_SERVED else None
        except OSError as failure:
            read = [Message("lessons.file.unreadable", reason=failure.strerror)]
        if read is None:
            found.mistakes[file.name] = [Message("lessons.file.too_many", limit=MAX_SERVED)]
        elif isinstance(read, list):
            found.mistakes[file.name] = read
        elif read.slug in found.lessons:
            repeated = Message("lessons.file.repeated", name=read.slug)
            found.mistakes[file.name] = [reading.placed(["slug"], repeated)]
        else:
            found.lessons[read.slug] = read
    return found


@lru_cache(2 * MAX_SERVED)
def _read(file: Path, _changed: int, _size: int) -> Lesson | list[Message]:
    with file.open("rb") as stream:
        try:
            return reading.read(stream.read(reading.MAX_BYTES + 1))
        except reading.Mistakes as mistakes:
            return mistakes.found


@lru_cache(1)
def built_in() -> dict[str, Lesson]:
    return folder(BUILT_IN_FOLDER).lessons


def served(session: Session) -> Folder:
    return folder(session.lesson_folder) if session.lesson_folder else Folder()


def lessons(session: Session) -> dict[str, Lesson]:
    """By slug, in the order of the weeks. A teacher's lesson takes the place of one with the same slug."""
    every = built_in() | served(session).lessons | session.lessons
    return dict(sorted(every.items(), key=lambda entry: (entry[1].week is None, entry[1].week)))


def mistakes_of(session: Session, lesson: Lesson) -> Work[list[Message]]:
    """A served lesson is checked when it is first opened. The tests have done that for the built-in ones."""
    return [] if built_in().get(lesson.slug) is lesson else (yield from checking(session, lesson))


def opening(session: Session, content: bytes) -> Work[Lesson]:
    """Adds a file to this visitor's lessons. Raises Mistakes, or another InputError, and then adds nothing."""
    lesson = reading.read(content)
    if len(session.lessons.keys() | {lesson.slug}) > MAX_OPENED:
        raise InputError("lessons.file.too_many", limit=MAX_OPENED)
    if mistakes := (yield from checking(session, lesson)):
        raise reading.Mistakes(mistakes)
    session.lessons[lesson.slug] = lesson
    return lesson
