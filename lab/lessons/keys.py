"""The keys of a lesson file, each with its type and limit, and the words for a value that does not fit."""

import json
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from engine import InputError, Message

MAX_PARTS, MAX_CHOICES, MAX_CONTROLS, MAX_CONDITIONS = 12, 6, 4, 6
MAX_TITLE, MAX_TEXT = 200, 2000


def _by_language(value: Any) -> Any:
    return {"en": value} if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_in_a_link(value: Any) -> Any:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


Language = Annotated[str, Field(pattern=r"^[a-z]{2}$")]
_IN_A_LANGUAGE = Field(min_length=1), BeforeValidator(_by_language)
Title = Annotated[dict[Language, Annotated[str, Field(min_length=1, max_length=MAX_TITLE)]], *_IN_A_LANGUAGE]
Words = Annotated[dict[Language, Annotated[str, Field(max_length=MAX_TEXT)]], *_IN_A_LANGUAGE]
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]
Link = dict[str, Annotated[str, BeforeValidator(_as_in_a_link)]]
Conditions = Annotated[
    list[Annotated[str, Field(max_length=100)]],
    Field(min_length=1, max_length=MAX_CONDITIONS),
    BeforeValidator(_listed),
]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class ChoiceKeys(_Entry):
    name: Name | None = None
    text: Title
    when: Conditions | None = None


class _Part(_Entry):
    name: Name
    settings: Link = {}
    other: Link | None = None
    controls: Annotated[list[str], Field(max_length=MAX_CONTROLS)] = []
    picture: str | None = None


class QuestionKeys(_Part):
    intro: Words = {}
    question: Words
    choices: str | None = None
    choice: Annotated[list[ChoiceKeys], Field(max_length=MAX_CHOICES)] = []
    answer: Words
    lab: str | None = None


class ChallengeKeys(_Part):
    task: Words
    result: Words = {}
    success: Words = {}
    goal: Conditions
    solution: Link
    show_limit: bool = False


class TableKeys(_Entry):
    name: Annotated[str, Field(max_length=100)] = "table.csv"
    rows: str
    test_rows: str | None = None


class LessonKeys(_Entry):
    version: int
    slug: Name
    title: Title
    summary: Title = {}
    week: Annotated[int, Field(ge=1, le=52)] | None = None
    topic: Title | None = None
    code: Annotated[list[str], Field(max_length=4)] = []
    test_curve: bool = True
    row: dict[str, int | float | str] = {}
    table: TableKeys | None = None
    settings: Link = {}
    part: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=MAX_PARTS)]


def unknown(name: str, known: list[str]) -> InputError:
    if close := get_close_matches(name[:60], known, 1):
        return InputError("lessons.file.misspelled", name=name, close=close[0])
    return InputError("lessons.file.unknown", name=name, known=known)


def misshapen(kind: Any, error: Any) -> Message:
    fault, facts, path = error["type"], error.get("ctx", {}), error["loc"]
    if fault == "extra_forbidden":
        owner = kind if len(path) == 1 else ChoiceKeys if path[0] == "choice" else TableKeys
        return unknown(path[-1], list(owner.model_fields))
    if fault == "missing":
        return Message("lessons.file.missing")
    if fault in ("too_long", "string_too_long"):
        return Message(f"lessons.file.{fault}", limit=facts["max_length"])
    if fault == "string_pattern_mismatch":
        return Message("lessons.file.bad_language" if "[key]" in path else "lessons.file.bad_name")
    if fault.startswith(("greater", "less")):
        return Message("lessons.file.out_of_range", value=str(error["input"]))
    wanted = fault.removesuffix("_type").removeprefix("string_")
    known = wanted in ("string", "int", "float", "bool", "list", "too_short")
    return Message(f"lessons.file.wanted.{wanted}" if known else "lessons.file.wanted.table")
