"""A network can fail quietly: units that never fire, units stuck on a flat end, layers that no gradient reaches.

These are the signs of it, read from the core's own layers.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from .core.activations import Activation, Relu, Sigmoid, Tanh
from .core.layers import Linear
from .runs.inspection import Stage, forward_pass, training_pass
from .runs.run import Run

UNIT_ROWS = 500  # units are judged on a sample of this many training rows
GRADIENT_ROWS = 2000  # and a larger batch's gradient on about this many
# A ReLU that fires on less than this share of the rows is dead.
FIRING_SHARE = 0.02
# A unit is saturated if nearly all rows fall where its slope is this small a share of its steepest.
FLAT_SLOPE, FLAT_SHARE = 0.05, 0.95


class Condition(IntEnum):
    WORKING = 0
    DEAD = 1
    SATURATED = 2
    BROKEN = 3  # some output is infinite or NaN


def conditions(stage: Stage) -> np.ndarray:
    """[runs x] units: the Condition of each of this stage's outputs."""
    layer, found = stage.layer, np.zeros(stage.output.shape[:-1], np.uint8)
    with np.errstate(all="ignore"):
        if isinstance(layer, Relu):
            found[(stage.output > 0).mean(axis=-1) < FIRING_SHARE] = Condition.DEAD
        elif isinstance(layer, Tanh | Sigmoid):
            is_flat = layer.backward(np.ones(1, stage.output.dtype)) < FLAT_SLOPE * _steepest(type(layer)())
            found[is_flat.mean(axis=-1) >= FLAT_SHARE] = Condition.SATURATED
    found[~np.isfinite(stage.output).all(axis=-1)] = Condition.BROKEN
    return found


def _steepest(layer: Activation) -> float:
    layer.forward(np.zeros(1))
    return float(layer.backward(np.ones(1))[0])


def unit_stages(stages: list[Stage]) -> list[Stage]:
    """Those whose outputs are a layer's units: each activation, and the model's output."""
    return [stage for stage in stages if isinstance(stage.layer, Activation)] + stages[-1:]


@dataclass(frozen=True, eq=False)
class Vitals:
    """One step's signs. The first two are by hidden layer, and the others by linear layer."""

    spread: np.ndarray  # a unit's standard deviation over the rows, averaged over the units
    idle: np.ndarray  # the share of units that are dead or saturated
    # The length of one row's gradient by the layer's z, on average. A weight's gradient is a sum over the rows, which
    # also shrinks when the rows cancel out, and so would hide what is lost on the way back.
    gradient: np.ndarray
    weight_gradient: np.ndarray  # its mean size, with no penalty or clipping
    change: np.ndarray  # the length of the weights' update, over their own length


def vitals(run: Run, step: int, parameters: np.ndarray, following: np.ndarray, x: np.ndarray) -> Vitals:
    """`following` are the next step's parameters, and x the rows that units are judged on."""
    model, batch = run.model, run.batches.at(step)
    every = -(-run.batches.size // GRADIENT_ROWS)
    passed = training_pass(model, parameters, tuple(part[:, ::every] for part in batch))
    sent_back = [stage.gradient for stage in passed.stages if isinstance(stage.layer, Linear)]
    hidden = unit_stages(forward_pass(model, parameters, x))[:-1]

    def weights(flat: np.ndarray) -> list[np.ndarray]:
        return [layer[:, :-1] for layer in model.layers(flat.astype(np.float64))]

    def lengths(flat: np.ndarray) -> np.ndarray:
        return np.array([np.linalg.norm(layer) for layer in weights(flat)])

    def idle(found: np.ndarray) -> float:
        return np.nan if (found == Condition.BROKEN).any() else float((found != Condition.WORKING).mean())

    with np.errstate(all="ignore"):
        update = following - parameters
        # A weight that somebody set was not moved by the optimizer.
        update[[place for at, place, _ in run.settings.weight_edits if at == step + 1]] = 0
        return Vitals(
            np.array([stage.output.std(axis=-1, dtype=np.float64).mean() for stage in hidden]),
            np.array([idle(conditions(stage)) for stage in hidden]),
            # The cost is a mean, so each row's gradient has been divided by their number already.
            np.array([np.linalg.norm(np.asarray(rows, np.float64), axis=0).sum() for rows in sent_back]),
            np.array([np.abs(layer).mean() for layer in weights(passed.gradient)]),
            lengths(update) / lengths(parameters),
        )
