"""Public files that may not be copied into the project. Skipped where they are absent."""

import json
from pathlib import Path

import pandas as pd
import pytest

import engine
from benchmarks.real_diagnosis import first_run, is_borne_out
from engine.data.reading import read_table
from engine.data.suggestions import suggest

FOLDER = Path(__file__).parents[5] / "shared" / "files"
READINGS = json.loads((FOLDER / "expected.json").read_text("utf-8")) if FOLDER.exists() else []


@pytest.mark.parametrize("expected", READINGS, ids=lambda expected: expected["file"])
def test_real_file(expected):
    # The reference values count a first row of totals.
    table = read_table(FOLDER / expected["file"], engine.ReadOptions(drop_first_row=False))
    numbers = table.frame.select_dtypes("number")
    assert table.frame.shape == (expected["rows"], expected["columns"])
    assert numbers.shape[1] == expected["numeric_columns"]
    assert table.frame.isna().sum().sum() == expected["missing_cells"]
    assert numbers.sum().sum() == pytest.approx(expected["sum_of_numeric_cells"], rel=1e-11)
    if expected["column_names"]:
        assert list(table.frame) == expected["column_names"]
    assert all(str(note) for note in table.notes)
    pd.testing.assert_frame_equal(read_table(FOLDER / expected["file"], table.options).frame, table.frame)


@pytest.mark.parametrize("name", [expected["file"] for expected in READINGS])
def test_the_guessed_columns_and_rate_learn_with_no_alarm(name):
    frame = read_table(FOLDER / name).frame
    guess = suggest(frame)
    data = engine.Dataset.from_frame(frame, guess.target, guess.task, left_out=guess.left_out)
    diagnosis = engine.diagnose(run := first_run(data))
    assert diagnosis.outcome in ("converged", "improving")
    assert diagnosis.causes == [] or (
        diagnosis.causes == ["model_too_simple"] and is_borne_out(run, diagnosis)
    )
