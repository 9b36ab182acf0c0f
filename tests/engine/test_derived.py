from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Dataset, Derived, InputError, Settings
from engine.data.prepared import prepare
from engine.stored import links

INSURANCE = Path(__file__).parents[3] / "shared" / "tables" / "insurance.csv"
EXACT = Settings(steps=4000, learning_rate=0.2, precision="float64")
CHANCE = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {"a": CHANCE.uniform(-3, 3, 60), "b": CHANCE.uniform(0.1, 9, 60), "kind": CHANCE.choice(["p", "q"], 60)}
)


def dataset(y=ROWS.b, **options):
    return Dataset.from_frame(ROWS.assign(y=y), "y", **options)


def test_derived_inputs_are_made_before_scaling_and_give_back_the_rule():
    y = (
        2 * ROWS.a**2
        + 3 * np.log(ROWS.b)
        + 4 * ROWS.a * (ROWS.kind == "q")
        + ROWS.a
        + ROWS.b
        + 5 * (ROWS.kind == "q")
        + 6
    )
    derived = Derived("square", "a"), Derived("log", "b"), Derived("product", "kind", "a")
    run = engine.train(dataset(y), replace(EXACT, derived=derived))
    assert engine.equation(run) == ["y = 1·a + 1·b + 5·[kind=q] + 2·a² + 3·log(b) + 4·a×[kind=q] + 6"]
    assert run.predict(ROWS) == pytest.approx(y.to_numpy(), abs=1e-4)


def test_every_kind_has_its_values_for_rows_and_for_pictures():
    derived = [Derived(kind, "a") for kind in ("cube", "power7", "sin")] + [Derived("product", "a", "b")]
    prepared = prepare(dataset(), replace(EXACT, derived=derived, test_fraction=0))
    transform, (a, b) = prepared.transform, (ROWS.a, ROWS.b)
    assert transform.names[4:] == ["a³", "a⁷", "sin(a)", "a×b"]
    np.testing.assert_allclose(
        transform.input_scaler.inverse(prepared.train.x[:-1].T).T[4:],
        [a**3, a**7, np.sin(a), a * b],
        atol=1e-9,
    )
    np.testing.assert_allclose(
        transform.scaled_inputs(transform.plain_inputs(prepared.train)), prepared.train.x, atol=1e-9
    )


def test_a_log_of_zero_or_less_names_its_column_and_row_wherever_it_is():
    logs, bad = (
        Settings(derived=(Derived("log", "b"),), steps=1),
        ROWS.assign(b=ROWS.b.mask(ROWS.index == 6, 0)),
    )
    unanswered = bad.assign(y=ROWS.a.mask(ROWS.index < 2))
    for seed in range(8):  # whichever part the row falls in
        with pytest.raises(InputError, match=r"^Only .* column b is 0 in row 7"):
            prepare(Dataset.from_frame(unanswered, "y"), replace(logs, seed=seed, validation_fraction=0.4))
    with pytest.raises(InputError, match=r"In the test rows: .* column b is 0 in row 7"):
        prepare(dataset(test=unanswered), logs)
    with pytest.raises(InputError, match="column b is 0 in row 7"):
        engine.train(dataset(), logs).predict(bad)
    assert np.isfinite(prepare(Dataset.from_frame(unanswered, "y", gaps={"b": 0}), logs).train.x).all()


def test_a_derived_input_goes_with_its_column_and_an_unusable_one_is_named():
    square = Settings(derived=(Derived("square", "a"),))
    for data in (dataset(left_out=["a"]), dataset().without(["a"])):
        assert prepare(data, square).transform.names == ["b", "kind=p", "kind=q"]
    for term, words in (
        (Derived("sin", "c"), "column named c"),
        (Derived("sin", "kind"), "holds categories"),
    ):
        with pytest.raises(InputError, match=words):
            prepare(dataset(), Settings(derived=(term,)))
    with pytest.raises(InputError, match="too large in row 2"):
        prepare(Dataset.from_arrays([1, 1e99, 3], [1, 2, 4]), Settings(derived=(Derived("square", "x0"),)))


@given(
    st.lists(
        st.builds(Derived, st.just("product"), st.text(), st.text())
        | st.builds(Derived, st.just("log"), st.text())
    )
)
def test_any_column_name_survives_the_link_form(derived):
    assert links.read_field(Settings, "derived", links.write_field("derived", tuple(derived))) == tuple(
        derived
    )


@pytest.mark.parametrize("text", ["a**2", "exp:a", "product:a", "sin:a:b", "sin:a,", "product:a:b:c"])
def test_text_that_is_not_a_choice_is_refused(text):
    with pytest.raises(InputError):
        links.read_field(Settings, "derived", text)


def test_a_log_target_answers_in_original_units():
    y = np.exp(0.5 * ROWS.a + 0.25 * ROWS.b + 2)
    run = engine.train(dataset(y, left_out=["kind"]), replace(EXACT, log_target=True))
    assert engine.equation(run) == ["y = exp(0.5·a + 0.25·b + 2)"]
    assert run.predict(ROWS) == pytest.approx(y.to_numpy())
    test, early = run.prepared.test, run.predict(ROWS, 3)[run.prepared.test.positions]
    assert run.score(test, 3).rmse == pytest.approx(np.sqrt(np.mean((early - y[test.positions]) ** 2)))


def test_a_log_target_needs_numbers_above_zero_and_leaves_classes_alone():
    logged = Settings(log_target=True)
    with pytest.raises(InputError, match="target y is -1 in row 4"):
        prepare(dataset(ROWS.b.mask(ROWS.index == 3, -1)), logged)
    with pytest.raises(InputError, match=r"In the test rows: .* row 1"):
        prepare(dataset(test=ROWS.assign(y=0)), logged)
    assert set(prepare(dataset(ROWS.a > 0), logged).train.y.ravel()) == {0, 1}


@pytest.mark.parametrize("shuffle", [True, False])
@pytest.mark.parametrize("y", [ROWS.b, ROWS.a > 1])
def test_validation_rows_come_from_the_training_rows_and_fit_nothing(y, shuffle):
    data, plain = dataset(y), Settings(shuffle_split=shuffle)
    before, after = prepare(data, plain), prepare(data, replace(plain, validation_fraction=0.25))
    assert before.validation is None and len(after.validation) == 12
    assert after.test.positions.tolist() == before.test.positions.tolist()
    assert sorted([*after.train.positions, *after.validation.positions]) == before.train.positions.tolist()
    assert after.transform.input_scaler.center[0] == pytest.approx(ROWS.a[after.train.positions].mean())


@pytest.mark.skipif(not INSURANCE.exists(), reason="the shared tables are absent")
def test_bmi_times_smoker_lifts_a_linear_model_of_insurance():
    data = Dataset.from_frame(pd.read_csv(INSURANCE), "charges")
    runs = [
        engine.train(data, Settings(derived=terms, test_fraction=0))
        for terms in ((), (Derived("product", "bmi", "smoker"),))
    ]
    assert [run.score(run.prepared.train).quality for run in runs] == pytest.approx([0.75, 0.84], abs=0.015)
