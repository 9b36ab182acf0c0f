"""Answers for a user's rows, and whether to trust them."""

import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine import Experiment
from engine.work import finish
from lab import predicting
from lab.exports import predictions
from lab.exports.predictions import Predictions
from lab.session import Session
from lab.threshold import Threshold


def trained(name, **changes):
    return Session().run(Experiment.starting(name).changed(**changes))


def predicted(run, text=None):
    content = (text or run.data.frame.to_csv(index=False)).encode()
    return Predictions.of(run, engine.read_table(io.BytesIO(content), to_predict=True))


def cells(found):
    return list(csv.reader(io.StringIO(finish(found.sheet("en")).decode("utf-8-sig"), newline="")))


def test_predictions_keep_the_rows_and_overwrite_no_column():
    header, *answers = cells(predicted(trained("plane"), "x1,x0,predicted_y\n500,1200,mine\n-1,0,"))
    assert header == ["x1", "x0", "predicted_y", "predicted_y_"]
    assert [row[:3] for row in answers] == [["500", "1200", "mine"], ["-1", "0", ""]]
    assert [float(row[3]) for row in answers] == pytest.approx([2607, 9], abs=1e-3)


def test_the_preview_writes_answers_with_the_files_own_marks():
    assert predicted(trained("plane"), "x0;x1\n1.200,5;500").preview("en").rows[0][0] == "2.608,5"


def test_only_doubts_about_inputs_are_raised():
    found = predicted(trained("plane"), "id,x0,x1\n007,01,2\n008,02,3")
    assert [note.values["column"] for note in found.notes] == ["x0"]


def test_the_download_has_every_row_and_the_preview_says_that_it_has_not(monkeypatch):
    monkeypatch.setattr(predictions, "CELLS_A_SLICE", 1)
    run = trained("gapminder", steps=5)
    found = predicted(run)
    assert [float(row[-1]) for row in cells(found)[1:]] == pytest.approx(run.predict(run.data), rel=1e-5)
    assert "Rows: 1,704" in str(caption := found.preview("en").caption)
    assert "first 100 rows" in str(caption)


@pytest.mark.parametrize(("name", "changes"), [("lab_stock", {}), ("lab_softmax", {"learning_rate": 1.5})])
def test_a_dead_model_says_no_prediction(name, changes):
    run = trained(name, **changes)
    assert {row[-1] for row in cells(predicted(run))[1:]} == {"no prediction"}
    assert finish(predicting.trust_in(run)).sentence.code == "predict.dead"


def test_classes_come_with_probabilities_and_the_threshold_decides_the_answer():
    run = trained("breast_cancer", steps=20)
    header, *even = cells(found := predicted(run))
    assert header[-3:-1] == [f"probability_{label}" for label in run.data.classes]
    shares = np.array([row[-3:-1] for row in even], float)
    assert shares == pytest.approx(run.probabilities(run.data), abs=1e-6)
    assert [row[-1] for row in even] == [str(run.data.classes[at]) for at in shares.argmax(axis=1)]
    eager = [row[-1] for row in cells(replace(found, threshold=Threshold(0, 0.1)))[1:]]
    assert (
        eager
        == [str(run.data.classes[int(share <= 0.1)]) for share in shares[:, 0]]
        != [row[-1] for row in even]
    )


def test_with_early_stopping_the_best_step_answers_and_is_named():
    run = trained("breast_cancer", validation_fraction=0.3, patience=5, learning_rate=3.0)
    assert 0 < run.best_step < run.last_step
    assert f"from step {run.best_step}," in str(finish(predicting.trust_in(run)).sentence)
    shares = [float(row[-2]) for row in cells(predicted(run))[1:]]
    assert shares == pytest.approx(run.probabilities(run.data, run.best_step)[:, 1], abs=1e-6)


def test_a_model_that_blew_up_but_is_still_finite_comes_with_a_warning():
    run = trained("plane", learning_rate=1.5, steps=20)
    assert run.diverged_at is None
    assert finish(predicting.trust_in(run)).sentence.code == "predict.blown_up"
    assert finish(predicting.trust_in(trained("plane"))).is_sound


def test_no_cell_of_the_download_is_a_formula_and_all_others_are_as_written():
    run = trained("plane")
    texts = ["=1+1", "＝x", "-2+3", "@a", "+b", "-", "-1.5", "서울", 'say "hi", twice', "é=1", ""]
    rows = pd.DataFrame({"x0": 1, "x1": 2, "=remark": texts}).to_csv(index=False)
    header, *answers = cells(predicted(run, rows))
    assert header[2] == "'=remark"
    assert [row[2] for row in answers] == [*(f"'{text}" for text in texts[:5]), *texts[5:]]
