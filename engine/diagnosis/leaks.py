"""A score can be too good to be true: one of the inputs may be the target under another name."""

import numpy as np

from ..data.prepared import Rows
from ..runs.run import Run
from .bench import MOST_ROWS
from .data_faults import FEWEST_ROWS
from .findings import Cause

# Shares of the target's variance that one input explains. A merely strong predictor can come close, so in other
# units it takes more to be called a copy.
COPY_IN_SAME_UNITS, COPY_IN_ANY_UNITS = 0.99, 0.9995


def target_leak(run: Run) -> Cause | None:
    rows = run.prepared.train.sample(MOST_ROWS)
    if len(rows) < FEWEST_ROWS or len(run.data.inputs) < 2:
        return None
    column = _recoded_labels(run, rows) or _copied_values(run, rows)
    return Cause("target_leak", column=column, target=run.data.target) if column else None


def _recoded_labels(run: Run, rows: Rows) -> str | None:
    """An input with one value for each class, such as yes and no."""
    frame, classes = run.data.frame.iloc[rows.positions], len(run.data.classes)
    for name in run.data.inputs if classes else ():
        codes, values = frame[name].factorize(use_na_sentinel=False)
        if 1 < len(values) <= classes + 1:
            table = np.zeros((len(values), classes))
            np.add.at(table, (codes, rows.actual.astype(int)), 1)
            # It must settle all but a sliver of what guessing the commonest class gets wrong.
            if len(rows) - table.max(axis=1).sum() <= 0.03 * (len(rows) - table.sum(axis=0).max()):
                return name
    return None


def _copied_values(run: Run, rows: Rows) -> str | None:
    transform, is_number = run.prepared.transform, not run.data.classes
    # One huge row, such as a total, makes every column look like a copy of every other.
    low, high = np.percentile(rows.actual, [5, 95] if is_number else [0, 100])
    ordinary = (low <= rows.actual) & (rows.actual <= high)
    raw, actual = transform.input_scaler.inverse(rows.x[:-1, ordinary].T).T, rows.actual[ordinary]
    with np.errstate(all="ignore"):
        x, y = raw - raw.mean(axis=1, keepdims=True), actual - actual.mean()
        explained = np.nan_to_num((x @ y) ** 2 / np.square(x).sum(axis=1) / (y @ y))
        best = int(explained.argmax())
        as_it_stands = 1 - np.square(raw[best] - actual).sum() / (y @ y)
    if not (explained[best] > COPY_IN_ANY_UNITS or as_it_stands > (COPY_IN_SAME_UNITS if is_number else 0.9)):
        return None
    if is_number and _is_one_of_several(x, y, best):
        return None
    return transform.encoder.features[best][0]


def _is_one_of_several(x: np.ndarray, y: np.ndarray, best: int) -> bool:
    """An honest input can be close to the target too.

    But then the other inputs explain what it leaves, or do about as well without it. Neither holds for a copy.
    """
    x = x / np.maximum(np.abs(x).max(axis=1, keepdims=True), 1e-300)
    if len(x) > len(y) / 4 or not np.isfinite(x).all():
        return False
    alone, together, without = (
        np.square(y - np.linalg.lstsq(inputs.T, y)[0] @ inputs).sum() / (y @ y)
        for inputs in (x[[best]], x, np.delete(x, best, axis=0))
    )
    return bool(alone > 1e-9 and (together < 0.5 * alone or without < 5 * alone))
