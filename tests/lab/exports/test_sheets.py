"""Equations, CSV files and the program."""

import csv
import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Experiment
from engine.work import finish
from lab.exports import sheets
from lab.exports.programs import program_archive
from lab.session import Session

ROOT = Path(__file__).parents[3]


def trained(name, **changes):
    return Session().run(Experiment.starting(name).changed(**changes))


def cells(work):
    return list(csv.reader(io.StringIO(finish(work).decode("utf-8-sig"), newline="")))


def worked_out(line, frame):
    """What a reader gets who types the printed equation into a calculator."""
    formula = line.partition(" = ")[2].replace("·", "*").replace("−", "-").replace(",", "")
    return eval(formula, dict(frame.items())).to_numpy()


def test_the_built_in_example_gives_back_its_rule():
    run = trained("plane")
    assert engine.equation(run) == ["y = 3·x0 − 2·x1 + 7"]
    assert engine.equation(run, 1) != engine.equation(run)


@pytest.mark.parametrize("normalization", ["zscore", "minmax", "robust"])
def test_the_printed_equation_predicts_as_the_model_does_even_far_from_zero(normalization):
    frame = pd.DataFrame({"time": 1.7e9 + np.arange(50), "b": np.arange(50) % 7})
    frame["y"] = 0.123456 * (frame["time"] - 1.7e9) - 2 * frame["b"]
    run = engine.train(engine.Dataset.from_frame(frame, "y"), engine.Settings(normalization=normalization))
    [line] = engine.equation(run)
    assert worked_out(line, frame) == pytest.approx(run.predict(frame), abs=0.02)


def test_the_highest_score_is_the_predicted_class():
    run = trained("iris")
    scores = np.array([worked_out(line, run.data.frame) for line in engine.equation(run)])
    assert [run.data.classes[at] for at in scores.argmax(axis=0)] == list(run.predict(run.data.frame))


def test_hidden_layers_and_dead_models_have_no_equation():
    assert engine.equation(trained("xor", steps=2)) == engine.equation(trained("lab_stock")) == []


def test_the_history_has_each_cost_exactly_and_each_rate(session, upload):
    run = session.run(upload)
    history = pd.read_csv(io.BytesIO(finish(sheets.history(run))))
    assert np.array_equal(history["cost"].to_numpy(np.float32), run.cost)
    assert history["learning_rate"].tolist() == [0.1] * 10 + [0.02] * 20
    assert history["test_cost"][12] == pytest.approx(run.score(run.prepared.test, 12).cost)


def test_the_history_has_the_cost_of_all_rows_beside_the_batchs():
    run = trained("line", batch_size=4, validation_fraction=0.2, patience=10, schedule="exponential")
    history = pd.read_csv(io.BytesIO(finish(sheets.history(run))))
    assert len(history) == run.last_step < run.settings.steps
    assert history["training_cost"][7] == pytest.approx(run.score(run.prepared.train, 7).cost)
    assert history["validation_cost"].argmin() == run.best_step
    assert history["learning_rate"][7] == pytest.approx(run.settings.rate_at(7))


def test_a_long_history_spaces_its_test_costs_and_a_blow_up_stays_visible():
    rows = cells(sheets.history(trained("line", steps=2500)))[1:]
    assert [int(row[0]) for row in rows if row[3]] == [*range(0, 2500, 3)]
    assert {"inf", "nan"} <= {row[2] for row in cells(sheets.history(trained("lab_stock")))}


def test_weights_come_with_their_names_and_original_units(session, upload):
    header, *rows = cells(sheets.weights(trained("plane")))
    assert header[-1] == "value_in_original_units"
    assert [row[1:4] for row in rows] == [["weight", "x0", "y"], ["weight", "x1", "y"], ["bias", "", "y"]]
    assert [float(row[5]) for row in rows] == pytest.approx([3, -2, 7], abs=1e-3)
    run = session.run(upload)
    rows = cells(sheets.weights(run))[1:]
    assert np.array_equal(np.array([row[4] for row in rows], np.float32), run.parameters())
    assert (rows[0][2], rows[-1][3]) == ("'=1+1", "'=no")


@given(st.text(st.sampled_from("=+-@ \t\r\n;,\"'1a＝"), max_size=6), st.floats(-1e9, 1e9))
def test_text_is_never_a_formula_and_numbers_stay_numbers(text, number):
    content = finish(sheets.written([text, "number"], [[text, number]], 1)).decode("utf-8-sig")
    header, row = csv.reader(io.StringIO(content, newline=""), quoting=csv.QUOTE_NONNUMERIC)
    assert header[0] == row[0] in (text, f"'{text}")
    assert not row[0].lstrip().startswith(tuple("=@＝"))
    assert not re.match(r"\s*[+-].*([=@a;]|1[+-]+1)", row[0], re.DOTALL)
    assert row[1] == number


def test_an_uploads_program_runs_from_its_archive_alone(session, tmp_path, upload):
    run = session.run(upload)
    zipfile.ZipFile(io.BytesIO(finish(program_archive(run, "numpy", "ko")))).extractall(tmp_path)
    printed = subprocess.check_output([sys.executable, "-I", "train.py"], cwd=tmp_path, encoding="utf-8")
    assert float(printed.split()[-1]) == pytest.approx(run.training_cost(), rel=1e-4)
