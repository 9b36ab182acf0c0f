"""A score can be too good to be true: the inputs may hold the target under another name."""

import numpy as np

from ...data.dataset import Dataset
from ...data.remedies import DataChange
from ...work import Work
from ..case import Case
from ..findings import Cause
from ..trials import MOST_ROWS

FEWEST_ROWS = 20
# A recoded label settles all but this share of what guessing the commonest class gets wrong.
UNSETTLED = 0.03
# Shares of the target's variance that one input explains. A merely strong predictor can come close, so in other
# units it takes more to be called a copy. A class's own number is a copy at less.
COPY_IN_SAME_UNITS, COPY_IN_ANY_UNITS, COPY_OF_CLASS_NUMBER = 0.99, 0.9995, 0.9
EXACT = 1e-9
# One huge row, such as a total, makes every column look like a copy of every other. These percentiles are compared.
ORDINARY = (5, 95)
# An input is one of several, if with the others the error falls to this share, or without it rises only this much.
OTHERS_ADD, OTHERS_SUFFICE = 0.5, 5
ROWS_AN_INPUT = 4
# Rounding errs alike in large and small values. Errors this much larger in the large ones are real change.
GROWING_ERRORS = 5
# A sum holds, to this share of the target's spread, in this share of the rows.
SUM_ROUNDING, SUM_HOLDS = 1e-3, 0.98
# Row numbers have at most this range for each row of the table, since some rows may have been dropped.
SPARSE_NUMBERING = 1.5
MOST_SORTED_LABELS = 20


def target_leak(case: Case) -> Work[None]:
    rows = case.run.data.select(case.run.prepared.train.sample(MOST_ROWS).positions)
    if len(rows) < FEWEST_ROWS or len(rows.inputs) < 2:
        return
    yield 0.0
    found = {
        "evidence": _recoded_labels(rows) or _copied_values(rows),
        "sum": _parts_of_sum(rows),
        "row_number": _row_numbers(rows, len(case.run.data)),
    }
    for wording, columns in found.items():
        if 0 < len(columns) < len(rows.inputs):
            cause = Cause("target_leak", wording, column=columns[0], columns=columns, target=rows.target)
            return case.convict_score(cause, DataChange(left_out=tuple(columns)))


def _numbers(rows: Dataset) -> tuple[list[str], np.ndarray]:
    """The names of the columns of numbers that vary, and their values as inputs x rows, with gaps filled."""
    filled = {
        name: np.where(np.isnan(column), np.median(known), column)
        for name, column in rows.columns.items()
        if name not in rows.labels and len(known := column[~np.isnan(column)]) and np.ptp(known) > 0
    }
    return list(filled), np.array(list(filled.values())).reshape(len(filled), len(rows))


def _recoded_labels(rows: Dataset) -> list[str]:
    """Inputs with one value for each class, such as yes and no."""
    classes, found = len(rows.classes), []
    for name in rows.inputs if classes else ():
        values, codes = np.unique(rows.columns[name], return_inverse=True)
        if 1 < len(values) <= classes + 1:
            table = np.zeros((len(values), classes))
            np.add.at(table, (codes, rows.actual.astype(int)), 1)
            if len(rows) - table.max(axis=1).sum() < UNSETTLED * (len(rows) - table.sum(axis=0).max()):
                found.append(name)
    return found


def _copied_values(rows: Dataset) -> list[str]:
    names, values = _numbers(rows)
    if not names:
        return []
    low, high = np.percentile(rows.actual, (0, 100) if rows.classes else ORDINARY)
    ordinary = (low <= rows.actual) & (rows.actual <= high)
    raw, actual = values[:, ordinary], rows.actual[ordinary]
    with np.errstate(all="ignore"):
        x, y = raw - raw.mean(axis=1, keepdims=True), actual - actual.mean()
        explained = np.nan_to_num((x @ y) ** 2 / np.square(x).sum(axis=1) / (y @ y))
        best = int(explained.argmax())
        as_it_stands = 1 - np.square(raw[best] - actual).sum() / (y @ y)
    in_same_units = as_it_stands > (COPY_OF_CLASS_NUMBER if rows.classes else COPY_IN_SAME_UNITS)
    if not (explained[best] > COPY_IN_ANY_UNITS or in_same_units):
        return []
    if exact := [name for name, share in zip(names, explained, strict=True) if share > 1 - EXACT]:
        return exact
    is_honest = not rows.classes and (_errors_grow(raw[best], actual) or _is_one_of_several(x, y, explained))
    return [] if is_honest else [names[best]]


def _errors_grow(x: np.ndarray, y: np.ndarray) -> bool:
    """Last year's value is close to this year's too, but it is off by a share of each value's size."""
    sizes = []
    for third in np.array_split(np.argsort(np.abs(y)), 3)[::2]:
        line = np.column_stack([x[third] - x[third].mean(), np.ones(len(third))])
        sizes.append(np.abs(y[third] - line @ np.linalg.lstsq(line, y[third])[0]).mean())
    return bool(sizes[1] > GROWING_ERRORS * sizes[0] > 0)


def _is_one_of_several(x: np.ndarray, y: np.ndarray, explained: np.ndarray) -> bool:
    """An honest input can be close to the target too.

    But then the other inputs explain what it leaves, or do about as well without it. Neither holds for a copy.
    """
    x = x[np.argsort(-explained)[: len(y) // ROWS_AN_INPUT]]
    x = x / np.maximum(np.abs(x).max(axis=1, keepdims=True), np.finfo(float).tiny)
    alone, together, without = (
        np.square(y - np.linalg.lstsq(inputs.T, y)[0] @ inputs).sum() / (y @ y)
        for inputs in (x[:1], x, x[1:])
    )
    return bool(together < OTHERS_ADD * alone or without < OTHERS_SUFFICE * alone)


def _parts_of_sum(rows: Dataset) -> list[str]:
    """Inputs that, added or taken away as they stand, make up the target. Any other exact formula is a real find."""
    names, x = _numbers(rows)
    if rows.classes or not 2 <= len(names) <= len(rows) / 2:
        return []
    spreads = x.std(axis=1)
    centered = (x - x.mean(axis=1, keepdims=True)) / spreads[:, None]
    weights = np.linalg.lstsq(centered.T, rows.actual - rows.actual.mean())[0] / spreads
    signs = np.where(np.abs(weights.round()) == 1, weights.round(), 0)
    holds = np.abs(signs @ x - rows.actual) <= SUM_ROUNDING * rows.actual.std()
    return (
        [name for name, sign in zip(names, signs, strict=True) if sign] if holds.mean() >= SUM_HOLDS else []
    )


def _row_numbers(rows: Dataset, table_rows: int) -> list[str]:
    """Columns that count the rows of a table in which each label's rows stand together."""
    labels = len(np.unique(rows.actual))
    if not 1 < labels <= min(MOST_SORTED_LABELS, len(rows) / ROWS_AN_INPUT):
        return []
    found = []
    for name, values in zip(*_numbers(rows), strict=True):
        counts = len(np.unique(values)) == len(rows) and (values == values.round()).all()
        if counts and np.ptp(values) <= SPARSE_NUMBERING * table_rows:
            changes = np.count_nonzero(np.diff(rows.actual[np.argsort(values)]))
            found += [name] * bool(changes < 2 * labels - 1)
    return found
