"""The target is the column to predict. It decides the task: a number to come near, or a class to pick."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from ..messages import InputError

if TYPE_CHECKING:
    from pandas import Series

Task = Literal["regression", "classification"]

MAX_CLASSES = 200
MOST_CLASS_CODES = 20


def check_task(task: object) -> None:
    if task not in (None, *get_args(Task)):
        raise InputError("settings.not_a_choice", name="task", value=task, choices=get_args(Task))


def infer_task(target: np.ndarray | Series) -> Task:
    """Words, two values, or codes such as 0, 1, 2 that keep coming back, are classes."""
    if target.dtype.kind not in "iuf":
        return "classification"
    numbers = np.asarray(target, np.float64)
    present = numbers[~np.isnan(numbers)]
    values = np.unique(present)
    counts_up = len(values) > 0 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    are_codes = counts_up and len(values) <= min(MOST_CLASS_CODES, len(present) / 2)
    return "classification" if are_codes or len(values) == 2 < len(present) else "regression"


def hot_columns(marks: np.ndarray, blank: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """For rows x columns of 0 and 1, the column that holds each row's 1."""
    fine = blank | (np.isin(marks, (0, 1)).all(axis=1) & (marks.sum(axis=1) == 1))
    if not fine.all():
        raise InputError("data.not_one_hot", columns=list(names), row=int(fine.argmin()) + 1)
    return marks.argmax(axis=1)


def sorted_classes(target: str, found: list[Any]) -> tuple[Any, ...]:
    if len(found) > MAX_CLASSES:
        raise InputError("data.too_many_classes", column=target, count=len(found), limit=MAX_CLASSES)
    if len(found) < 2:
        raise InputError("data.one_class", column=target, value=str(found[0]))
    # A gap turns a column of whole numbers into floats, but its classes are still 0 and 1.
    if all(isinstance(label, float) and label.is_integer() for label in found):
        found = [int(label) for label in found]
    return tuple(sorted(found, key=lambda label: (isinstance(label, str), label)))


def class_indexes(target: str, found: list[Any], codes: np.ndarray, classes: tuple[Any, ...]) -> np.ndarray:
    """Each row's class, given as a place in `found` or as -1 for a gap, as its place in `classes` or NaN."""
    indexes = {label: index for index, label in enumerate(classes)}
    for label in found:
        if label not in indexes:
            raise InputError("data.unseen_class", column=target, value=str(label))
    return np.array([*(indexes[label] for label in found), np.nan])[codes]


def class_array(classes: Sequence[Any]) -> np.ndarray:
    """Words stay Python's strings, as in a frame."""
    return np.array(classes, object if any(isinstance(label, str) for label in classes) else None)


def check_enough_rows(target: str, count: int) -> None:
    if count < 2:
        raise InputError("data.too_few_rows", count=count, column=target)


def check_varies(target: str, values: np.ndarray) -> None:
    if np.nanmin(values) == np.nanmax(values):
        raise InputError("data.constant_target", column=target, value=np.nanmin(values))
