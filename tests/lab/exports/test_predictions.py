"""Answers for a user's rows."""

import csv
import io

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from engine import Experiment
from engine.work import finish
from lab.exports import predictions
from lab.session import Session


def trained(name, **changes):
    return Session().run(Experiment.starting(name).changed(**changes))


def cells(work):
    return list(csv.reader(io.StringIO(finish(work).decode("utf-8-sig"), newline="")))


def test_predictions_keep_the_rows_and_overwrite_no_column():
    run = trained("plane")
    rows = pd.DataFrame({"x1": [500, -1], "x0": [1200, 0], "predicted_y": ["mine", None]})
    header, *answers = cells(predictions.table(finish(predictions.with_predictions(run, rows, "en"))))
    assert header == ["x1", "x0", "predicted_y", "predicted_y_"]
    assert [row[:3] for row in answers] == [["500", "1200", "mine"], ["-1", "0", ""]]
    assert [float(row[3]) for row in answers] == pytest.approx([2607, 9], abs=1e-3)


def test_predicting_in_slices_changes_nothing(monkeypatch):
    monkeypatch.setattr(predictions, "CELLS_A_SLICE", 1)
    run = trained("gapminder", steps=5)
    found = finish(predictions.with_predictions(run, run.data.frame, "en")).iloc[:, -1]
    assert found.to_numpy() == pytest.approx(run.predict(run.data.frame))


@pytest.mark.parametrize(("name", "changes"), [("lab_stock", {}), ("lab_softmax", {"learning_rate": 1.5})])
def test_a_dead_model_says_no_prediction(name, changes):
    run = trained(name, **changes)
    assert set(finish(predictions.with_predictions(run, run.data.frame, "en")).iloc[:, -1]) == {
        "no prediction"
    }


def predict_dialog(name):
    code = f"""
from engine import Experiment
from ui import predicting, visitors
experiment = Experiment.starting({name!r})
predicting.draw(experiment, visitors.visitor().run(experiment))
"""
    return AppTest.from_string(code, default_timeout=30).run()


def test_the_dialog_predicts_a_typed_row_and_explains_a_file_that_does_not_fit():
    app = predict_dialog("plane")
    app.number_input[0].set_value(1200)
    assert app.number_input[1].set_value(500).run().metric[0].value.replace("\\", "") == "2,607"
    app.file_uploader[0].set_value(("rows.csv", b"x0,other\n1,2\n", "text/csv")).run()
    assert "lack: x1" in app.error[0].value
    app.file_uploader[0].set_value(("rows.csv", b"x1;x0\n500;1200\n", "text/csv")).run()
    assert app.dataframe[0].value["predicted_y"][0] == pytest.approx(2607)
    assert predict_dialog("lab_stock").metric[0].value == "no prediction"
