"""Descent has to start somewhere. Equal first weights stay equal, and large ones saturate or explode.

He et al. (2015) and Glorot and Bengio (2010, "Xavier") pick a size that keeps signals level from layer to layer.
"""

import math
from collections.abc import Callable

import numpy as np

from .activations import ACTIVATIONS
from .model import Model
from .randomness import stream

# The standard deviation of a layer's first weights, from its numbers of inputs and outputs.
DEVIATIONS: dict[str, Callable[[int, int], float]] = {
    "he": lambda inputs, outputs: math.sqrt(2 / inputs),
    "xavier": lambda inputs, outputs: math.sqrt(2 / (inputs + outputs)),
    "normal": lambda inputs, outputs: 1.0,
    "small": lambda inputs, outputs: 0.01,
    "zeros": lambda inputs, outputs: 0.0,
}


def deviation(init: str, inputs: int, outputs: int, activation: str) -> float:
    if init == "auto":
        init = "he" if ACTIVATIONS[activation].halves_signal else "xavier"
    return DEVIATIONS[init](inputs, outputs)


def drawn_parameters(model: Model, init: str, seed: int) -> np.ndarray:
    flat = np.zeros(model.size)
    activations = (*(layer.activation for layer in model.hidden), "linear")
    for index, (layer, activation) in enumerate(zip(model.layers(flat), activations, strict=True)):
        outputs, inputs = layer[:, :-1].shape
        draws = stream(seed, "weights", index).standard_normal(layer.shape)
        layer += draws * deviation(init, inputs, outputs, activation)
        if init != "normal":
            layer[:, -1] = 0
    for lines, (norm, _) in zip(model.norms(flat), model.norm_kinds, strict=True):
        lines.T[...] = norm.starts
    return flat
