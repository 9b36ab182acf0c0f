"""A network is a list of layers. The forward pass goes through it in order, and the backward pass in reverse."""

from collections.abc import Sequence

import numpy as np

from .activations import ACTIVATIONS
from .layers import Dropout, Layer, Linear
from .model import Model
from .norms import NORMS


class Network:
    def __init__(
        self, model: Model, parameters: np.ndarray, gradient: np.ndarray | None = None, training: bool = False
    ) -> None:
        """`backward` fills `gradient`. Unless it is training, it has no dropout and uses running averages."""
        gradient = np.empty_like(parameters) if gradient is None else gradient
        norms = (
            norm(own, own_gradient, training)
            for (norm, _), own, own_gradient in zip(
                model.norm_kinds, model.norms(parameters), model.norms(gradient), strict=True
            )
        )
        linear = [
            Linear(*views) for views in zip(model.layers(parameters), model.layers(gradient), strict=True)
        ]
        self.layers: list[Layer] = [linear[0]]
        for hidden, following in zip(model.hidden, linear[1:], strict=True):
            if hidden.norm in NORMS:
                self.layers.append(next(norms))
            self.layers.append(ACTIVATIONS[hidden.activation]())
            if hidden.dropout and training:
                self.layers.append(Dropout(hidden.dropout))
            self.layers.append(following)

    def forward(self, x: np.ndarray, masks: Sequence[np.ndarray] = ()) -> np.ndarray:
        self.use_masks(masks)
        for layer in self.layers:
            x = layer.forward(x)
        return x

    def backward(self, gradient: np.ndarray) -> None:
        for layer in reversed(self.layers):
            gradient = layer.backward(gradient)

    def use_masks(self, masks: Sequence[np.ndarray]) -> None:
        dropouts = [layer for layer in self.layers if isinstance(layer, Dropout)]
        for layer, mask in zip(dropouts, masks, strict=True):
            layer.mask = mask
