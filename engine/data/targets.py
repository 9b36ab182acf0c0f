"""The target is the column to predict. It decides the task: a number to come near, or a class to pick."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..messages import InputError
from .columns import as_floats

Task = Literal["regression", "classification"]

MAX_CLASSES = 200


def infer_task(target: pd.Series) -> Task:
    """Words, two values, or codes such as 0, 1, 2 that keep coming back, are classes."""
    if target.dtype.kind not in "iuf":
        return "classification"
    values = np.unique(target.dropna())
    counts_up = len(values) > 0 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    are_codes = counts_up and len(values) <= min(20, target.count() / 2)
    return "classification" if are_codes or len(values) == 2 < target.count() else "regression"


def from_one_hot(frame: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """Several 0/1 columns as one column of classes, each named after the column that holds its 1."""
    marks = frame[list(columns)].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    blank = frame[list(columns)].isna().all(axis=1).to_numpy()
    one_hot = np.isin(marks, (0, 1)).all(axis=1) & (marks.sum(axis=1) == 1)
    if not (one_hot | blank).all():
        raise InputError("data.not_one_hot", columns=list(columns), row=int((one_hot | blank).argmin()) + 1)
    return pd.Series(np.array(columns)[marks.argmax(axis=1)], frame.index, "str").mask(blank)


def find_classes(target: pd.Series) -> tuple[Any, ...]:
    """In sorted order."""
    if target.dtype.kind == "f":
        as_floats(target)
    found = target.dropna().unique().tolist()
    if len(found) > MAX_CLASSES:
        raise InputError("data.too_many_classes", column=target.name, count=len(found), limit=MAX_CLASSES)
    if len(found) < 2:
        raise InputError("data.one_class", column=target.name, value=str(found[0]))
    # A gap turns a column of whole numbers into floats, but its classes are still 0 and 1.
    if all(isinstance(label, float) and label.is_integer() for label in found):
        found = [int(label) for label in found]
    return tuple(sorted(found, key=lambda label: (isinstance(label, str), label)))


def encode_target(target: pd.Series, classes: tuple[Any, ...]) -> np.ndarray:
    """A float for each row: the value itself, or its class's index."""
    if not classes:
        return as_floats(target)
    indexes = pd.Index(classes, dtype=object).get_indexer(pd.Index(target, dtype=object))
    if (indexes < 0).any():
        raise InputError("data.unseen_class", column=target.name, value=str(target.iloc[indexes.argmin()]))
    return indexes.astype(np.float64)
