"""A slow pass through the core's own layers, which keeps every number on the way for whoever explains them."""

from dataclasses import dataclass

import numpy as np

from ..core.layers import Layer, Linear
from ..core.model import Model
from ..core.network import Network
from .batches import Batch


@dataclass(eq=False)
class Stage:
    """One layer's part in a pass. Arrays are [runs x] features x rows."""

    layer: Layer
    number: int  # of the linear layer that it is or follows, from 1
    input: np.ndarray
    output: np.ndarray
    gradient: np.ndarray | None = None  # of the cost by its output, after a backward pass


@dataclass(frozen=True, eq=False)
class Pass:
    stages: list[Stage]
    cost: np.ndarray
    gradient: np.ndarray  # shaped like the parameters, with no penalty or clipping


def forward_pass(model: Model, parameters: np.ndarray, x: np.ndarray) -> list[Stage]:
    """As in a prediction. x is as in `Rows`, with its line of ones."""
    return _forward(Network(model, parameters), x)


def training_pass(model: Model, parameters: np.ndarray, batch: Batch, share: float = 1.0) -> Pass:
    """As in a step, forward and backward, with `run.batches.at(step)`, or with a block that is this `share` of it."""
    x, y, *masks = batch
    gradient = np.zeros_like(parameters)
    network = Network(model, parameters.copy(), gradient, training=True)
    network.use_masks(masks)
    stages = _forward(network, x)
    with np.errstate(all="ignore"):
        cost, sent_back = (share * part for part in model.cost.measure(stages[-1].output, y))
        for stage in reversed(stages):
            stage.gradient, sent_back = sent_back, stage.layer.backward(sent_back)
    return Pass(stages, cost, gradient)


def scoring_gradient(model: Model, parameters: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of the cost that a score reports: with no dropout, and with running averages."""
    network = Network(model, parameters, gradient := np.zeros_like(parameters))
    network.backward(model.cost.measure(network.forward(x[:-1]), y)[1])
    return gradient


def locate(model: Model, place: int) -> tuple[int, int, int | None]:
    """The linear layer, unit and input, each from 0, of a place below `model.linear_size`. A bias has no input."""
    sizes, layer = model.sizes, 0
    while place >= (count := (sizes[layer] + 1) * sizes[layer + 1]):
        place, layer = place - count, layer + 1
    unit, source = divmod(place, sizes[layer] + 1)
    return layer, unit, source if source < sizes[layer] else None


def _forward(network: Network, x: np.ndarray) -> list[Stage]:
    stages, signal, number = [], x[:-1], 0
    with np.errstate(all="ignore"):
        for layer in network.layers:
            number += isinstance(layer, Linear)
            stages.append(Stage(layer, number, signal, signal := layer.forward(signal)))
    return stages
