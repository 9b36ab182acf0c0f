"""Whole columns are written byte for byte as Python's own writer would."""

import csv
import io

import numpy as np
import pandas as pd

import engine
from engine.data import cells, writing
from engine.work import finish


def by_python(rows):
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def test_numbers_of_every_size_keep_every_digit():
    chance = np.random.default_rng(0)
    powers = 10.0 ** np.arange(-20, 24)
    sized = chance.normal(size=20_000) * chance.choice(powers, 20_000)
    edges = [*powers, *np.nextafter(powers, 0), *-powers, 0.0, -0.0, 5e-324, 1e150, 0.1 + 0.2]
    values = np.concatenate([sized, sized.round(), sized.round(3), sized.astype(np.float32), edges])
    written = cells.header(["x"]) + cells.lines([cells.of_numbers(values)])
    assert written == by_python([["x"], *values[:, None].tolist()])


def test_a_table_has_its_gaps_labels_and_columns_in_place_across_slices(monkeypatch):
    monkeypatch.setattr(writing, "CELLS_A_SLICE", 20)
    frame = pd.DataFrame(
        {
            "town": ['say "hi"', "a,b", None, "서울\n역"] * 6,
            "size": [1.0, np.nan, -2.5] * 8,
            'the "rest"': np.arange(24.0) * 1e9,
            "y": ["yes", "no"] * 12,
        }
    )
    rows = frame.astype(object).fillna("").to_numpy().tolist()
    data = engine.Dataset.from_frame(frame, "y")
    assert finish(writing.csv_of([data, data])) == by_python([frame.columns, *rows, *rows])
    only_words = engine.Dataset.from_frame(frame[["town", "y"]], "y")
    assert finish(writing.csv_of([only_words])) == by_python([["town", "y"], *(row[::3] for row in rows)])
