"""Datasets and rows to predict from NumPy arrays, with no pandas. An array of words is a column of categories."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..messages import InputError
from .dataset import Dataset, answered, with_test_rows
from .inputs import GAP, Inputs, as_label, as_number, measurable
from .limits import check_table_size
from .targets import (
    Task,
    check_enough_rows,
    check_task,
    check_varies,
    class_indexes,
    hot_columns,
    infer_task,
    sorted_classes,
)

# A table by its columns. Where it has a target, that is the last one.
type Columns = dict[str, np.ndarray]


def named(x: ArrayLike, y: ArrayLike) -> Columns:
    inputs, answers = _matrix(x), _matrix(y)
    if len(inputs) != len(answers):
        raise InputError("data.unequal_rows", x=len(inputs), y=len(answers))
    check_table_size(*inputs.shape)
    if answers.shape[1] != 1:
        names = [f"y{index}" for index in range(answers.shape[1])]
        # As words, which are never taken for a quantity.
        digits = len(str(len(names) - 1))
        answers = np.strings.zfill(hot_columns(answers, np.array(False), names).astype(str), digits)
    columns = {f"x{index}": _numbers(f"x{index}", column) for index, column in enumerate(inputs.T)}
    return columns | {"y": answers.ravel()}


def build(table: Columns, task: Task | None = None, test: Columns | None = None) -> Dataset:
    check_task(task)
    *inputs, target = table
    if not inputs:
        raise InputError("data.no_inputs")
    answers = table[target]
    check_enough_rows(target, int((~_missing(answers)).sum()))
    classes: tuple[Any, ...] = ()
    if (task or infer_task(answers)) == "classification":
        classes = sorted_classes(target, _factorized(target, answers)[0])
    else:
        check_varies(target, _numbers(target, answers))
    categorical = [name for name in inputs if table[name].dtype.kind == "U"]

    def dataset(columns: Columns) -> Dataset:
        rows, answers = read_inputs(columns, inputs, categorical), columns[target]
        actual = (
            class_indexes(target, *_factorized(target, answers), classes)
            if classes
            else _numbers(target, answers)
        )
        return Dataset(rows.columns, rows.labels, rows.row_numbers, target, actual, classes)

    data = answered(dataset(table))
    data.check_size()
    if test is not None and list(test) != list(table):
        raise InputError("data.wrong_width", count=len(test) - 1, expected=len(inputs))
    return data if test is None else with_test_rows(data, dataset(test))


def read_inputs(
    rows: Mapping[str, ArrayLike] | ArrayLike, inputs: Sequence[str], categorical: Collection[str]
) -> Inputs:
    """Rows as {column: values}, or as rows x inputs in the inputs' order."""
    if not isinstance(rows, Mapping):
        matrix = _matrix(rows)
        if matrix.shape[1] != len(inputs):
            raise InputError("data.wrong_width", count=matrix.shape[1], expected=len(inputs))
        rows = dict(zip(inputs, matrix.T, strict=True))
    if missing := [name for name in inputs if name not in rows]:
        raise InputError("data.rows_lack", missing=missing, present=list(rows))
    columns, labels = {}, {}
    for name in inputs:
        if name in categorical:
            cells = np.ravel(np.asarray(rows[name], object))
            known, codes = ~_missing(cells), np.full(len(cells), GAP, np.int32)
            found, codes[known] = np.unique([as_label(cell) for cell in cells[known]], return_inverse=True)
            columns[name], labels[name] = codes, tuple(found.tolist())
        else:
            columns[name] = _numbers(name, np.ravel(rows[name]))
    lengths = sorted({len(column) for column in columns.values()})
    if len(lengths) > 1:
        raise InputError("data.unequal_columns", lengths=lengths)
    return Inputs(columns, labels, np.arange(1, lengths[0] + 1))


def _matrix(values: ArrayLike) -> np.ndarray:
    array = np.asarray(values)
    if array.ndim not in (1, 2):
        raise InputError("data.not_a_table", shape=str(array.shape))
    return array[:, None] if array.ndim == 1 else array


def _missing(values: np.ndarray) -> np.ndarray:
    return (values != values) | (np.equal(values, np.array(None)) if values.dtype == object else False)


def _numbers(name: str, values: np.ndarray) -> np.ndarray:
    try:
        numbers = values.astype(np.float64)
    except ValueError:
        row = int((np.isnan([as_number(str(cell)) for cell in values]) & ~_missing(values)).argmax())
        raise InputError("data.not_a_number", column=name, row=row + 1, value=str(values[row])) from None
    return measurable(name, numbers)


def _factorized(name: str, values: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """The different values, and each row's place among them."""
    if values.dtype.kind == "f":
        _numbers(name, values)
    known, codes = ~_missing(values), np.full(len(values), GAP)
    found, codes[known] = np.unique(values[known], return_inverse=True)
    return found.tolist(), codes
