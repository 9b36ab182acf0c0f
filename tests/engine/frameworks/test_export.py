"""Exported programs, run in a process that cannot import the engine."""

import csv
import json
import subprocess
import sys
import warnings
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import engine
from engine import Dense, Derived, Settings
from engine.checking import choices
from engine.data.builtin import LAB_RUNS
from engine.frameworks import program as outline
from engine.frameworks.exporting import difference, program

RUNNER = """
import contextlib, importlib.util, io, json, runpy, sys
assert not importlib.util.find_spec("engine")
printed = []
for path in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as out:
        runpy.run_path(path)
    printed.append(out.getvalue())
print(json.dumps(printed))
"""
NAMES = ['it\'s "q"\n"""', "=1+1", "\\{x}\r# 나이", "import os"]


def needs(name):
    return pytest.mark.skipif(not find_spec(name), reason=f"{name} is not installed")


FRAMEWORKS = [
    "numpy",
    pytest.param("pytorch", marks=needs("torch")),
    pytest.param("keras", marks=needs("keras")),
]


def messy(target):
    """Gaps, categories, a constant column, and names that would be code somewhere."""
    random = np.random.default_rng(0)
    size, age = random.uniform(1, 9, 60), random.integers(0, 2, 60) * random.normal(size=60)
    kinds = random.choice(["@a", "NA", "01", "'@a"], 60).astype(object)
    y = {
        "number": size**2 + age + 5,
        "two": np.where(size > 6, "+yes", "=no"),
        "three": (size // 3).astype(int),
    }
    size[::11], kinds[::13] = np.nan, None
    frame = pd.DataFrame(dict(zip(NAMES, (size, kinds, age, y[target]), strict=True))).assign(same=0.1)
    test = frame[50:] if target == "two" else None
    return engine.Dataset.from_frame(frame[:50], NAMES[-1], test=test, categorical=[NAMES[1]])


TABLES = [messy(target) for target in ("number", "two", "three")]


def random_run(seed):
    random = np.random.default_rng(seed)

    def pick(*options):
        return options[random.integers(len(options))]

    names = ("optimizer", "schedule", "cost", "class_weights", "cost_form", "conventions")
    layers = [
        Dense(pick(3, 5), *(pick(*choices(Dense, name)) for name in ("activation", "norm"))) for _ in "12"
    ]
    terms = Derived("square", NAMES[2]), Derived("log", NAMES[0]), Derived("product", NAMES[1], NAMES[0])
    patience = pick(None, None, 3)
    settings = Settings(
        **{name: pick(*choices(Settings, name)) for name in names},
        normalization=pick("zscore", "minmax", "robust"),
        hidden=tuple(layers[: pick(0, 1, 2)]),
        precision="float64",
        learning_rate=0.02,
        steps=20,
        decay_steps=15,
        seed=seed,
        batch_size=pick(None, 16),
        momentum=pick(0.9, 0.5),
        warmup=pick(0, 4),
        clip_norm=pick(None, 0.5),
        l1=pick(0, 0.01),
        l2=pick(0, 0.1),
        rate_changes=pick((), ((7, 0.05),)),
        weight_edits=pick((), ((0, 1, 0.3), (5, 2, -1.0))),
        derived=pick((), terms),
        log_target=pick(False, True),
        two_outputs=pick(False, True),
        patience=patience,
        validation_fraction=0.25 if patience else 0,
    )
    return engine.train(TABLES[seed % 3], settings)


def printed_by(runs, framework, folder):
    paths = [engine.export(run, folder / str(index), framework) for index, run in enumerate(runs)]
    done = subprocess.run(
        [sys.executable, "-I", "-c", RUNNER, *paths], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


def final_cost(printed):
    return float(printed.splitlines()[-1].removeprefix("final cost: "))


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_program_ends_at_the_apps_cost_or_says_why_not(framework, tmp_path):
    blow_ups = [
        engine.train(engine.BuiltIn(lab.dataset).load(), lab.settings)
        for lab in map(LAB_RUNS.get, ("raw_stock", "large_rate"))
    ]
    drops_out = engine.train(TABLES[2], Settings(hidden=(Dense(8, dropout=0.2),), steps=40))
    runs = [*blow_ups, drops_out, *map(random_run, range(30))]
    costs = [*map(final_cost, printed_by(runs, framework, tmp_path))]
    assert np.isnan(costs[:2]).all()
    for run, cost in zip(runs[2:], costs[2:], strict=True):
        tolerance = 0.5 if "costs differ" in program(run, framework) else 1e-4
        assert cost == pytest.approx(run.score(run.prepared.train).cost, rel=tolerance), run.settings


def test_a_program_predicts_in_original_units(tmp_path):
    runs = [engine.train(TABLES[0], Settings(log_target=True)), engine.train(engine.BuiltIn("iris").load())]
    number, label = (text.split("predicted ")[1].split()[0] for text in printed_by(runs, "numpy", tmp_path))
    expected = [run.predict(run.data.select(run.prepared.test.positions[:1]))[0] for run in runs]
    assert (float(number), label) == (pytest.approx(expected[0], rel=1e-4), expected[1])


@pytest.mark.parametrize("framework", FRAMEWORKS[1:])
def test_an_exported_model_comes_back_to_the_same_settings(framework, tmp_path):
    torch = pytest.importorskip("torch")
    for seed in range(16):
        run = random_run(seed)
        # The optimizer holds a penalty in PyTorch, and clipping in Keras. The rest are lines of the loop.
        looped = {"l1": 0, "clip_norm": None} if framework == "pytorch" else {}
        own = replace(run.settings, **looped, conventions="pytorch", cost_form="stable", cost="squared")
        run = engine.Run(run.data, own)
        path = engine.export(run, tmp_path / str(seed), framework)
        exec(path.read_text("utf-8").partition("for step in")[0], names := {"__file__": str(path)})
        torch.set_default_dtype(torch.float32)
        with warnings.catch_warnings(action="ignore"):
            back = engine.from_model(names["model"], names["optimizer"])
        for name in (
            "hidden",
            "optimizer",
            "learning_rate",
            "l1",
            "l2",
            "clip_norm",
            "precision",
        ):
            assert getattr(back, name) == getattr(own, name), name
        # Where no constant depends on them, a model keeps its own framework's conventions.
        has_constants = run.model.norm_kinds or run.rule.optimizer.reach is None
        assert back.conventions == (own.conventions if has_constants else framework)
        assert back.momentum == own.momentum or not run.rule.optimizer.uses_momentum
        again = engine.Run(
            run.data, replace(own.with_drawn_weights(), start=back.start, start_norms=back.start_norms)
        )
        np.testing.assert_array_equal(again.parameters(0), run.parameters(0))
    if framework == "keras":
        names["keras"].config.set_floatx("float32")
        names["keras"].config.set_dtype_policy("float32")


@pytest.mark.parametrize("name", ["line", "gapminder", "iris", "breast_cancer"])
def test_a_linear_model_in_numpy_fits_on_one_screen(name):
    source = engine.BuiltIn(name)
    assert len(program(engine.Run(source.load(), source.settings)).splitlines()) <= 55


def test_no_cell_of_the_table_is_a_formula(tmp_path):
    engine.export(engine.Run(TABLES[1], Settings()), tmp_path)
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        words = [
            cell
            for row in csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
            for cell in row
            if isinstance(cell, str)
        ]
    assert "'=no" in words and not [word for word in words if word.startswith(("=", "+", "@"))]


def test_a_long_run_stores_a_bounded_order_and_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(outline, "MOST_ORDERED_ROWS", 100)
    run = engine.train(TABLES[0], Settings(batch_size=10, steps=60, learning_rate=0.02))
    assert "Only 2 epochs" in program(run)
    assert final_cost(*printed_by([run], "numpy", tmp_path)) == pytest.approx(run.training_cost(), rel=0.2)


def test_an_edited_program_is_not_overwritten(tmp_path):
    run = engine.Run(TABLES[0], Settings())
    engine.export(run, tmp_path / "new" / "folder")
    path = engine.export(run, tmp_path / "new" / "folder")
    path.write_text("# my homework")
    with pytest.raises(engine.InputError, match=r"train\.py"):
        engine.export(run, path.parent)
    assert path.read_text() == "# my homework"


def test_a_fix_is_the_few_lines_that_change():
    failed = engine.Run(engine.BuiltIn("line").load(), Settings(learning_rate=2))
    mended = engine.Run(failed.data, Settings(learning_rate=0.1))
    assert difference(failed, mended) == ["- learning_rate = 2.0", "+ learning_rate = 0.1"]
    assert difference(failed, mended, "keras")[1:] == [
        "+ optimizer = keras.optimizers.SGD(learning_rate=0.1)"
    ]
