"""A class's files as one table: a line for each file, whatever state it is in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from engine import InputError, Message
from engine.work import Work, part

from ..exports import sheets
from ..session import Session
from . import course, progress, verdicts
from .lesson import Challenge, Question
from .progress import Answer
from .retraining import Attempt, retraining

MAX_FILES = 500
_TOTALS = ("met", "helped", "predicted", "right")
_MET = ("met", "rounded", "helped")


@dataclass(frozen=True)
class Table:
    """Its cells are text or counts, to be shown as they are."""

    summary: list[Message]
    header: list[str]
    rows: list[list[Any]]


@dataclass
class _Line:
    file: str
    name: str = ""
    answers: dict[str, Answer] | None = None  # None for a file that is not marked
    remarks: list[Message] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)  # by part


def marking(session: Session, files: Sequence[tuple[str, bytes]]) -> Work[Table]:
    """`files` are names and contents."""
    lines, parts = (yield from part(_reading(files[:MAX_FILES]), 0, 0.02)), dict[str, Question | Challenge]()
    answered = {key for line in lines for key in line.answers or ()}
    for lesson in course.lessons(session).values():
        own = {key: one for one in lesson.parts if (key := lesson.key(one)) in answered}
        if own and not (yield from part(course.mistakes_of(session, lesson), 0.02, 0.02)):
            verdicts.bring_table(session, lesson)
            parts |= own
    right = yield from part(_right_choices(session, parts), 0.02, 0.2)
    attempts = {
        (index, key): Attempt(challenge, tuple(sorted(answer.settings.items())), answer.met)
        for index, line in enumerate(lines)
        for key, answer in (line.answers or {}).items()
        if isinstance(challenge := parts.get(key), Challenge) and answer.settings
        if answer.edition == challenge.edition
    }
    results = yield from part(retraining(session, list(attempts.values())), 0.2, 1)
    for index, line in enumerate(lines):
        _mark(
            line,
            parts,
            right,
            {key: results[attempts[index, key]] for key in parts if (index, key) in attempts},
        )
    summary = [
        Message("lessons.marks.summary", files=len(lines), remarked=sum(bool(one.remarks) for one in lines))
    ]
    if len(files) > MAX_FILES:
        summary.append(Message("lessons.marks.too_many", limit=MAX_FILES, count=len(files) - MAX_FILES))
    lines.sort(key=lambda line: (not line.name, line.name.casefold()))
    return Table(
        summary, _header(parts, session.language), [_row(one, parts, session.language) for one in lines]
    )


def as_csv(table: Table) -> Work[bytes]:
    return sheets.written(table.header, table.rows, len(table.rows))


def _reading(files: Sequence[tuple[str, bytes]]) -> Work[list[_Line]]:
    lines: list[_Line] = []
    for file, content in files:
        lines.append(line := _Line(file))
        yield len(lines) / len(files)
        try:
            handed = progress.read(content)
        except InputError as problem:
            line.remarks.append(problem.bare())
            continue
        line.name = " ".join(handed.name.split())
        namesakes = [one for one in lines[:-1] if one.answers is not None and _folded(one) == _folded(line)]
        if twin := next((one for one in namesakes if one.answers == handed.answers), None):
            line.remarks.append(Message("lessons.marks.repeated", file=twin.file))
            continue
        line.answers = handed.answers
        if not line.name:
            line.remarks.append(Message("lessons.marks.no_name"))
        elif namesakes:
            line.remarks.append(Message("lessons.marks.same_name", file=namesakes[0].file))
            if len(namesakes) == 1:
                namesakes[0].remarks.append(Message("lessons.marks.same_name", file=file))
    return lines


def _folded(line: _Line) -> str:
    return line.name.casefold()


def _right_choices(session: Session, parts: dict[str, Question | Challenge]) -> Work[dict[str, str | None]]:
    right = {}
    for done, (key, question) in enumerate(parts.items()):
        if isinstance(question, Question):
            work = verdicts.facts_of(session, question, {}, question.deciding_names)
            choice = question.right_choice(
                (yield from part(work, done / len(parts), (done + 1) / len(parts)))
            )
            right[key] = choice.name if choice else None
    return right


def _mark(
    line: _Line, parts: dict[str, Question | Challenge], right: dict[str, str | None], results: dict[str, str]
) -> None:
    doubts: dict[str, list[str]] = {"unknown": [], "outdated": [], "refuted": []}
    for key, answer in (line.answers or {}).items():
        if key not in parts:
            doubts["unknown"].append(key)
        elif answer.edition != parts[key].edition:
            doubts["outdated"].append(key)
            line.marks[key] = "outdated"
        elif key in right and answer.prediction:
            line.marks[key] = "right" if answer.prediction == right[key] else "wrong"
        elif key not in right and (key in results or answer.met):
            result = results.get(key, "unmet")
            line.marks[key] = "helped" if result in _MET and answer.shown else result
            if answer.met and result not in _MET:
                doubts["refuted"].append(key)
    line.remarks += [Message(f"lessons.marks.{kind}", parts=keys) for kind, keys in doubts.items() if keys]


def _header(parts: dict[str, Question | Challenge], language: str) -> list[str]:
    def column(name: str, key: str = "") -> str:
        return Message(f"lessons.marks.column.{name}", part=key).sentence(language)

    header = [column(name) for name in ("name", "file", *_TOTALS, "remarks")]
    for key, one in parts.items():
        header += [key, column("prediction" if isinstance(one, Question) else "settings", key)]
    return header


def _row(line: _Line, parts: dict[str, Question | Challenge], language: str) -> list[Any]:
    marks = list(line.marks.values())
    counted = (_MET, ("helped",), ("right", "wrong"), ("right",))
    totals = [None if line.answers is None else sum(map(marks.count, kinds)) for kinds in counted]
    row = [line.name, line.file, *totals, " ".join(remark.sentence(language) for remark in line.remarks)]
    for key in parts:
        answer, mark = (line.answers or {}).get(key), line.marks.get(key)
        given = answer and (answer.prediction or "&".join(map("=".join, (answer.settings or {}).items())))
        row += [Message(f"lessons.marks.mark.{mark}").sentence(language) if mark else "", given or ""]
    return row
