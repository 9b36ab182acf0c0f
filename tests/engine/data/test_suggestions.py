import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Dataset, InputError, ReadOptions, Upload
from engine.data.suggestions import suggest

FILES = Path(__file__).parents[4] / "shared" / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text("utf-8")) if FILES.exists() else []
ROWS = 40


def table(*names, **given_columns):
    random = np.random.default_rng(0)
    return pd.DataFrame({name: given_columns.get(name, random.normal(size=ROWS)) for name in names})


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_real_files_get_their_natural_target(expected):
    frame, natural = engine.read_table(FILES / expected["file"]).frame, expected["natural_target"]
    guess = suggest(frame)
    assert guess.target == (frame.columns[natural] if isinstance(natural, int) else natural,)
    assert (guess.task == "regression") == (expected["task"] == "regression")


@pytest.mark.parametrize(
    ("frame", "target"),
    [
        (table("a", "b", "c"), "c"),
        (table("a", "Target", "c"), "Target"),
        (table("price", "y", "c"), "y"),
        (table("price", "x", "y", "z"), "price"),
        (table("day", "load", "heat", day=pd.date_range("2020", periods=ROWS).astype(str)), "load"),
        (table("a", "b", "row_id", row_id=np.arange(ROWS)), "b"),
        (table("a", "b", "remark", remark=[f"seen {n}" if n % 2 else None for n in range(ROWS)]), "b"),
    ],
)
def test_the_target_follows_the_layout(frame, target):
    assert suggest(frame).target == (target,)


def test_an_unusable_target_is_passed_over_and_named():
    guess = suggest(table("a", "b", "c", c=7))
    assert guess.target == ("b",)
    assert "c is constant" in str(guess.passed_over)


@pytest.mark.parametrize(("value", "code"), [(7, "data.constant_target"), ("yes", "data.one_class")])
def test_a_constant_is_no_input_for_another_target(value, code):
    with pytest.raises(InputError) as refusal:
        suggest(table("x", "y", y=value))
    assert refusal.value.code == code


def test_one_hot_columns_at_the_end_are_one_target():
    frame = table("a", "b").join(pd.get_dummies(np.arange(ROWS) % 3, prefix="is", dtype=int))
    guess = suggest(frame)
    assert Dataset.from_frame(frame, guess.target, guess.task).classes == ("is_0", "is_1", "is_2")


@pytest.mark.parametrize("name", ["id", "PassengerId", "customer_id", "No.", "Serial No.", "번호"])
def test_ids_are_left_out_by_suggestion_alone(name):
    frame = table(name, "a", "y", **{name: np.arange(ROWS) + 100})
    assert suggest(frame).left_out == (name,)
    assert name in Dataset.from_frame(frame, "y").inputs


@pytest.mark.parametrize("name", ["x", "year", "humid", "paid", "width"])
def test_a_column_is_no_id_just_because_it_counts(name):
    assert suggest(table(name, "a", "y", **{name: np.arange(ROWS)})).left_out == ()


def test_codes_named_class_are_classes():
    assert suggest(table("a", "class", **{"class": [2, 4, 7, 9] * 10})).task == "classification"


CELLS = st.sampled_from(["0", "1", "2", "3.5", "", "inf", "a", "b", "2020-01-01", "1e200"])


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=14), st.permutations(["id", "y", "a"]))
def test_a_suggestion_always_makes_a_dataset(rows, names):
    text = "\n".join(map(",".join, [names, *rows]))
    try:
        frame = engine.read_table(io.BytesIO(text.encode())).frame
        guess = suggest(frame)
    except InputError as refusal:
        assert str(refusal)
        return
    assert Dataset.from_frame(frame, guess.target, guess.task, left_out=guess.left_out).inputs


def read(text, **options):
    return engine.read_table(io.BytesIO(text.encode()), ReadOptions(**options))


def test_columns_kept_as_text_stay_text():
    kept = read("code,zip,y\n" + "007,10115,01\n7,80331,1\n" * 4, text_columns=("code", "zip", "y"))
    data = Upload("f", "", ("y",)).load(kept, kept)
    assert data.categorical == ("code", "zip")
    assert data.classes == ("01", "1")
    assert set(data.test.frame["code"]) == {"007", "7"}
    assert "code" in Dataset.from_frame(kept.frame, "y").categorical


def test_test_rows_take_the_type_of_the_training_target():
    train = pd.DataFrame({"x": range(9), "doors": ["2", "4", "more"] * 3})
    data = Dataset.from_frame(train, "doors", test=pd.DataFrame({"x": [1, None], "doors": [2, 4]}))
    assert data.test.frame["doors"].tolist() == ["2", "4"]
    assert str(data.notes[-1]).startswith("In the test rows: 1 gap in x")


@pytest.mark.parametrize(
    ("names", "target", "blind"),
    [
        (["MSSubClass", "area", "SalePrice", "year"], "SalePrice", False),
        (["survived", "age", "class", "fare"], "survived", False),
        (["age", "Travel Class", "delay", "score"], "score", True),
        (["class", "a", "b", "c"], "class", False),
        (["a", "b", "c", "Wine Class"], "Wine Class", False),
    ],
)
def test_a_class_wins_only_at_an_end_and_a_guess_says_when_it_is_blind(names, target, blind):
    guess = suggest(pd.DataFrame({name: [1, 2, 5] * 4 for name in names}))
    assert (guess.target, guess.is_blind) == ((target,), blind)


@pytest.mark.parametrize("form", ["{} Mar 2026", "{:02}-MAR-26", "March {}, 2026", "2026년 3월 {}일"])
def test_dates_in_words_are_no_categories(form):
    days, months = [form.format(row % 7 + 1) for row in range(ROWS)], ["May", "June"] * (ROWS // 2)
    assert suggest(table("day", "month", "x", "price", day=days, month=months)).left_out == ("day",)
