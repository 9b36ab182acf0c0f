"""A linear model learns its weights on scaled columns, but people want them in their own units.

Scaling is linear too, so it folds into the weights: w·(x - center)/spread is (w/spread)·x, less a constant.
"""

from collections.abc import Sequence

import numpy as np

from .data.prepared import Transform
from .messages import format_number
from .runs.run import Run

FEWEST_DIGITS, MOST_DIGITS = 4, 15
# Rounding may move an answer by this share of the range that the answers span.
ROUNDING_SHARE = 1e-3


def reference_places(transform: Transform) -> list[int]:
    """Where each column's first category stands among the inputs. The others are measured against it."""
    firsts = {(name, known[0]) for name, known in transform.encoder.categories.items()}
    return [place for place, feature in enumerate(transform.encoder.plain) if feature in firsts]


def against_reference(
    transform: Transform, weights: np.ndarray, biases: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A first layer's (W, b), still scaled, rewritten so that each reference category has weight 0.

    Every row has exactly one of a column's categories. So adding a number to all of their weights, and taking it
    off the bias, changes no answer, and training leaves that number wherever the first weights put it. Only the
    differences mean something. W is inputs x outputs, after any leading axes that b has too.
    """
    weights, biases, scaler = weights.astype(np.float64), biases.astype(np.float64), transform.input_scaler
    with np.errstate(all="ignore"):
        for first, known in zip(
            reference_places(transform), transform.encoder.categories.values(), strict=True
        ):
            own = slice(first, first + len(known))
            shift = weights[..., first, :] / scaler.spread[first]
            weights[..., own, :] -= shift[..., None, :] * scaler.spread[own, None]
            weights[..., first, :] = np.where(np.isfinite(shift), 0, np.nan)
            biases += shift * (1 - scaler.center[own].sum())
    return weights, biases


def original_weights(run: Run, step: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """(W, b) for raw inputs and a raw target or its log, with W as inputs x outputs. For no hidden layer."""
    [layer], transform = run.weights(step), run.prepared.transform
    weights, biases = against_reference(transform, *layer)
    inputs, target = transform.input_scaler, transform.target_scaler
    with np.errstate(all="ignore"):
        weights = weights / inputs.spread[:, None]
        return weights * target.spread, target.inverse(biases - inputs.center @ weights)


def equation(run: Run, step: int | None = None) -> list[str]:
    """One line an output, such as "y = 3·x0 − 2·x1 + 7". Hidden layers, or weights that blew up, give no lines.

    For classes a line gives a class's score z, and the highest wins. Of two classes only the second has a
    line, and it wins where z > 0. An input in brackets, such as [color=red], is 1 where that holds and else 0.
    A column's first category has no term: the others say how they differ from it.
    """
    if run.settings.hidden:
        return []
    weights, biases = original_weights(run, step)
    if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
        return []
    transform, scaled = run.prepared.transform, run.prepared.train.x[:-1]
    shown = np.delete(np.arange(len(weights)), reference_places(transform))
    names = transform.encoder.names(lambda name: name if name.isidentifier() else f"[{name}]")
    extremes = transform.input_scaler.inverse(np.array([scaled.min(axis=1), scaled.max(axis=1)]))[:, shown]
    form = "z({}) = {}" if run.data.classes else "{} = exp({})" if transform.log_target else "{} = {}"
    return [
        form.format(output, _sum(own, bias, [names[place] for place in shown], extremes))
        for output, own, bias in zip(output_names(run), weights[shown].T, biases, strict=True)
    ]


def output_names(run: Run) -> list[str]:
    """What each output stands for: the target, or a class. Two classes share one output, the second's."""
    classes = [str(label) for label in run.data.classes]
    return classes[-run.model.outputs :] or [run.data.target]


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
    reach = np.append(np.abs(extremes).max(axis=0), [1])
    with np.errstate(all="ignore"):
        allowed = ROUNDING_SHARE * np.abs(numbers[:-1]) @ np.ptp(extremes, axis=0)
        for digits in range(FEWEST_DIGITS, MOST_DIGITS):
            rounded = np.array([float(f"{number:.{digits}g}") for number in numbers])
            if not allowed or np.abs(rounded - numbers) @ reach <= allowed:
                return digits
    return MOST_DIGITS
