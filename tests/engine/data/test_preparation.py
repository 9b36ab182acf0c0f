import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import preprocessing

import engine
from engine.core import scalers
from engine.core.scalers import Scaler
from engine.data.builtin import STARTING_SETTINGS
from engine.data.prepared import prepare
from engine.data.splitting import split

PEERS = {
    "zscore": preprocessing.StandardScaler,
    "minmax": preprocessing.MinMaxScaler,
    "robust": preprocessing.RobustScaler,
}


@pytest.mark.parametrize("kind", PEERS)
def test_scalers_match_scikit_learn_and_invert(kind):
    rows = np.random.default_rng(0).lognormal(size=(40, 3)) * [1e-9, 1, 1e9]
    scaler = Scaler.fit(kind, rows)
    np.testing.assert_allclose(scaler.transform(rows), PEERS[kind]().fit_transform(rows), atol=1e-12)
    np.testing.assert_allclose(scaler.inverse(scaler.transform(rows)), rows)


@pytest.mark.parametrize("kind", PEERS)
def test_constant_columns_become_zero_but_small_real_differences_survive(kind):
    rows = np.array([[5, 0.3, 1.7e9], [5, 0.1 + 0.2, 1.7e9 + 1], [5, 0.3, 1.7e9 + 2]])
    scaled = Scaler.fit(kind, rows).transform(rows)
    np.testing.assert_allclose(scaled[:, :2], 0, atol=1e-12)
    assert np.ptp(scaled[:, 2]) >= 1


def test_robust_uses_the_deviation_where_the_middle_half_is_one_value():
    rows = np.array([[0.0]] * 9 + [[10.0]])
    assert Scaler.fit("robust", rows).spread[0] == 3


def test_test_rows_fit_nothing():
    frame = pd.DataFrame({"x": [1, 2, np.nan, 6, 1e6], "kind": list("aabbz"), "y": [1, 2, 3, 4, 1e6]})
    transform = prepare(engine.Dataset.from_frame(frame, "y"), engine.Settings(shuffle_split=False)).transform
    assert transform.names == ["x", "kind=a", "kind=b"]
    assert transform.input_scaler.center[0] == (1 + 2 + 2 + 6) / 4
    assert transform.target_scaler.center[0] == 2.5


@given(st.lists(st.integers(1, 40), min_size=2, max_size=5), st.floats(0.05, 0.6), st.integers(0, 9))
def test_a_stratified_split_gives_each_class_its_share_and_keeps_it_in_training(counts, fraction, seed):
    classes = np.repeat(np.arange(len(counts)), counts)
    train, test = split(classes, True, fraction, True, seed)
    assert sorted([*train, *test]) == list(range(len(classes)))
    assert set(classes[train]) == set(classes)
    assert np.abs(np.bincount(classes[test], minlength=len(counts)) - fraction * np.array(counts)).max() <= 3


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"x": [1], "y": [2.5]}, "too_few_rows"),
        ({"x": [1, 2, 3], "y": ["a"] * 3}, "one_class"),
        ({"x": [1, 2, 3], "y": [4.5] * 3}, "constant_target"),
        ({"x": [1, np.inf, 3], "y": [1, 2, 4]}, "infinite"),
        ({"x": [1, 2, 3], "y": [1, -np.inf, 4]}, "infinite"),
        ({"y": [1, 2, 4]}, "no_inputs"),
        ({"x": [1, 2, 3]}, "no_column"),
        ({f"x{i}": [1, 2, 3] for i in range(2001)} | {"y": [1, 2, 4]}, "too_many_inputs"),
    ],
)
def test_an_unusable_table_names_its_cause(columns, cause):
    with pytest.raises(engine.InputError) as refusal:
        engine.Dataset.from_frame(pd.DataFrame(columns), "y")
    assert refusal.value.code == f"data.{cause}" and str(refusal.value)


def test_a_messy_frame_trains_and_says_what_was_done():
    frame = pd.DataFrame(
        {
            "size": ["1", "2", "oops", "4", "5", "6", "7", "8", "9", "10"],
            "town": ["a", "b", None, "a", "b", "a", "b", "a", "b", "a"],
            "when": [f"2020-01-{day:02}" for day in range(1, 11)],
            "name": list("qrstuvwxyz"),
            "y": [0, 0, 0, 0, 0, 1, 1, 1, 1, None],
        }
    )
    data = engine.Dataset.from_frame(frame, "y")
    assert (data.inputs, data.categorical, data.classes) == (("size", "town"), ("town",), (0, 1))
    told = " ".join(map(str, data.notes))
    assert all(
        words in told for words in ("oops", "dates", "free text", "1 row has no value", "1 gap in town")
    )
    run = engine.train(data, engine.Settings(test_fraction=0))
    assert run.predict(pd.DataFrame({"town": ["new", "a"], "size": [1, 12]})).tolist() == [0, 1]
    with pytest.raises(engine.InputError, match="lack: size"):
        run.predict(pd.DataFrame({"town": ["a"]}))


def test_a_one_hot_target_becomes_classes():
    frame = pd.DataFrame(
        {"x": range(6), "cat": [1, 1, 0, 0, 0, 0], "dog": [0, 0, 1, 1, 0, 0], "bee": [0, 0, 0, 0, 1, 1]}
    )
    data = engine.Dataset.from_frame(frame, ["cat", "dog", "bee"])
    assert data.classes == ("bee", "cat", "dog") and data.inputs == ("x",)
    with pytest.raises(engine.InputError, match="Row 5"):
        engine.Dataset.from_frame(frame, ["cat", "dog"])


def test_a_test_table_with_other_columns_or_classes_is_refused():
    frame = pd.DataFrame({"x": range(4), "y": list("aabb")})
    with pytest.raises(engine.InputError, match="lack: x"):
        engine.Dataset.from_frame(frame, "y", test=frame.rename(columns={"x": "z"}))
    with pytest.raises(engine.InputError, match="class c"):
        engine.Dataset.from_frame(frame, "y", test=frame.assign(y="c"))


@pytest.mark.parametrize("name", [name for name in STARTING_SETTINGS if name != "lab_stock"])
def test_starting_settings_learn(name):
    source = engine.BuiltIn(name)
    run = engine.train(source.load(), source.settings)
    assert run.score(run.prepared.train).quality > (0.6 if name in ("gapminder", "lab_softmax") else 0.85)


@given(st.lists(st.none() | st.integers(-5, 5).map(float), min_size=1, max_size=40))
def test_gaps_are_filled_with_the_median_of_the_values_present(cells):
    column = pd.Series([*cells, 0.5, 7.5], dtype=float)
    data = engine.Dataset.from_frame(pd.DataFrame({"x": column, "y": column.index / 3}), "y", "regression")
    prepared = prepare(data, engine.Settings(normalization="none", test_fraction=0))
    np.testing.assert_array_equal(prepared.train.x[0], column.fillna(column.median()))


@pytest.mark.parametrize("kind", PEERS)
def test_scaling_a_few_columns_at_a_time_changes_nothing(kind, monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(size=(50, 8)))
    settings = engine.Settings(normalization=kind, precision="float64")
    whole = prepare(engine.Dataset.from_frame(frame, 7), settings)
    monkeypatch.setattr(scalers, "BLOCK_NUMBERS", 120)
    blocked = prepare(engine.Dataset.from_frame(frame, 7), settings)
    np.testing.assert_allclose(blocked.train.x, whole.train.x, atol=1e-12)
    np.testing.assert_allclose(blocked.test.x, whole.test.x, atol=1e-12)


def test_categories_that_differ_only_in_spelling_are_named():
    frame = pd.DataFrame({"kind": ["flat", "Flat", "house", "flat"] * 3, "sold": ["yes", "no", "no."] * 4})
    notes = engine.Dataset.from_frame(frame, "sold").notes
    assert [note.values for note in notes if note.code == "data.lookalikes"] == [
        {"column": "sold", "values": ["no", "no."]},
    ]
