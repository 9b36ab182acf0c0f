"""A dataset is a table with roles: which column to predict, and which columns to predict it from."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from ..messages import InputError, Message
from .columns import as_floats, as_labels, as_numbers, kind_of, lookalikes, typed
from .limits import MAX_CELLS, MAX_INPUTS, MAX_ROWS
from .targets import Task, encode_target, find_classes, from_one_hot, infer_task


@dataclass(frozen=True, eq=False)
class Dataset:
    """Raw values: nothing here is split, filled or scaled yet. Build one with `from_frame`."""

    frame: pd.DataFrame  # the inputs and the target, indexed by each row's position in the original table
    target: str
    inputs: tuple[str, ...]
    categorical: tuple[str, ...]  # the inputs that get one column for each category
    classes: tuple[Any, ...]  # empty for regression
    test: pd.DataFrame | None = None
    notes: tuple[Message, ...] = ()
    preparations: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    # The frame again, as plain arrays where it holds numbers. On a small table, pandas is slower than training.
    columns: dict[str, pd.Series | np.ndarray] = field(init=False, repr=False)
    actual: np.ndarray = field(init=False, repr=False)  # the target's values, or each class's index

    def __post_init__(self) -> None:
        numbers = self.frame.select_dtypes(np.float64)
        arrays = dict(zip(numbers.columns.tolist(), numbers.to_numpy().T, strict=True))
        columns = {name: arrays[name] if name in arrays else self.frame[name] for name in self.inputs}
        object.__setattr__(self, "columns", columns)
        object.__setattr__(self, "actual", encode_target(self.frame[self.target], self.classes))

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        target: Hashable | Sequence[str],
        task: Task | None = None,
        test: pd.DataFrame | None = None,
        *,
        left_out: Sequence[str] = (),
        categorical: Sequence[str] = (),
        text: Sequence[str] = (),
    ) -> "Dataset":
        """Every column of numbers or categories is an input, unless it is `left_out`.

        `target` is a column, or a list of one-hot columns. `test` supplies the test rows. `categorical` names
        columns to treat as categories whatever they hold, and `text` those whose digits are not to be read as
        numbers.
        """
        if task not in (None, *get_args(Task)):
            raise InputError("settings.not_a_choice", name="task", value=task, choices=get_args(Task))
        if len(frame) > MAX_ROWS or frame.size > MAX_CELLS:
            raise InputError("data.too_large", rows=MAX_ROWS, cells=MAX_CELLS)
        targets = [str(name) for name in target] if isinstance(target, list | tuple) else [str(target)]
        frame, notes = with_columns(frame, [*targets, *left_out, *categorical]), list[Message]()
        answers = _target_column(frame, targets, text, notes)
        if answers.count() < 2:
            raise InputError("data.too_few_rows", count=answers.count(), column=answers.name)
        classes = _classes(answers, task or infer_task(answers))
        unused = {*targets, *left_out}
        candidates = (column for name, column in frame.items() if name not in unused)
        columns = _input_columns(candidates, categorical, text, notes)
        categories = tuple(name for name, column in columns.items() if column.dtype.kind != "f")
        _check_width(columns, categories, len(frame))
        notes += lookalikes(answers.name, classes)
        notes += [note for name in categories for note in lookalikes(name, columns[name].dropna().unique())]
        data = cls(_answered(columns, answers, notes), str(answers.name), tuple(columns), categories, classes)
        if test is not None:
            test_notes = list[Message]()
            test = _test_rows(data, test, targets, test_notes)
            notes += [Message("data.in_test_rows", note=note) for note in test_notes]
        return replace(data, test=test, notes=tuple(notes))

    def without(self, columns: Sequence[str]) -> "Dataset":
        inputs = tuple(name for name in self.inputs if name not in columns)
        if not inputs:
            raise InputError("data.no_inputs")
        return replace(
            self, inputs=inputs, categorical=tuple(name for name in self.categorical if name in inputs)
        )

    def select(self, rows: np.ndarray, test_rows: np.ndarray | None = None) -> "Dataset":
        """The same roles over some of the rows, given by position."""
        test = None if test_rows is None else self.frame.iloc[test_rows]
        return replace(self, frame=self.frame.iloc[rows], test=test)


def with_columns(frame: pd.DataFrame, needed: Sequence[str], problem: str = "data.no_column") -> pd.DataFrame:
    """The frame with text for names and positions for an index, or an error that names what it lacks."""
    frame = frame.set_axis([str(name) for name in frame.columns], axis="columns").reset_index(drop=True)
    if frame.columns.has_duplicates:
        raise InputError("data.repeated_name", column=frame.columns[frame.columns.duplicated()][0])
    if missing := [name for name in needed if name not in frame.columns]:
        raise InputError(problem, missing=missing, count=len(missing), present=list(frame.columns))
    return frame


def read_inputs(
    frame: pd.DataFrame, inputs: Sequence[str], categorical: Sequence[str], notes: list[Message]
) -> dict[str, pd.Series]:
    """Columns whose roles are already settled: those of test rows, or of rows to predict."""
    columns = {}
    for name in inputs:
        column = frame[name]
        if name in categorical:
            columns[name] = as_labels(column)
            continue
        numbers, strays = as_numbers(column) if column.count() else (column.astype(float), [])
        if numbers is None:
            row = int((column.notna() & pd.to_numeric(column, errors="coerce").isna()).argmax())
            raise InputError("data.not_a_number", column=name, row=row + 1, value=str(column.iloc[row]))
        notes += strays
        columns[name] = pd.Series(as_floats(numbers.rename(name)), copy=False)
    return columns


def _test_rows(data: Dataset, test: pd.DataFrame, targets: list[str], notes: list[Message]) -> pd.DataFrame:
    """Test rows take their types from the training rows, whatever they would look like on their own."""
    test = with_columns(test, [*data.inputs, *targets], "data.test_lacks")
    columns = read_inputs(test, data.inputs, data.categorical, notes)
    if len(targets) > 1:
        answers = _target_column(test, targets, (), notes)
    elif data.frame[data.target].dtype.kind in "iuf":
        answers = read_inputs(test, targets, (), notes)[data.target]
    else:
        answers = test[data.target]
        answers = as_labels(answers) if all(isinstance(label, str) for label in data.classes) else answers
    test = _answered(columns, answers.rename(data.target), notes)
    if test.empty:
        raise InputError("data.test_empty")
    encode_target(test[data.target], data.classes)
    return test


def _target_column(
    frame: pd.DataFrame, names: list[str], text: Sequence[str], notes: list[Message]
) -> pd.Series:
    if not names:
        raise InputError("data.no_target")
    if len(names) > 1:
        return from_one_hot(frame, names).rename(" / ".join(names))
    column = typed(frame[names[0]], text, notes)
    if column.dtype.kind in "biuf":
        return column
    return column.str.strip() if column.dtype == "str" else column.astype(object)


def _classes(answers: pd.Series, task: Task) -> tuple[Any, ...]:
    if task == "classification":
        return find_classes(answers)
    if answers.dtype.kind not in "biuf":
        raise InputError("data.target_not_numbers", column=answers.name)
    values = as_floats(answers)
    if np.nanmin(values) == np.nanmax(values):
        raise InputError("data.constant_target", column=answers.name, value=np.nanmin(values))
    return ()


def _input_columns(
    candidates: Iterable[pd.Series], categorical: Sequence[str], text: Sequence[str], notes: list[Message]
) -> dict[str, pd.Series]:
    columns, as_written = {}, {*categorical, *text}
    for written in candidates:
        name, column = str(written.name), typed(written, as_written, notes)
        kind = "categories" if name in categorical and column.count() else kind_of(column)
        if kind == "numbers":
            columns[name] = pd.Series(as_floats(column), copy=False)
        elif kind == "categories":
            columns[name] = as_labels(column)
        else:
            notes.append(Message(f"data.left_out.{kind}", column=name))
    if not columns:
        raise InputError("data.no_inputs")
    return columns


def _check_width(columns: dict[str, pd.Series], categorical: Sequence[str], rows: int) -> None:
    width = len(columns) + sum(columns[name].nunique() - 1 for name in categorical)
    if width > MAX_INPUTS:
        raise InputError("data.too_many_inputs", count=width, limit=MAX_INPUTS)
    if width * rows > MAX_CELLS:
        raise InputError("data.too_many_cells", count=width * rows, limit=MAX_CELLS)


def _answered(columns: dict[str, pd.Series], answers: pd.Series, notes: list[Message]) -> pd.DataFrame:
    """The rows that have a target. The others can neither teach nor judge."""
    frame, known = pd.DataFrame({**columns, str(answers.name): answers}), answers.notna()
    if not known.all():
        notes.append(Message("data.dropped_rows", count=int((~known).sum()), column=answers.name))
        frame = frame[known]
    for name, gaps in zip(columns, frame.isna().sum().tolist(), strict=False):
        if gaps:
            filler = "median" if frame[name].dtype.kind == "f" else "commonest"
            notes.append(Message(f"data.filled.{filler}", count=gaps, column=name))
    return frame
