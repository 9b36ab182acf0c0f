"""A linear model learns its weights on scaled columns, but people want them in their own units.

Scaling is linear too, so it folds into the weights: w·(x - center)/spread is (w/spread)·x, less a constant.
"""

from collections.abc import Sequence

import numpy as np

from .messages import format_number
from .runs.run import Run

FEWEST_DIGITS, MOST_DIGITS = 4, 15
# Rounding may move an answer by this share of the range that the answers span.
ROUNDING_SHARE = 1e-3


def original_weights(run: Run, step: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """(W, b) for raw inputs and a raw target, with W as inputs x outputs. For a model with no hidden layer."""
    [(weights, biases)], transform = run.weights(step), run.prepared.transform
    inputs, target = transform.input_scaler, transform.target_scaler
    with np.errstate(all="ignore"):
        weights = weights / inputs.spread[:, None]
        return weights * target.spread, target.inverse(biases - inputs.center @ weights)


def equation(run: Run, step: int | None = None) -> list[str]:
    """One line an output, such as "y = 3·x0 − 2·x1 + 7". Hidden layers, or weights that blew up, give no lines.

    For classes a line gives a class's score z, and the highest wins. Of two classes only the second has a
    line, and it wins where z > 0. An input in brackets, such as [color=red], is 1 where that holds and else 0.
    """
    if run.settings.hidden:
        return []
    weights, biases = original_weights(run, step)
    if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
        return []
    transform = run.prepared.transform
    names = [name if name.isidentifier() else f"[{name}]" for name in transform.names]
    scaled = run.prepared.train.x[:-1]
    extremes = transform.input_scaler.inverse(np.array([scaled.min(axis=1), scaled.max(axis=1)]))
    return [
        f"{f'z({output})' if run.data.classes else output} = {_sum(own, bias, names, extremes)}"
        for output, own, bias in zip(output_names(run), weights.T, biases, strict=True)
    ]


def output_names(run: Run) -> list[str]:
    """What each output stands for: the target, or a class. Two classes share one output, the second's."""
    classes = [str(label) for label in run.data.classes]
    return classes[1:] if len(classes) == 2 else classes or [run.data.target]


def _sum(weights: np.ndarray, bias: float, names: Sequence[str], extremes: np.ndarray) -> str:
    numbers = np.append(weights, bias)
    digits = _digits_needed(numbers, extremes)
    terms = [
        f"{'−' if number < 0 else '+'} {format_number(abs(number), digits)}{factor}"
        for number, factor in zip(numbers, [*(f"·{name}" for name in names), ""], strict=True)
    ]
    text = " ".join(terms)
    return f"−{text[2:]}" if numbers[0] < 0 else text[2:]


def _digits_needed(numbers: np.ndarray, extremes: np.ndarray) -> int:
    """With an input far from zero, such as a year, large terms cancel, and four digits would give wrong answers."""
    reach = np.append(np.abs(extremes).max(axis=0), 1)
    with np.errstate(all="ignore"):
        allowed = ROUNDING_SHARE * np.abs(numbers[:-1]) @ np.ptp(extremes, axis=0)
        for digits in range(FEWEST_DIGITS, MOST_DIGITS):
            rounded = np.array([float(f"{number:.{digits}g}") for number in numbers])
            if not allowed or np.abs(rounded - numbers) @ reach <= allowed:
                return digits
    return MOST_DIGITS
