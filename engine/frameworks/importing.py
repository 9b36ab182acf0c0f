"""A PyTorch or Keras model as Settings, so that the engine can repeat its training and say why it fails."""

import warnings
from typing import Any

from ..settings import Settings
from . import from_keras, from_pytorch
from .blueprint import Difference, KerasSettings, PytorchSettings, cannot


def from_model(model: Any, optimizer: Any = None, loss: Any = None, **settings: Any) -> Settings:
    """Its layers, weights, precision and optimizer, with no scaling and no test rows.

    A compiled Keras model brings its own optimizer and loss. `settings` add what no model knows, such as
    `batch_size` and `steps`. What cannot be rebuilt raises InputError, and each difference that remains is a warning.
    """
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    # On PyTorch's backend, a Keras model is a module of PyTorch's too.
    if "keras" in packages:
        blueprint = from_keras.read(model, optimizer, loss)
    elif "torch" in packages:
        blueprint = from_pytorch.read(model, optimizer, loss)
    else:
        raise cannot("not_sequential", model=type(model).__name__)
    rebuilt = blueprint.settings(KerasSettings if "keras" in packages else PytorchSettings, settings)
    for difference in dict.fromkeys(map(str, blueprint.differences)):
        warnings.warn(difference, Difference, stacklevel=2)
    return rebuilt
