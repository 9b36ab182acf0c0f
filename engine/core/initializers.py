"""Descent has to start somewhere. Equal first weights stay equal, and large ones saturate or explode.

He et al. (2015) and Glorot and Bengio (2010, "Xavier") pick a size that keeps signals level from layer to layer.
"""

import math

import numpy as np

from ..messages import InputError
from ..settings import Settings
from .model import Model
from .randomness import stream


def deviation(init: str, inputs: int, outputs: int, activation: str | None) -> float:
    """The standard deviation of one layer's first weights."""
    if init == "auto":
        init = "he" if activation in ("relu", "leaky_relu") else "xavier"
    return {
        "he": math.sqrt(2 / inputs),
        "xavier": math.sqrt(2 / (inputs + outputs)),
        "normal": 1.0,
        "small": 0.01,
        "zeros": 0.0,
    }[init]


def first_parameters(model: Model, settings: Settings) -> np.ndarray:
    flat = np.zeros(model.size)
    if settings.start is not None:
        _copy_start(settings.start, model.layers(flat))
    else:
        activations = (*model.activations, None)
        for index, (layer, activation) in enumerate(zip(model.layers(flat), activations, strict=True)):
            outputs, inputs = layer[:, :-1].shape
            draws = stream(settings.seed, "weights", index).standard_normal(layer.shape)
            layer += draws * deviation(settings.init, inputs, outputs, activation)
            if settings.init != "normal":
                layer[:, -1] = 0
    with np.errstate(over="ignore"):
        return flat.astype(model.dtype)


def _copy_start(start: tuple, layers: list[np.ndarray]) -> None:
    if len(start) != len(layers):
        raise InputError("settings.start_layers", given=len(start), needed=len(layers))
    for number, ((weights, biases), layer) in enumerate(zip(start, layers, strict=True), 1):
        outputs, inputs = layer[:, :-1].shape
        if len(weights) != inputs or any(len(row) != outputs for row in (*weights, biases)):
            raise InputError("settings.start_shape", layer=number, inputs=inputs, outputs=outputs)
        layer[:] = np.transpose((*weights, biases))
