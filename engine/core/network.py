"""The forward pass turns inputs into outputs. The backward pass is the chain rule, from the last layer back.

Arrays are [runs x] features x rows. The optional axis of runs lets the same lines train one model or a whole
sweep, and with rows last, sums over classes run along long stretches of memory. Every buffer is made once and reused.
"""

from itertools import pairwise

import numpy as np

from .activations import ACTIVATIONS
from .model import Model
from .products import products_for

# Passes over more numbers than this go in blocks, which bounds memory and keeps them in the CPU's cache.
BLOCK_NUMBERS = 2**19
FEWEST_BLOCK_ROWS = 1024


class HiddenLayer:
    """a = activation(W x), followed by a row of ones that feeds the next layer's bias."""

    def __init__(self, weights: np.ndarray, next_weights: np.ndarray, activation: str, rows: int) -> None:
        *runs, units, _ = weights.shape
        self.with_ones = np.ones((*runs, units + 1, rows), weights.dtype)
        self.a, self.by_rows = self.with_ones[..., :-1, :], self.with_ones.mT
        # The row of ones is sent its share too, and ignores it: whole matrices multiply faster than parts.
        self.sent_back = np.empty_like(self.with_ones)
        self.delta, self.spare = self.sent_back[..., :-1, :], np.empty(self.a.shape, weights.dtype)
        self.weights, self.back_weights = weights, next_weights.mT
        self.activation = ACTIVATIONS[activation](weights.dtype, self.a.shape)
        self.times, outer, _ = products_for(self.a)
        self.send_back = outer if next_weights.shape[-2] == 1 else self.times

    def forward(self, x: np.ndarray) -> np.ndarray:
        self.activation.apply(self.times(self.weights, x, self.a), self.spare)
        return self.with_ones

    def backward(self, next_delta: np.ndarray) -> np.ndarray:
        """From d(cost)/dz of the next layer to that of this one."""
        self.send_back(self.back_weights, next_delta, self.sent_back)
        self.activation.slope(self.a, self.spare)
        self.delta *= self.spare
        return self.delta


class Network:
    """A model bound to its parameters ([runs x] size), for batches of one number of rows."""

    def __init__(self, model: Model, parameters: np.ndarray, rows: int) -> None:
        weights = model.layers(parameters)
        self.hidden = [
            HiddenLayer(weights[index], weights[index + 1], activation, rows)
            for index, activation in enumerate(model.activations)
        ]
        self.last_weights = weights[-1]
        self.z = np.empty((*parameters.shape[:-1], model.sizes[-1], rows), model.dtype)
        self.cost, self.times = model.cost(self.z), products_for(self.z).matrix
        self.gradient = np.empty_like(parameters)
        self.first_gradient, *later_gradients = model.layers(self.gradient)
        self.backwards = list(zip(self.hidden, later_gradients, strict=True))[::-1]

    def forward(self, x: np.ndarray) -> np.ndarray:
        """The last layer's outputs for x, which is (inputs + 1) x rows."""
        for layer in self.hidden:
            x = layer.forward(x)
        return self.times(self.last_weights, x, self.z)

    def backpropagate(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The batch's total cost, and the gradient of its mean. A layer's share is its delta times its inputs."""
        self.forward(x)
        total_cost, delta = self.cost.measure(y), self.z
        for layer, gradient_after in self.backwards:
            self.times(delta, layer.by_rows, gradient_after)
            delta = layer.backward(delta)
        self.times(delta, x.T, self.first_gradient)
        return total_cost, self.gradient


class Blockwise:
    """A large batch, a block of rows at a time. Its gradient is the blocks' mean, weighted by their rows."""

    def __init__(self, model: Model, parameters: np.ndarray, rows: int, blocks: int) -> None:
        edges = [rows * block // blocks for block in range(blocks + 1)]
        self.blocks = list(pairwise(edges))
        self.networks = {size: Network(model, parameters, size) for size in set(np.diff(edges).tolist())}
        self.gradient = np.empty_like(parameters)

    def backpropagate(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self.gradient[:] = 0
        total_cost = np.zeros(self.gradient.shape[:-1], self.gradient.dtype)
        for start, end in self.blocks:
            cost, gradient = self.networks[end - start].backpropagate(x[:, start:end], y[:, start:end])
            self.gradient += gradient * ((end - start) / y.shape[1])
            total_cost += cost
        return total_cost, self.gradient


def network_for(model: Model, parameters: np.ndarray, rows: int) -> Network | Blockwise:
    """The blocks do not depend on the number of runs, so a sweep rounds exactly as a single run does."""
    blocks = rows // max(FEWEST_BLOCK_ROWS, BLOCK_NUMBERS // sum(model.sizes[1:]))
    return Blockwise(model, parameters, rows, blocks) if blocks > 1 else Network(model, parameters, rows)


def outputs(model: Model, parameters: np.ndarray, x: np.ndarray) -> np.ndarray:
    """runs x outputs x rows, for any number of parameter vectors and of rows."""
    runs, rows, units = len(parameters), x.shape[1], sum(model.sizes[1:])
    found = np.empty((runs, model.sizes[-1], rows), model.dtype)
    rows_at_once = max(1, min(rows, BLOCK_NUMBERS // units))
    runs_at_once = max(1, min(runs, BLOCK_NUMBERS // (units * rows_at_once)))
    held = np.zeros((runs_at_once, model.size), model.dtype)
    network = Network(model, held, rows_at_once)
    with np.errstate(all="ignore"):
        for run in _block_starts(runs, runs_at_once):
            held[:] = parameters[run : run + runs_at_once]
            for row in _block_starts(rows, rows_at_once):
                block = slice(row, row + rows_at_once)
                found[run : run + runs_at_once, :, block] = network.forward(x[:, block])
    return found


def _block_starts(count: int, size: int) -> list[int]:
    """The last block overlaps the one before, so that all are of one size and share their buffers."""
    return [min(start, count - size) for start in range(0, count, size)]
