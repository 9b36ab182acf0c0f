"""From a lesson's file to a Lesson. Teachers keep these files: docs/lesson-files.md is a promise.

Nothing is trained here, so reading is quick. What only a run can show is in checking.py.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from engine import InputError, Message, Upload
from engine.data.builtin import LAB_RUNS
from engine.experiment import digest_of
from engine.stored import links
from engine.thresholds import EVEN_ODDS

from ..controls.fields import is_made_on_charts
from ..files import UploadedFile
from . import choices, controls
from .conditions import Condition
from .keys import ChallengeKeys, LessonKeys, Link, QuestionKeys, TableKeys, misshapen, unknown
from .lesson import LAYER_PARTS, Challenge, Choice, Lesson, Question
from .measures import MEASURES, TEXTS, WORDS, Trial
from .shows import PICTURES
from .snippets import SNIPPETS
from .text import Text, blanks_of
from .verdicts import GOAL_MEASURES

VERSION = 1
SUFFIX = ".toml"
MAX_MB = 2
MAX_BYTES = MAX_MB * 2**20
# The parser's time and memory grow with the square of a key's depth, as in a.b.c.d = 1.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")
MOST_MISTAKES = 10
OTHERWISE = "otherwise"
# The parameters of a link that a lesson's own table stands in for.
FILE_PARAMETERS = {"file", "digest", "test_file", "test_digest"}
CONTROLS = (
    *(name for name in links.SETTINGS if not is_made_on_charts(name)),
    *LAYER_PARTS,
    "left_out",
    "threshold",
)


class Mistakes(InputError):
    """All that is wrong with a lesson. Each of `found` names its place in the file."""

    def __init__(self, found: Sequence[Message]) -> None:
        super().__init__("lessons.file.mistakes", count=len(found))
        self.found = list(found[:MOST_MISTAKES])


def placed(place: Sequence[str | int], problem: Message) -> Message:
    """`place` is a path of keys, such as ("part", 1, "goal"), which reads "part 2 › goal"."""
    path = "".join(f" {key + 1}" if isinstance(key, int) else f" › {key}" for key in place)
    bare = Message(problem.code, **problem.values)
    return Message("lessons.file.at", place=path.removeprefix(" › "), problem=bare)


def read(content: bytes) -> Lesson:
    """Raises Mistakes."""
    reader = _Reader()
    lesson = reader.lesson(_parsed(content))
    if reader.mistakes or lesson is None:
        raise Mistakes(reader.mistakes)
    return lesson


def _parsed(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise Mistakes([Message("lessons.file.too_large", limit=MAX_MB)])
    try:
        text = content.decode("utf-8-sig")
        if _ENDLESS_KEY.search(text):
            raise RecursionError
        parsed = tomllib.loads(text)
    except UnicodeDecodeError:
        raise Mistakes([Message("lessons.file.not_utf8")]) from None
    except RecursionError:
        raise Mistakes([Message("lessons.file.too_deep")]) from None
    except ValueError as failure:
        raise Mistakes([Message("lessons.file.not_toml", reason=str(failure))]) from None
    version = parsed.get("version")
    if type(version) is not int or version < 1:
        raise Mistakes([Message("lessons.file.no_version")])
    if version > VERSION:
        raise Mistakes([Message("lessons.file.newer", version=version, known=VERSION)])
    return parsed


class _Reader:
    """It carries on after a mistake, so that a teacher hears of several at once."""

    def __init__(self) -> None:
        self.mistakes: list[Message] = []
        self.place: tuple[str | int, ...] = ()

    @contextmanager
    def at(self, *keys: str | int) -> Iterator[None]:
        outer, self.place = self.place, (*self.place, *keys)
        try:
            yield
        except InputError as problem:
            self.mistakes.append(placed(self.place, problem))
        finally:
            self.place = outer

    def shaped(self, kind: Any, entry: Mapping[str, Any]) -> Any:
        try:
            return kind.model_validate(entry)
        except ValidationError as failure:
            for error in failure.errors()[:MOST_MISTAKES]:
                keys = [key for key in error["loc"] if key not in ("[key]", "int", "float", "str")]
                self.mistakes.append(placed((*self.place, *keys), misshapen(kind, error)))
            return None

    def lesson(self, parsed: Mapping[str, Any]) -> Lesson | None:
        file: LessonKeys | None = self.shaped(LessonKeys, parsed)
        if file is None:
            return None
        files, link = _own_table(file.table)
        parts: list[Question | Challenge] = []
        with self.at("code"):
            for name in file.code:
                _check_among(name, SNIPPETS)
        with self.at("settings"):
            _trial(file.settings, link, file.row)
        for index, entry in enumerate([] if self.mistakes else file.part):
            with self.at("part", index):
                if part := self.part(entry, file, link):
                    if part.name in [earlier.name for earlier in parts]:
                        raise InputError("lessons.file.repeated", name=part.name)
                    parts.append(part)
        return Lesson(
            slug=file.slug,
            title=self.text("title", file.title, set()),
            summary=self.text("summary", file.summary, set()),
            topic=self.text("topic", file.topic, set()) if file.topic else None,
            week=file.week,
            parts=tuple(parts),
            code=tuple(file.code),
            test_curve=file.test_curve,
            files=files,
        )

    def part(self, entry: Mapping[str, Any], file: LessonKeys, table: Link) -> Question | Challenge | None:
        is_challenge = not entry.keys().isdisjoint(("task", "goal", "solution"))
        if (shape := self.shaped(ChallengeKeys if is_challenge else QuestionKeys, entry)) is None:
            return None
        link, before = file.settings | shape.settings, len(self.mistakes)
        common = {
            "name": shape.name,
            "controls": tuple(dict.fromkeys(shape.controls)),
            "picture": shape.picture,
        }
        with self.at("settings"):
            common["start"] = _trial(link, table, file.row)
        if shape.other is not None and len(self.mistakes) == before:
            with self.at("other"):
                common["other"] = _trial(link | shape.other, table, file.row)
        with self.at("controls"):
            for name in shape.controls:
                _check_among(name, CONTROLS)
        with self.at("picture"):
            _check_among(shape.picture or "weights", PICTURES)
        if len(self.mistakes) > before:
            return None
        deciding = [link, table.get("digest"), shape.other, sorted(shape.controls), file.row]
        names = {*MEASURES, *(f"other_{name}" for name in MEASURES if shape.other is not None)}
        if is_challenge:
            return self.challenge(shape, common | {"edition": _edition(deciding, shape.goal)}, names)
        rules = shape.choices or [[choice.name, choice.when] for choice in shape.choice]
        return self.question(shape, common | {"edition": _edition(deciding, rules)}, names)

    def question(self, shape: QuestionKeys, common: dict[str, Any], names: set[str]) -> Question:
        offered: list[Choice] = []
        if (shape.choices is None) == (not shape.choice) or len(shape.choice) == 1:
            raise InputError("lessons.file.no_choices")
        with self.at("choices"):
            if shape.choices is not None:
                _check_among(shape.choices, choices.SETS)
                offered += choices.named(shape.choices)
                for when in (when for choice in offered for when in choice.when or ()):
                    _check_names(when.names, names)
        for index, choice in enumerate(shape.choice):
            with self.at("choice", index):
                name = choice.name or "abcdef"[index]
                if name in [earlier.name for earlier in offered]:
                    raise InputError("lessons.file.repeated", name=name)
                rules = [rule for rule in choice.when or () if rule != OTHERWISE]
                conditions = None if choice.when is None else self.conditions("when", rules, names)
                offered.append(Choice(name, self.text("text", choice.text, names), conditions))
        with self.at("lab"):
            if shape.lab is not None:
                _check_among(shape.lab, LAB_RUNS)
                printed, own = LAB_RUNS[shape.lab], common["start"].experiment
                if (printed.dataset, printed.settings) != (getattr(own.source, "name", ""), own.settings):
                    raise InputError("lessons.file.not_the_lab")
        common |= {key: self.text(key, getattr(shape, key), names) for key in ("intro", "question", "answer")}
        return Question(**common, choices=tuple(offered), lab=shape.lab)

    def challenge(self, shape: ChallengeKeys, common: dict[str, Any], names: set[str]) -> Challenge:
        goal, solution = self.conditions("goal", shape.goal, names), {}
        with self.at("goal"):
            for condition in goal:
                _check_among(condition.measure, GOAL_MEASURES)
        for name, text in shape.solution.items():
            with self.at("solution", name):
                _check_among(name, controls.EDITABLE)
                solution[name] = controls.read_edit(name, text)
        names = names | {f"goal_{condition.measure}" for condition in goal}
        common |= {key: self.text(key, getattr(shape, key), names) for key in ("task", "result", "success")}
        challenge = Challenge(**common, goal=goal, solution=solution, show_limit=shape.show_limit)
        with self.at("solution"):
            if not challenge.offers(solution):
                raise InputError("lessons.file.no_control", controls=list(challenge.controls) or "–")
        return challenge

    def conditions(self, key: str, rules: Sequence[str], names: set[str]) -> tuple[Condition, ...]:
        found, numbers = [], {name for name in names if name.removeprefix("other_") not in TEXTS}
        for rule in rules:
            with self.at(key):
                condition = Condition.read(rule)
                _check_names(condition.names, numbers)
                if (condition.against or "").removeprefix("other_") in WORDS:
                    raise InputError("lessons.file.bad_condition", text=rule)
                found.append(condition)
        return tuple(found)

    def text(self, key: str, by_language: Mapping[str, str], names: set[str]) -> Text:
        for language, template in by_language.items():
            with self.at(f"{key}.{language}" if len(by_language) > 1 else key):
                blanks = set(blanks_of(template))
                if blanks and not names:
                    raise InputError("lessons.file.no_blanks")
                _check_names(blanks, names)
        return Text(by_language)


def _own_table(table: TableKeys | None) -> tuple[dict[str, UploadedFile], dict[str, str]]:
    """Its files by digest, and the parameters by which a link would name them."""
    files: dict[str, UploadedFile] = {}
    link: dict[str, str] = {}
    for prefix, rows in (("", table.rows), ("test_", table.test_rows)) if table else ():
        if table and rows is not None:
            file = UploadedFile(prefix + table.name, rows.encode())
            files[digest := digest_of(file.content)] = file
            link |= {f"{prefix}file": file.name, f"{prefix}digest": digest}
    return files, link


def _trial(link: Link, table: Link, row: Mapping[str, float | str]) -> Trial:
    for name in link:
        _check_among(name, [*sorted(links.PARAMETERS - FILE_PARAMETERS), "threshold"])
    usual = {"v": "2"} | ({"dataset": links.UPLOAD} if table else {})
    experiment, problems = links.from_query(usual | link | table)
    if problems:
        raise problems[0].values.get("problem", problems[0])
    if isinstance(experiment.source, Upload) and not (table and experiment.source.target):
        raise InputError("lessons.file.no_target" if table else "lessons.file.no_table")
    threshold = controls.read_edit("threshold", link["threshold"]) if "threshold" in link else EVEN_ODDS
    return Trial(experiment, threshold, tuple(row.items()))


def _edition(*deciding: Any) -> str:
    return digest_of(json.dumps(deciding, sort_keys=True).encode())[:8]


def _check_names(used: set[str], known: set[str]) -> None:
    for name in sorted(used - known):
        if name.startswith("other_") and name.removeprefix("other_") in known:
            raise InputError("lessons.file.no_other", name=name)
        _check_among(name, sorted(known))


def _check_among(name: str, known: Any) -> None:
    if name not in known:
        raise unknown(name, list(known))
