"""From a pandas frame to a dataset's plain arrays, and back. Each column's role is settled on the way."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..messages import InputError, Message
from .columns import (
    MAX_CATEGORIES,
    as_codes,
    as_floats,
    as_numbers,
    in_one_spelling,
    kind_of,
    lookalikes,
    typed,
)
from .dataset import Dataset, answered, with_test_rows
from .inputs import Gaps, Inputs, as_number
from .limits import check_encoded_size, check_table_size
from .targets import (
    Task,
    check_enough_rows,
    check_task,
    check_varies,
    class_array,
    class_indexes,
    hot_columns,
    infer_task,
    sorted_classes,
)


def build(
    frame: pd.DataFrame,
    target: Hashable | Sequence[str],
    task: Task | None,
    test: pd.DataFrame | None,
    left_out: Sequence[str],
    categorical: Sequence[str],
    text: Sequence[str],
    gaps: Gaps,
    copy: bool,
) -> Dataset:
    check_task(task)
    check_table_size(*frame.shape)
    targets = [str(name) for name in target] if isinstance(target, list | tuple) else [str(target)]
    frame, notes = with_columns(frame, [*targets, *left_out, *categorical]), list[Message]()
    answers = _target_column(frame, targets, text, notes)
    name = str(answers.name)
    check_enough_rows(name, answers.count())
    unknown = [as_number(value) for column, value in gaps if column == name]
    classes = _classes(answers, task or infer_task(answers[~answers.isin(unknown)] if unknown else answers))
    skipped = {*targets, *left_out}
    candidates = (column for name, column in frame.items() if name not in skipped)
    rows = _plain(*_input_columns(candidates, categorical, text, notes), notes, copy)
    notes += lookalikes(name, classes)
    notes += [note for column, labels in rows.labels.items() for note in lookalikes(column, labels)]
    unused = tuple(column for column in frame.columns if column not in rows.columns and column != name)
    data = _dataset(rows, answers, classes, notes, unused)
    data.check_size()
    data = answered(data)
    if test is None:
        return data
    check_encoded_size(len(data) + len(test), data.width, len(classes))
    return with_test_rows(data, _test_rows(data, test, targets, answers.dtype.kind in "iuf"))


def as_frame(data: Dataset) -> pd.DataFrame:
    answers = class_array(data.classes)[data.actual.astype(int)] if data.classes else data.actual
    index = pd.Index(data.row_numbers - 1)
    return pd.DataFrame({**_as_series(data), data.target: answers}).set_axis(index)


def _as_series(rows: Inputs) -> dict[str, pd.Series]:
    return {
        name: pd.Series(
            pd.array(rows.labels[name], "str").take(column, allow_fill=True)
            if name in rows.labels
            else column,
            name=name,
        )
        for name, column in rows.columns.items()
    }


def with_columns(frame: pd.DataFrame, needed: Sequence[str], problem: str = "data.no_column") -> pd.DataFrame:
    """The frame with text for names and positions for an index, or an error that names what it lacks."""
    frame = frame.set_axis([str(name) for name in frame.columns], axis="columns").reset_index(drop=True)
    if frame.columns.has_duplicates:
        raise InputError("data.repeated_name", column=frame.columns[frame.columns.duplicated()][0])
    if missing := [name for name in needed if name not in frame.columns]:
        raise InputError(problem, missing=missing, count=len(missing), present=list(frame.columns))
    return frame


def read_inputs(
    frame: pd.DataFrame, inputs: Sequence[str], categorical: Collection[str], notes: list[Message]
) -> Inputs:
    """Columns whose roles are already settled: those of test rows, or of rows to predict."""
    frame = with_columns(frame, inputs, "data.rows_lack")
    return _plain(
        {name: frame[name] if name in categorical else _numbers(frame[name], notes) for name in inputs},
        categorical,
        notes,
    )


def _numbers(column: pd.Series, notes: list[Message]) -> pd.Series:
    numbers, strays = as_numbers(column) if column.count() else (column.astype(float), [])
    if numbers is None:
        row = int((column.notna() & pd.to_numeric(column, errors="coerce").isna()).argmax())
        raise InputError("data.not_a_number", column=column.name, row=row + 1, value=str(column.iloc[row]))
    notes += strays
    return numbers.rename(str(column.name))


def _plain(
    series: Mapping[str, pd.Series], categorical: Collection[str], notes: list[Message], copy: bool = True
) -> Inputs:
    columns, labels = {}, {}
    for name, column in series.items():
        if name in categorical:
            columns[name], labels[name] = as_codes(column, notes)
        else:
            # A copy, so that a later edit of the frame changes no run, and the frame can be freed.
            columns[name] = as_floats(column).copy() if copy else as_floats(column)
    return Inputs(columns, labels, np.arange(1, len(column) + 1))


def _dataset(
    rows: Inputs, answers: pd.Series, classes: tuple[Any, ...], notes: list[Message], unused: tuple[str, ...]
) -> Dataset:
    name = str(answers.name)
    if classes:
        codes, found = answers.factorize()
        actual = class_indexes(name, found.tolist(), codes, classes)
    else:
        actual = as_floats(answers).copy()
    return Dataset(
        rows.columns, rows.labels, rows.row_numbers, name, actual, classes, None, tuple(notes), unused
    )


def _test_rows(data: Dataset, test: pd.DataFrame, targets: list[str], target_is_numbers: bool) -> Dataset:
    """Test rows take their types from the training rows, whatever they would look like on their own."""
    test, notes = with_columns(test, [*data.inputs, *targets], "data.test_lacks"), list[Message]()
    rows = read_inputs(test, data.inputs, data.labels, notes).spelled_as(data.labels)
    if len(targets) > 1:
        answers = _target_column(test, targets, (), notes)
    elif target_is_numbers:
        answers = _numbers(test[data.target], notes)
    else:
        answers = test[data.target]
        if all(isinstance(label, str) for label in data.classes):
            answers = in_one_spelling(answers, notes, data.classes)
    return _dataset(rows, answers.rename(data.target), data.classes, notes, data.unused)


def _target_column(
    frame: pd.DataFrame, names: list[str], text: Sequence[str], notes: list[Message]
) -> pd.Series:
    if not names:
        raise InputError("data.no_target")
    if len(names) > 1:
        return _from_one_hot(frame, names).rename(" / ".join(names))
    column = typed(frame[names[0]], text, notes)
    if column.dtype.kind in "biuf":
        return column
    column = column if column.dtype == "str" else column.astype(object)
    return in_one_spelling(column, notes) if pd.api.types.infer_dtype(column) == "string" else column


def _from_one_hot(frame: pd.DataFrame, names: list[str]) -> pd.Series:
    """Several 0/1 columns as one column of classes, each named after the column that holds its 1."""
    marks = frame[names].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    blank = frame[names].isna().all(axis=1).to_numpy()
    return pd.Series(np.array(names)[hot_columns(marks, blank, names)], frame.index, "str").mask(blank)


def _classes(answers: pd.Series, task: Task) -> tuple[Any, ...]:
    name = str(answers.name)
    if task == "classification":
        if answers.dtype.kind == "f":
            as_floats(answers)
        return sorted_classes(name, answers.dropna().unique().tolist())
    if answers.dtype.kind not in "biuf":
        raise InputError("data.target_not_numbers", column=name)
    check_varies(name, as_floats(answers))
    return ()


def _input_columns(
    candidates: Iterable[pd.Series], categorical: Sequence[str], text: Sequence[str], notes: list[Message]
) -> tuple[dict[str, pd.Series], set[str]]:
    """The columns that can be inputs, and which of them hold categories."""
    columns, categories, as_written = {}, set(), {*categorical, *text}
    for written in candidates:
        name, column = str(written.name), typed(written, as_written, notes)
        kind = "categories" if name in categorical and column.count() else kind_of(column)
        if kind in ("numbers", "categories"):
            columns[name] = column
        else:
            notes.append(Message(f"data.left_out.{kind}", column=name, limit=MAX_CATEGORIES))
        if kind == "categories":
            categories.add(name)
    if not columns:
        raise InputError("data.no_inputs")
    return columns, categories
