"""A user's rows with the model's answers beside them."""

from typing import Any

import pandas as pd

from engine import Message, Run
from engine.work import Work

from .sheets import CELLS_A_SLICE, written


def with_predictions(run: Run, rows: pd.DataFrame, language: str) -> Work[pd.DataFrame]:
    """The rows with one more column, which overwrites none of theirs. Raises InputError if they do not fit."""
    answers, at_once = (
        list[Any](),
        max(500, 20 * CELLS_A_SLICE // (run.model.sizes[0] + run.model.size // 100)),
    )
    # Whether a column holds numbers is settled on the whole of it, so that slices cannot disagree.
    columns = pd.DataFrame(run.prepared.transform.encoder.read(rows)[0])
    for start in range(0, len(rows), at_once):
        answers += run.predict(columns.iloc[start : start + at_once]).tolist()
        yield len(answers) / len(rows)
    name = f"predicted_{run.data.target}"
    while name in rows.columns:
        name += "_"
    predicted = pd.Series(answers, rows.index)
    if predicted.isna().any():
        missing = Message("predict.none").sentence(language)
        predicted = pd.Series(answers, rows.index, object).fillna(missing)
    return rows.assign(**{name: predicted})


def table(frame: pd.DataFrame) -> Work[bytes]:
    """A gap in a user's table stays an empty cell."""
    rows = (
        [None if cell is pd.NA or cell != cell else cell for cell in row]
        for row in frame.itertuples(index=False, name=None)
    )
    return written(list(frame.columns), rows, len(frame))
