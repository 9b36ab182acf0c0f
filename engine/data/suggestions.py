"""A file does not say which column to predict, but people lay out tables in a few usual ways.

These are first guesses, each with its reason. `Dataset.from_frame` makes none of them by itself.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..messages import InputError, Message
from .columns import as_floats, kind_of
from .dataset import Dataset
from .targets import MAX_CLASSES, Task, infer_task

MOST_TRIES = 30
_CLASS_NAMES = "class|label|species|variety|diagnosis|클래스|레이블|라벨|품종"
_ANSWER_NAMES = f"target|{_CLASS_NAMES}|outcome|정답|타깃|타겟"
# In order of trust: names that mean "the answer", things that people often predict, and endings.
_TARGET_NAMES = (
    re.compile(rf"{_ANSWER_NAMES}|y|output|response|result|결과"),
    re.compile(r"survived|churn|exited|quality|mpg|(sale |house )?price|close|sales|가격|종가|합격 ?여부"),
    re.compile(rf".* ({_ANSWER_NAMES})"),
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WORDED_DATE = rf"(?:\d\d?[ -]{_MONTH}|{_MONTH} \d\d?),?[ -]\d{{2,4}}|\d{{4}}년 ?\d\d?월 ?\d\d?일"
_ID_NAME = re.compile(r"id( .*)?|.* id|uuid|아이디|학번|사번")
_COUNTER_NAME = re.compile(
    r"(.* )?(no|nr)( .*)?|(row|serial|record|sample|case)( code)?( ?(number|num|name)s?)?"
    r"|index|idx|obs|number|unnamed 0|.*번호|순번|연번|"
)


@dataclass(frozen=True)
class Suggestion:
    target: tuple[str, ...]
    task: Task | None
    left_out: tuple[str, ...]
    reason: Message
    passed_over: Message | None = None  # why a likelier target could not be used

    @property
    def is_blind(self) -> bool:
        """Whether nothing but its place speaks for the target, so that the user should be asked."""
        return self.reason.code == "data.guess.last"


def suggest(frame: pd.DataFrame) -> Suggestion:
    """The likeliest target that can be used. If none can, the error says what is wrong with the likeliest."""
    unfit, failures = unfit_inputs(frame), list[tuple[str, InputError]]()
    for target, reason in _likely_targets(frame, unfit):
        left_out = tuple(name for name in unfit if name not in target)
        try:
            _try_target(frame, target, left_out)
        except InputError as problem:
            failures.append((target[0], problem))
            if len(failures) == MOST_TRIES:
                break
            continue
        passed_over = None
        if failures:
            likeliest, fault = failures[0]
            passed_over = Message("data.guess.passed_over", column=likeliest, chosen=target, problem=fault)
        return Suggestion(target, suggest_task(frame, target), left_out, reason, passed_over)
    # That a column of names is no target explains little, if another column had a fault of its own.
    raise min((fault for _, fault in failures), key=lambda fault: fault.code == "data.guess.target_is_text")


def suggest_task(frame: pd.DataFrame, target: Sequence[str]) -> Task:
    """As `infer_task`, except that whole numbers in a column named "class" are classes, however they count."""
    if len(target) > 1:
        return "classification"
    column = frame[target[0]]
    if column.dtype.kind in "if" and re.fullmatch(f"(.* )?({_CLASS_NAMES})", _words(target[0])):
        values = column.dropna().unique()
        if len(values) <= min(MAX_CLASSES, len(column) / 2) and (values == values.round()).all():
            return "classification"
    return infer_task(column)


def unfit_inputs(frame: pd.DataFrame) -> dict[str, Message]:
    """Columns that a dataset would take as inputs but is better off without, and why."""
    ids, unfit = {}, {}
    for place, name in enumerate(frame.columns):
        column = frame[name]
        if _is_id(column, place, frame.shape[1]):
            ids[name] = Message("data.left_out.id", column=name)
        elif _is_worded_date(column):
            ids[name] = Message("data.left_out.dates", column=name)
        elif column.dtype.kind == "f":
            try:
                as_floats(column)
            except InputError as problem:
                unfit[name] = Message("data.left_out.infinite", **problem.values)
    # A target and one input must remain.
    return ids | unfit if frame.shape[1] - len(ids) >= 2 else unfit


def _is_worded_date(column: pd.Series) -> bool:
    """Days repeat, so "1 Mar 2026" can pass for a category. It stays one to `kind_of`, since stored links use it."""
    if column.dtype.kind != "O":
        return False
    written = column.head(200).dropna().astype("str")
    return (
        bool(written.str.fullmatch(_WORDED_DATE, case=False).mean() > 0.9) and kind_of(column) == "categories"
    )


def _is_id(column: pd.Series, place: int, width: int) -> bool:
    words = _words(str(column.name))
    named, numbered = _ID_NAME.fullmatch(words), _COUNTER_NAME.fullmatch(words)
    nameless = place == 0 and words == "column 1" and width > 3 and len(column) >= 10
    if not (named or numbered or nameless) or column.dtype.kind not in "if":
        return False
    values = column.dropna().to_numpy()
    if len(values) < 2 or (values != values.round()).any():
        return False
    distinct = len(np.unique(values))
    if nameless:
        return distinct == len(values) and bool((np.diff(values) == 1).all())
    # "class_id" has few values, and "no of rooms" repeats.
    return distinct == len(values) or (bool(named) and distinct > 20)


def _words(name: str) -> str:
    """PassengerId, passenger_id and "Passenger ID" all become "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _likely_targets(
    frame: pd.DataFrame, unfit: dict[str, Message]
) -> Iterator[tuple[tuple[str, ...], Message]]:
    names = [name for name in frame.columns if name not in unfit or unfit[name].code != "data.left_out.id"]
    words = {name: _words(name) for name in names}
    if {"x", "y", "z"} <= set(words.values()):  # Here y is a coordinate.
        words = {name: word for name, word in words.items() if word != "y"}
    if group := _one_hot_ending(frame[names[1:][-MAX_CLASSES:]]):
        words = {name: word for name, word in words.items() if name not in group}
    # A class is as often a ticket's or a building's. The answer stands at an end, and a longer name only last.
    words = {
        name: word
        for name, word in words.items()
        if not word.endswith("class") or name == names[-1] or (name, word) == (names[0], "class")
    }
    for pattern in _TARGET_NAMES:
        for name in reversed(words):
            if pattern.fullmatch(words[name]):
                yield (name,), Message("data.guess.named", column=name)
    if group:
        yield group, Message("data.guess.one_hot", columns=group)
    first, last = frame[names[0]], frame[names[-1]]
    ends_in_numbers = last.dtype.kind in "if" and infer_task(last) == "regression"
    if len(names) > 2 and ends_in_numbers and kind_of(first) == "dates" and first.is_unique:
        if frame[names[1]].dtype.kind in "if" and infer_task(frame[names[1]]) == "regression":
            yield (names[1],), Message("data.guess.series", column=names[1])
    elif (
        first.dtype.kind in "if"
        and not last.hasnans
        and kind_of(last) in ("free_text", "many_categories")
        and len(frame) > 20
    ):
        yield (names[0],), Message("data.guess.first", column=names[0])
    for name in reversed(names):
        yield (name,), Message("data.guess.last", column=name)


def _one_hot_ending(frame: pd.DataFrame) -> tuple[str, ...]:
    """The last columns, if each row has a 1 in exactly one of them."""
    ones = np.zeros(len(frame))
    for count, name in enumerate(reversed(frame.columns), 1):
        column = frame[name]
        if column.dtype.kind not in "if" or not column.isin((0, 1)).all():
            break
        ones += column.to_numpy()
        if count > 1 and (ones == 1).all():
            return tuple(frame.columns[-count:])
    return ()


def check_target(frame: pd.DataFrame, target: Sequence[str]) -> None:
    """A class that never comes up again can be neither learned nor tested."""
    if len(target) == 1 and len(frame) > 10 and kind_of(frame[target[0]]) in ("dates", "free_text"):
        raise InputError("data.guess.target_is_text", column=target[0])


def _try_target(frame: pd.DataFrame, target: tuple[str, ...], left_out: tuple[str, ...]) -> None:
    """Make a dataset with just one input, which is quick however wide the table is."""
    check_target(frame, target)
    others = [name for name in frame.columns if name not in target and name not in left_out]
    usable = (name for name in others if kind_of(frame[name]) in ("numbers", "categories"))
    varying = next((name for name in usable if frame[name].nunique() > 1), None)
    if varying is None and left_out:
        # Say what is wrong with the only input, if it was left out for an infinite value.
        for name in left_out:
            as_floats(frame[name])
    columns = [*target] if varying is None else [varying, *target]
    Dataset.from_frame(frame[columns], target, suggest_task(frame, target), text=columns)
