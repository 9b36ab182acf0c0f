"""What a student has done. Their browser keeps it, and with a name it is the file that they hand in.

Both are stored: docs/lesson-files.md is a promise.
"""

import json
import re
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError

from engine import InputError, Message
from engine.work import Work

from ..session import Session
from .lesson import Lesson, Part

KIND, VERSION = "descent-lab-answers", 1
SUFFIX = ".json"
MAX_BYTES = 256 * 2**10
MAX_ANSWERS, MAX_NAME = 1000, 100
LONGEST_FILE_NAME = 60

Short = Annotated[str, Field(max_length=100)]


class Answer(BaseModel):
    """One part. A file's word is never taken for `met`: the teacher's side trains `settings` again."""

    model_config = ConfigDict(frozen=True, strict=True)

    edition: Short
    prediction: Short | None = None
    final: bool = False  # the prediction can no longer change: the run has played, or the answer was shown
    shown: bool = False  # the answer, or a solution before the challenge was met
    settings: Annotated[dict[Short, Annotated[str, Field(max_length=2000)]], Field(max_length=50)] | None = (
        None
    )
    met: bool = False


class _Versioned(BaseModel):
    kind: str
    version: Annotated[StrictInt, Field(ge=1)]


class HandIn(_Versioned):
    name: Annotated[str, Field(max_length=MAX_NAME)] = ""
    answers: Annotated[dict[Short, Answer], Field(max_length=MAX_ANSWERS)]


def answer_to(session: Session, lesson: Lesson, part: Part) -> Answer:
    """An answer to another edition of the part counts for nothing."""
    known = session.progress.get(lesson.key(part))
    return known if known and known.edition == part.edition else Answer(edition=part.edition)


def predict(session: Session, lesson: Lesson, part: Part, choice: str) -> None:
    if not answer_to(session, lesson, part).final:
        _note(session, lesson, part, prediction=choice)


def see_run(session: Session, lesson: Lesson, part: Part) -> None:
    if answer_to(session, lesson, part).prediction:
        _note(session, lesson, part, final=True)


def see_answer(session: Session, lesson: Lesson, part: Part) -> None:
    if not answer_to(session, lesson, part).met:
        _note(session, lesson, part, final=True, shown=True)


def attempt(session: Session, lesson: Lesson, part: Part, settings: dict[str, str], met: bool) -> None:
    """The first attempt that meets the goal is kept, and until then the latest."""
    if settings and not answer_to(session, lesson, part).met:
        _note(session, lesson, part, settings=settings, met=met)


def _note(session: Session, lesson: Lesson, part: Part, **changes: Any) -> None:
    session.progress[lesson.key(part)] = answer_to(session, lesson, part).model_copy(update=changes)


def written(session: Session, name: str = "") -> str:
    """For the browser to keep, or with a name, to hand in."""
    answers = {key: one.model_dump(exclude_defaults=True) for key, one in sorted(session.progress.items())}
    named = {"name": " ".join(name.split())[:MAX_NAME]} if name else {}
    return json.dumps(
        {"kind": KIND, "version": VERSION, **named, "answers": answers}, ensure_ascii=False, indent=1
    )


def so_far(session: Session) -> Message:
    answers = session.progress.values()
    predictions, met = sum(bool(one.prediction) for one in answers), sum(one.met for one in answers)
    return Message("lessons.hand_in.so_far", predictions=predictions, met=met)


def handing_in(session: Session, name: str) -> Work[bytes]:
    yield 0.0
    if not name.strip():
        raise InputError("lessons.hand_in.no_name")
    return written(session, name).encode()


def file_name(name: str) -> str:
    """With the student's name in it, so that a class's files do not overwrite each other."""
    return "-".join(["answers", *re.findall(r"\w+", name[:MAX_NAME])])[:LONGEST_FILE_NAME] + SUFFIX


def read(content: bytes) -> HandIn:
    """Raises InputError."""
    if len(content) > MAX_BYTES:
        raise InputError("lessons.marks.too_large", limit=MAX_BYTES // 2**10)
    try:
        text = content.decode("utf-8-sig")
        head = _Versioned.model_validate_json(text)
        if head.kind == KIND and head.version <= VERSION:
            return HandIn.model_validate_json(text)
    except UnicodeDecodeError, ValidationError:
        raise InputError("lessons.marks.damaged") from None
    if head.kind != KIND:
        raise InputError("lessons.marks.damaged")
    raise InputError("lessons.marks.newer", version=head.version, known=VERSION)


def restore(session: Session, kept: str) -> bool:
    """Take in what the browser kept, perhaps from another tab. False if it is from a newer release, and must stay."""
    try:
        answers = read(kept.encode(errors="replace")).answers
    except InputError as problem:
        return problem.code != "lessons.marks.newer"
    for key, earlier in answers.items():
        session.progress[key] = _merged(earlier, session.progress.get(key, earlier))
    return True


def _merged(earlier: Answer, later: Answer) -> Answer:
    if earlier.edition != later.edition:
        return later
    predicted = earlier if earlier.final or not later.prediction else later
    tried = earlier if earlier.met or not later.settings else later
    return Answer(
        edition=later.edition,
        prediction=predicted.prediction,
        final=earlier.final or later.final,
        shown=earlier.shown or (later.shown and not earlier.met),
        settings=tried.settings,
        met=tried.met,
    )
