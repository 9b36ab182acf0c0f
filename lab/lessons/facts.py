"""A lesson's text has no results in it, only blanks. These measurements of a run fill them in."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

import engine
from engine import Run
from engine.equation import equation
from engine.runs.blocks import outputs
from engine.runs.run import training
from engine.work import Work

Facts = dict[str, Any]
Measure = Callable[[Run], Facts]

NEW_ROW = {"x0": 1200, "x1": 500}
CURVE_POINTS = 100


def measuring(run: Run, measures: Iterable[Measure] = ()) -> Work[Facts]:
    """What every lesson needs to know of a run, and what these measures add."""
    yield from training([run])
    found: Facts = {}
    for measure in (outline, *measures):
        with np.errstate(all="ignore"):
            found |= measure(run)
        yield 1.0
    return found


def outline(run: Run) -> Facts:
    """`quality` is the share of rows right for classes, and R² for regression."""
    settings, costs = run.settings, run.cost
    found: Facts = {
        "rate": settings.learning_rate,
        "steps": settings.steps,
        "l2": settings.l2,
        "seed": settings.seed,
        "batch": run.batches.size,
        "layers": len(settings.hidden),
        "first_cost": run.score(run.prepared.train, 0).cost,
        "baseline": run.baseline,
        "diverged_at": run.diverged_at,
        "rises": int(np.count_nonzero(costs[1:] > 1.01 * costs[:-1])),
        "late_low": costs[len(costs) // 2 :].min(),
        "late_high": costs[len(costs) // 2 :].max(),
        "test_rows": 0,
    }
    for prefix, rows in (("", run.prepared.train), ("test_", run.prepared.test)):
        if rows:
            score = run.score(rows)
            values = {"rows": len(rows), "cost": score.cost, "quality": score.quality, "right": score.correct}
            found |= {prefix + name: value for name, value in values.items()}
    return found


def held_out(run: Run) -> Facts:
    test = run.prepared.test
    assert test
    return {"test_classes": len(set(test.actual)), "untrained_right": run.score(test, 0).correct}


def stable_limit(run: Run) -> Facts:
    return {"limit": engine.stable_rate(run.data, run.settings)}


def last_finite_weights(run: Run) -> Facts:
    return {"largest_weight": np.abs(run.parameters(run.diverged_at)).max()}


def movement(run: Run) -> Facts:
    """How far the first update asks the weights to move, beside the smallest move that their type can record."""
    first = run.parameters(0)
    gradient = run.gradient_at(0, first)
    return {
        "weights": first.size,
        "moved": int(np.count_nonzero(run.parameters() != first)),
        "gradient": np.abs(gradient).max(),
        "update": run.settings.learning_rate * np.abs(gradient).max(),
        "gap": np.median(np.spacing(np.abs(first))),
    }


def column_sizes(run: Run) -> Facts:
    sizes = np.abs(run.prepared.train.x[:-1]).mean(axis=1)
    *_, second, first = np.argsort(sizes)
    gradients = np.abs(run.gradients(0)[0][0][:, 0])
    return {
        "column": run.prepared.transform.names[first],
        "column_size": sizes[first],
        "next_size": sizes[second],
        "gradient_ratio": gradients[first] / gradients[second],
    }


def new_row(run: Run) -> Facts:
    """For the table `plane`: a row that is not in it, by the model and by the rule behind the table."""
    scaler, truth = run.prepared.transform.input_scaler, 3 * NEW_ROW["x0"] - 2 * NEW_ROW["x1"] + 7
    prediction = float(run.predict(NEW_ROW)[0])  # type: ignore[arg-type]
    return {
        "truth": truth,
        "prediction": prediction,
        "miss": abs(prediction - truth),
        "mean": scaler.center[0],
        "deviation": scaler.spread[0],
        "scaled": scaler.transform(np.array([[*NEW_ROW.values()]]))[0, 0],
    }


def learned_rule(run: Run) -> Facts:
    return {"equation": equation(run)[0]}


def summed_rate(run: Run) -> Facts:
    """Our gradient is 2/n of that of half the summed squared error, so the same step takes n/2 times the rate."""
    return {"same_step_rate": run.settings.learning_rate * run.batches.size / 2}


def _skew(values: np.ndarray) -> float:
    """Adjusted for the number of values, as spreadsheets and pandas give it."""
    count, scores = len(values), (values - values.mean()) / values.std(ddof=1)
    return float(count / ((count - 1) * (count - 2)) * (scores**3).sum())


def first_column(run: Run) -> Facts:
    """What normalization made of the first input."""
    train = run.prepared.train
    raw, scaled = run.data.columns[run.data.inputs[0]][train.positions], train.x[0].astype(float)
    return {
        "wild": raw.max(),
        "median": np.median(raw),
        "wild_scaled": scaled.max(),
        "middle_span": np.ptp(np.quantile(scaled, [0.25, 0.75])),
        "raw_skew": _skew(raw),
        "skew": _skew(scaled),
    }


def growth(run: Run) -> Facts:
    sizes = {f"weight_{step}": np.abs(run.parameters(step)).max() for step in range(3)}
    return sizes | {"first_error": run.score(run.prepared.train, 0).rmse}


def first_signal(run: Run) -> Facts:
    """How strongly the inputs reach the output, before any training."""
    return {"signal": outputs(run.model, run.parameters(0)[None], run.prepared.train.x).std()}


def lowest_test_cost(run: Run) -> Facts:
    test, steps = run.prepared.test, run.settings.steps
    assert test
    costs = {step: run.score(test, step).cost for step in range(0, steps, max(1, steps // CURVE_POINTS))}
    best = min(costs, key=costs.__getitem__)
    return {"best_step": best, "best_test_cost": costs[best]}
