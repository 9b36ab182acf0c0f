import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine import BuiltIn, DataChange, Dataset, InputError, Settings
from engine.data import limits
from engine.data.builtin import STARTING_SETTINGS, TABLES
from engine.data.dataset import KEPT_PREPARATIONS
from engine.data.prepared import prepare

SAMPLE = Path(__file__).parents[2] / "samples" / "dataset-v1.npz"
WEATHER = pd.DataFrame(
    {
        "temp": [1, -9999, 3, 4, 4, None, 7, 8],
        "sky": ["sun", "?", "rain", "sun", "sun", "rain", None, "rain"],
        "y": [2.5, 4, -9999, 8, 8, 12, 14, None],
    }
)


def weather():
    test = pd.DataFrame({"temp": [-9999, 1, 5], "sky": ["fog", "sun", "sun"], "y": [3, 2.5, -9999]})
    gaps = {"temp": -9999, "sky": "?", "y": [-9999]}
    return Dataset.from_frame(WEATHER, "y", test=test, gaps=gaps, drop_repeats=True)


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.frame, other.frame)
    assert (one.classes, one.gaps, one.test is None) == (other.classes, other.gaps, other.test is None)
    if one.test:
        assert_same(one.test, other.test)


@pytest.mark.parametrize("name", STARTING_SETTINGS)
def test_a_built_in_table_is_what_pandas_makes_of_it_and_survives_storing(name):
    file, data = TABLES / f"{name}.csv", BuiltIn(name).load()
    table = pd.read_csv(file) if file.exists() else BuiltIn(name).table()
    pd.testing.assert_frame_equal(data.frame, Dataset.from_frame(table, table.columns[-1]).frame)
    assert_same(Dataset.from_bytes(data.to_bytes()), data)


def test_a_stored_dataset_of_version_1_opens_whole():
    stored = Dataset.from_bytes(SAMPLE.read_bytes())
    assert_same(stored, weather())
    assert list(map(str, stored.notes)) == list(map(str, weather().notes))


def test_damaged_pickled_or_compressed_bytes_are_refused():
    content, pickled, packed = weather().to_bytes(), io.BytesIO(), io.BytesIO()
    np.savez(pickled, about=np.array([{}], object))
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("about.npy", bytes(10**6))
    for bad in (
        b"",
        b"words",
        content[:-30],
        content.replace(b"sun", b"fun"),
        pickled.getvalue(),
        packed.getvalue(),
    ):
        with pytest.raises(InputError, match="damaged"):
            Dataset.from_bytes(bad)


def test_arrays_train_and_predict_like_a_frame():
    x = np.random.default_rng(0).normal(size=(40, 2))
    x[3, 1], y = np.nan, 3 * x[:, 0] + 7
    frame = pd.DataFrame({"x0": x[:, 0], "x1": x[:, 1], "y": y})
    run, like = (
        engine.train(d, Settings())
        for d in (Dataset.from_arrays(x, y[:, None]), Dataset.from_frame(frame, "y"))
    )
    np.testing.assert_array_equal(run.cost, like.cost)
    np.testing.assert_array_equal(run.predict(x), like.predict(frame))


def test_an_arrays_target_may_be_words_codes_or_one_hot():
    codes = np.arange(24) % 12
    for y in (codes, np.eye(12)[codes], np.array(list("abcdefghijkl"))[codes]):
        np.testing.assert_array_equal(Dataset.from_arrays(np.arange(24), y).actual, codes)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, 2, 3], [1, 2], "unequal_rows"),
        (np.ones((3, 2, 2)), [1, 2, 4], "not_a_table"),
        ([1, np.inf, 3], [1, 2, 4], "infinite"),
        (["1", "b", "c"], [1, 2, 4], "not_a_number"),
        ([1, 2, 3], [[1, 1], [0, 1], [1, 0]], "not_one_hot"),
        ([1, 2, 3], [4.5] * 3, "constant_target"),
        (np.ones((3, 0)), [1, 2, 4], "no_inputs"),
        ([], [], "too_few_rows"),
    ],
)
def test_unusable_arrays_name_their_cause(x, y, cause):
    with pytest.raises(InputError) as refusal:
        Dataset.from_arrays(x, y)
    assert refusal.value.code == f"data.{cause}" and str(refusal.value)


def test_a_later_edit_of_the_frame_changes_no_dataset():
    frame = pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 4, 7]})
    data = Dataset.from_frame(frame, "y")
    frame.loc[0] = 99.0
    assert data.frame.iloc[0].tolist() == [1, 2]


def test_gap_values_and_repeats_go_from_training_test_and_predicted_rows():
    data = weather()
    assert data.row_numbers.tolist() == [1, 2, 4, 6, 7] and data.test.row_numbers.tolist() == [1]
    np.testing.assert_array_equal(data.columns["temp"], [1, np.nan, 4, np.nan, 7])
    run = engine.train(data, Settings(normalization="none", steps=3, learning_rate=0.001))
    assert run.prepared.transform.names == ["temp", "sky=rain", "sky=sun"]
    assert run.prepared.test.x[:, 0].tolist() == [4, 0, 0, 1]
    coded, typical = run.predict(pd.DataFrame({"temp": [-9999, 4], "sky": ["?", "sun"]}))
    assert coded == pytest.approx(typical)


def test_a_class_that_counts_as_a_gap_is_no_class():
    frame = pd.DataFrame({"x": range(7), "y": [0, 1, -9, 1, 0, -9, 1]})
    data = Dataset.from_frame(frame, "y", test=frame, gaps=[("y", -9)])
    assert data.classes == (0, 1) and data.actual.tolist() == data.test.actual.tolist() == [0, 1, 1, 0, 1]
    with pytest.raises(InputError, match="only one class"):
        data.with_gaps("y", 0)
    with pytest.raises(InputError, match="no column named z"):
        data.with_gaps("z", 0)


CELLS = st.sampled_from([0.0, -0.0, 1.0, 2.0, None])


@settings(max_examples=30)
@given(st.lists(st.tuples(CELLS, CELLS, st.sampled_from(["a", "b", None]), st.integers(0, 1)), max_size=40))
def test_repeats_are_those_that_pandas_finds(rows):
    frame = pd.DataFrame([(0.0, 1.0, "a", 0), (1.0, 0.0, "b", 1), *rows], columns=list("pqry"))
    data = Dataset.from_frame(frame, "y", categorical=["r"])
    assert data.repeats().tolist() == frame.duplicated().tolist()


def test_changes_that_were_tried_are_what_the_changed_source_loads():
    source, data = BuiltIn("iris"), BuiltIn("iris").load()
    for change in (
        DataChange(drop_repeats=True),
        DataChange(gaps=(("petal_width", 0.2), ("species", "virginica"))),
        DataChange(left_out=("sepal_length", "sepal_width")),
    ):
        rows, source, data = len(data), change.applied_to(source), change.tried_on(data)
        assert len(data) < rows
        assert_same(data, source.load())


def test_test_rows_classes_and_rows_to_predict_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 2000)
    frame = pd.DataFrame(
        {"kind": [f"k{row % 20}" for row in range(60)], "x": range(60), "y": np.arange(60) / 7}
    )
    run = engine.train(Dataset.from_frame(frame, "y"), Settings(steps=1))
    with pytest.raises(InputError, match=r"room for 95 rows\. It has 120"):
        Dataset.from_frame(frame, "y", test=frame)
    with pytest.raises(InputError, match="With 20 classes there is room for 47 rows"):
        Dataset.from_frame(frame, "kind")
    with pytest.raises(InputError, match="predict 95 rows at a time"):
        run.predict(pd.concat([frame, frame]))
    with pytest.raises(InputError, match="In float64 there is room for 47 rows"):
        engine.train(run.data, Settings(precision="float64"))


def test_batches_of_a_huge_table_need_no_copy_of_it_and_give_the_same_run(monkeypatch):
    x, settings = np.random.default_rng(0).normal(size=(100, 4)), Settings(steps=20, batch_size=16)
    with_copy = engine.train(Dataset.from_arrays(x, x.sum(1)), settings)
    assert with_copy.prepared.train.x_by_rows is not None
    monkeypatch.setattr("engine.data.prepared.MOST_BYTES_COPIED", 0)
    without = engine.train(Dataset.from_arrays(x, x.sum(1)), settings)
    assert without.prepared.train.x_by_rows is None and list(without.cost) == list(with_copy.cost)


def test_a_dataset_keeps_its_latest_preparations_and_sizes_are_counted():
    data = Dataset.from_arrays(np.random.default_rng(0).normal(size=(10_000, 4)), np.arange(10_000) / 3)
    first = prepare(data, Settings())
    for seed in range(1, 12):
        prepare(data, Settings(seed=seed))
        assert prepare(data, Settings(learning_rate=seed)) is first
    assert len(data.preparations) == KEPT_PREPARATIONS
    assert data.nbytes == pytest.approx(10_000 * 6 * 8, rel=0.01)
    assert first.nbytes == 10_000 * (6 * 4 + 2 * 8)


def test_numbers_are_shared_with_the_frame_only_when_asked():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 4.0], "y": [1.0, 2.5, 3.0, 7.0]})
    own, shared = (Dataset.from_frame(frame, "y", copy=copy).columns["x"] for copy in (True, False))
    assert np.shares_memory(shared, frame["x"].to_numpy()) and not np.shares_memory(own, shared)
