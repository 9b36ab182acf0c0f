"""The Data page as a visitor meets it, without a browser."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import engine
from engine.work import finish
from lab import budgets
from lab.charts import distributions
from lab.datapage import scaling
from ui import visitors

ROOT = Path(__file__).parents[2]
SCRIPT = f"""
import runpy
import streamlit as st
from ui import navigation, state
from ui.datapage import tasks, waiting
from lab import budgets
st.navigation(list(navigation.pages().values()), position="hidden")
tasks.carry_out()
waiting.draw(on_data_page=True)
state.show_messages()
runpy.run_path({str(ROOT / "pages" / "data.py")!r})
"""


def houses(rows=30, first=0):
    lines = [f"{n},{50 + n * 7 % 90},{'ab'[n % 2]},{900 + n * 37 % 500}" for n in range(first, first + rows)]
    return "\n".join(["id,area,town,rent", *lines]).encode()


def visit(query=None):
    visitors._VISITORS.clear()
    app = AppTest.from_string(SCRIPT, default_timeout=30)
    app.query_params.update(query or {})
    return ran(app)


def ran(thing):
    app = thing.run()
    assert not app.exception
    return app


def upload(app, name, content, to="upload"):
    newest = app.file_uploader(key=f"{to}-{app.session_state[f'{to}-taken']}")
    return ran(newest.set_value((name, content, "text/csv")))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def text(elements):
    return re.sub("[\\\\\u2060]", "", " ".join(element.value for element in elements))


def query(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}


def held():
    return [file.name for visitor in visitors._VISITORS.values() for file in visitor.files.values()]


@pytest.fixture
def app():
    return upload(visit(), "houses.csv", houses())


def test_an_upload_opens_with_guesses_and_their_reasons(app):
    assert (query(app)["target"], query(app)["left_out"]) == ('["rent"]', '["id"]')
    assert "id is left out because it looks like an id" in text(app.markdown)
    assert "town becomes 2 columns" in text(app.markdown)


def test_a_new_target_brings_its_own_task(app):
    ran(labelled(app.selectbox, "Target").set_value("town"))
    assert (query(app)["target"], query(app)["task"]) == ('["town"]', "classification")
    assert labelled(app.multiselect, "Inputs").value == ["area", "rent"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" ", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n", "at least two rows"),
        (b"x,y\n1,a\n2,a\n3,a\n", "only one class"),
        (b"x,y\n1,5\n2,5\n3,5\n", "constant"),
        (b"x,y\n1,2\n3,4\n5,6\n7,8,9\n", "line 5"),
        (b"x,y\n1,2\ninf,4\n5,7\n", "infinite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause_and_changes_nothing(app, content, cause):
    before = query(app)
    upload(app, "bad.csv", content)
    assert cause in text(app.error)
    assert (query(app), held()) == (before, ["houses.csv"])


def test_a_file_that_the_guesses_cannot_read_reaches_the_options():
    app = upload(visit(), "odd.txt", "x,y\n1,2\n2,5\n3,6\n4,9\n".encode("utf-16-le"))
    assert app.error
    labelled(app.selectbox, "Text encoding").set_value("utf-16-le")
    ran(labelled(app.button, "Read again").click())
    assert not app.error
    assert json.loads(query(app)["reading"])["encoding"] == "utf-16-le"
    assert labelled(app.selectbox, "Text encoding").value == "utf-16-le"


def test_changed_reading_keeps_the_choices_that_still_fit(app):
    ran(labelled(app.multiselect, "Inputs").set_value(["id", "area"]))
    labelled(app.number_input, "Rows to skip at the end").set_value(4)
    ran(labelled(app.button, "Read again").click())
    assert "Rows: 26" in text(app.caption)
    assert labelled(app.multiselect, "Inputs").value == ["id", "area"]


def test_several_columns_can_be_the_target():
    rows = "".join(f"{n % 2},{1 - n % 2},{n * 7 % 11}\n" for n in range(20))
    app = upload(visit(), "pets.csv", f"cat,dog,size\n{rows}".encode())
    labelled(app.multiselect, "The target’s columns").set_value(["cat", "dog"])
    ran(labelled(app.button, "Use them").click())
    assert "2 classes: cat (10 rows), dog (10 rows)" in text(app.markdown)


def test_a_link_with_a_column_that_the_file_lacks_can_be_mended(app):
    app = upload(visit(query(app) | {"target": '["gone"]'}), "houses.csv", houses())
    assert "no column named gone" in text(app.error)
    ran(labelled(app.selectbox, "Target").set_value("rent"))
    assert not app.error


def test_a_test_file_with_other_columns_is_refused(app):
    upload(app, "other.csv", b"p,q\n1,2\n3,4\n", to="test-file")
    assert "lack: area, town, rent" in text(app.error)
    ran(labelled(app.button, "Forget").click())
    assert not app.error
    assert held() == ["houses.csv"]


def test_an_unseen_category_in_the_test_file_is_named(app):
    upload(app, "test.csv", houses(4, 100).replace(b",b,", b",zz,"), to="test-file")
    assert "training never met: zz" in text(app.markdown)
    assert "Training rows: 30 · Test rows: 4" in text(app.markdown)


def test_after_a_reload_both_files_are_asked_for_and_every_choice_returns(app):
    upload(app, "test.csv", houses(5, 100), to="test-file")
    ran(labelled(app.multiselect, "Inputs").set_value(["area"]))
    link = query(app)
    app = visit(link)
    assert "houses.csv" in text(app.info) and "test.csv" in text(app.info)
    assert not app.main.get("html")
    upload(app, "test.csv", houses(5, 100))
    upload(app, "renamed.csv", houses())
    assert not app.info
    assert query(app) == link
    assert labelled(app.multiselect, "Inputs").value == ["area"]


def test_a_namesake_is_told_apart_and_used_only_on_request(app):
    link = query(app)
    app = upload(visit(link), "houses.csv", houses(31))
    assert "content differs" in text(app.warning)
    assert query(app) == link
    ran(labelled(app.button, "Use it with").click())
    assert {name for name in link if query(app)[name] != link[name]} == {"digest"}


def test_the_oldest_files_are_forgotten_and_too_large_a_one_is_refused(app, monkeypatch):
    monkeypatch.setattr(budgets, "VISITOR_BYTES", 4000)
    upload(app, "second.csv", houses(first=1))
    upload(app, "third.csv", houses(first=2))
    assert held() == ["second.csv", "third.csv"]
    upload(app, "huge.csv", houses(300))
    assert "limit for one visitor" in text(app.error)
    assert held() == ["second.csv", "third.csv"]


def test_a_test_file_is_corrected_where_it_was_uploaded(app):
    upload(app, "test.csv", houses(5, 100).decode().encode("utf-16-le"), to="test-file")
    assert "test.csv could not be used" in text(app.error)
    [box for box in app.selectbox if box.label == "Text encoding"][-1].set_value("utf-16-le")
    ran([button for button in app.button if button.label == "Read again"][-1].click())
    assert "Training rows: 30 · Test rows: 5" in text(app.markdown)
    assert json.loads(query(app)["test_reading"])["encoding"] == "utf-16-le"


def test_a_target_that_is_only_the_last_column_is_asked_about_once(app):
    assert "Is rent what you want to predict?" in text(app.markdown)
    ran(labelled(app.button, "Yes, predict rent").click())
    assert "Is rent what" not in text(app.markdown)


def test_rows_without_the_target_lead_to_predict_from_the_main_upload_too(app):
    before = query(app)
    upload(app, "new.csv", b"id,area,town\n1,60,a\n2,70,b\n3,90,a\n4,95,b\n")
    assert "new.csv has no values for rent" in text(app.info)
    ran(labelled(app.button, "Predict these").click())
    assert "predictions for new.csv" in text(app.markdown)
    assert query(app) == before
    ran(labelled(app.button, "Open it as new").click())
    assert query(app)["file"] == "new.csv"


def test_what_a_link_hides_is_not_offered(app):
    app = visit(query(app) | {"hide": "dataset,settings,normalization"})
    app = upload(app, "houses.csv", houses())
    assert not [*app.file_uploader, *app.multiselect, *app.number_input, *app.toggle]
    assert [box.label for box in app.selectbox] == ["Try one outlier in"]
    assert "town becomes 2 columns" in text(app.markdown)


def test_a_derived_input_is_added_and_goes_with_its_column(app):
    ran(labelled(app.selectbox, "Formula").set_value("product"))
    ran(app.button(key="add-derived").click())
    assert query(app)["derived"] == "product:area:town"
    assert app.button(key="add-derived").disabled
    ran(labelled(app.toggle, "Learn the target").set_value(True))
    assert query(app)["log_target"] == "true"
    ran(labelled(app.selectbox, "Target").set_value("area"))
    assert not app.error and not {"derived", "log_target"} & query(app).keys()


def test_the_log_of_zero_is_refused_with_its_row():
    app = upload(visit(), "zero.csv", b"x,y\n3,1\n0,2\n5,4\n6,9\n")
    ran(labelled(app.selectbox, "Formula").set_value("log"))
    ran(app.button(key="add-derived").click())
    assert "column x is 0 in row 2" in text(app.error)
    assert "derived" not in query(app)


def test_each_remedy_in_the_data_is_shown_and_can_be_undone():
    app = visit({"dataset": "iris", "gaps": '[["species","setosa"]]', "drop_repeats": "true"})
    assert "In species, setosa counts as a gap" in text(app.markdown)
    ran(labelled(app.button, "Undo").click())
    assert (query(app)["gaps"], query(app)["drop_repeats"]) == ("[]", "true")
    ran(labelled(app.button, "Undo").click())
    assert query(app)["drop_repeats"] == "false"


def test_validation_rows_come_out_of_the_training_rows():
    app = visit({"dataset": "iris"})
    ran(labelled(app.number_input, "Share of validation").set_value(0.25))
    assert "Training rows: 90 · Test rows: 30" in text(app.markdown)
    assert "Validation rows: 30" in text(app.markdown)


def test_built_in_data_has_inputs_to_choose():
    app = visit({"dataset": "iris"})
    inputs = labelled(app.multiselect, "Inputs")
    first, *others = inputs.value
    ran(inputs.set_value(others))
    assert json.loads(query(app)["left_out"]) == [first]


@pytest.mark.parametrize("kind", scaling.KINDS)
def test_the_pictures_use_the_numbers_that_the_run_was_fitted_with(kind):
    frame = engine.BuiltIn("iris").table()
    frame.iloc[::7, 1] = np.nan
    data = engine.Dataset.from_frame(frame, frame.columns[0])
    run = engine.Run(data, engine.Settings(normalization=kind))
    columns = finish(scaling.measuring(run, range(len(scaling.column_names(run)))))
    transform = run.prepared.transform
    for part in ("center", "spread"):
        fitted = [*getattr(transform.input_scaler, part), *getattr(transform.target_scaler, part)]
        assert [getattr(column.scalers[kind], part)[0] for column in columns] == pytest.approx(fitted)


def test_test_values_outside_the_range_are_counted_and_names_stay_text():
    column = distributions.Distribution.of("<b>x</b>", np.arange(11.0), np.array([-1.0, 5, 10, 12]))
    assert "2 test values lie outside" in str(scaling.explain([column])[0])
    figure = distributions.figure([column], "minmax", "en")
    assert figure["data"][-1]["x"] == pytest.approx([-0.1, 1.2])
    assert "<b>" not in json.dumps(figure)


def test_the_targets_range_is_not_blamed_for_the_rate():
    columns = [
        distributions.Distribution.of(name, np.arange(9.0) * size, np.zeros(0))
        for name, size in (("a", 1), ("b", 5), ("y", 99))
    ]
    [note] = scaling.explain(columns, "y")
    assert (note.values["wide"], note.values["times"]) == ("b", 5)
