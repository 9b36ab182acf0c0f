import pandas as pd
import pytest

import engine

FRAME = pd.DataFrame(
    {
        "town": ["New York", "New York", "new  york", "Rome", "ROME ", "Rome"] * 3,
        "gene": ["AA", "Aa", "aa", "A", "a", "AA"] * 3,
        "sold": ["Yes", "yes", "Yes", "No", "no", "No"] * 3,
    }
)


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_case_and_spacing_make_no_new_category_except_in_codes_of_one_letter(dtype):
    data = engine.Dataset.from_frame(FRAME.astype(dtype), "sold")
    assert data.labels == {"town": ("New York", "Rome"), "gene": ("A", "AA", "Aa", "a", "aa")}
    assert data.classes == ("No", "Yes") and data.actual.tolist() == [1, 1, 1, 0, 0, 0] * 3
    assert [note.values["column"] for note in data.notes if note.code == "data.respelled"] == ["sold", "town"]


def test_test_rows_and_predicted_rows_take_the_training_rows_spelling():
    new = pd.DataFrame({"town": ["rome", "NEWYORK"], "gene": ["AA", "AA"], "sold": ["NO", "YES"]})
    data = engine.Dataset.from_frame(FRAME, "sold", test=new)
    assert data.test.frame[["town", "sold"]].to_numpy().tolist() == [["Rome", "No"], ["New York", "Yes"]]
    run = engine.train(data, engine.Settings(learning_rate=0.5, steps=100))
    assert list(run.predict(new)) == list(run.predict(new.to_dict("list"))) == ["No", "Yes"]


def test_too_many_categories_are_not_called_free_text():
    frame = pd.DataFrame({"shop": [f"shop {n}" for n in range(201)] * 5, "x": range(1005), "y": range(1005)})
    (note,) = engine.Dataset.from_frame(frame, "y").notes
    assert "more than 200 categories" in str(note)
