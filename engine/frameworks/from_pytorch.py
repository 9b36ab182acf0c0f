"""Reads a torch.nn.Sequential. Classes are known by name, so PyTorch is never imported here."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .blueprint import Blueprint, cannot
from .pytorch_program import ACTIVATIONS, NORM_ATTRIBUTES, NORMS

_ACTIVATIONS = {theirs: ours for ours, theirs in ACTIVATIONS.items()} | {
    "Softmax": "softmax",
    "LogSoftmax": "log_softmax",
    "Identity": "linear",
    "Flatten": "linear",
}
_NORMS = {theirs: ours for ours, theirs in NORMS.items()}
_REGRESSION_LOSSES = {
    "MSELoss": "squared",
    "L1Loss": "absolute",
    "HuberLoss": "huber",
    "SmoothL1Loss": "huber",
}
# What each loss for classes expects the model to end in.
_ENDINGS = {
    "CrossEntropyLoss": (None, "log_softmax"),
    "NLLLoss": ("log_softmax",),
    "BCEWithLogitsLoss": (None,),
    "BCELoss": ("sigmoid",),
}
_UNKNOWN_OPTIONS = ("dampening", "maximize", "amsgrad", "centered", "lr_decay", "decoupled_weight_decay")


def read(model: Any, optimizer: Any, loss: Any) -> Blueprint:
    blueprint = Blueprint()
    if (name := _name(model)) not in ("Sequential", "Linear"):
        raise cannot("not_sequential", model=name)
    for module in _modules(model):
        _read_module(blueprint, module)
    if not all(parameter.requires_grad for parameter in model.parameters()):
        raise cannot("frozen")
    _read_loss(blueprint, loss, blueprint.take_last_activation())
    if optimizer is not None:
        _read_optimizer(blueprint, optimizer, model)
    return blueprint


def _name(thing: Any) -> str:
    """A user's own class may do anything, whatever it is called."""
    kind = type(thing)
    return kind.__name__ if kind.__module__.startswith("torch.") else f"{kind.__module__}.{kind.__name__}"


def _modules(module: Any) -> Iterator[Any]:
    if _name(module) == "Sequential":
        for inner in module:
            yield from _modules(inner)
    else:
        yield module


def _array(tensor: Any) -> np.ndarray:
    if str(tensor.dtype) not in ("torch.float32", "torch.float64"):
        raise cannot("precision", precision=str(tensor.dtype))
    return np.array(tensor.detach().cpu().numpy())


def _read_module(blueprint: Blueprint, module: Any) -> None:
    name = _name(module)
    if name == "Linear":
        blueprint.add_dense(
            name, _array(module.weight).T, None if module.bias is None else _array(module.bias)
        )
    elif name in _ACTIVATIONS:
        if "Softmax" in name and module.dim not in (None, 1, -1):
            raise cannot("option", owner=name, option="dim")
        slope = [module.negative_slope] if name == "LeakyReLU" else []
        blueprint.add_activation(name, _ACTIVATIONS[name], *slope)
    elif name in _NORMS:
        attributes = list(NORM_ATTRIBUTES.values())[: 4 if _NORMS[name] == "batch" else 2]
        if lacking := [one for one in (*attributes, "momentum") if getattr(module, one, 0) is None]:
            raise cannot("option", owner=name, option=f"{lacking[0]}=None")
        lines = [_array(getattr(module, one)) for one in attributes]
        blueprint.add_norm(name, _NORMS[name], lines, module.eps, getattr(module, "momentum", 0))
        if _NORMS[name] == "batch" and module.momentum != 0.1:
            blueprint.differs("variance")
    elif name == "Dropout":
        blueprint.add_dropout(name, module.p)
    else:
        raise cannot("layer", layer=name)


def _read_loss(blueprint: Blueprint, loss: Any, ending: str | None) -> None:
    if loss is None:
        if ending in ("softmax", "sigmoid"):
            blueprint.differs("loss_assumed", ending=ending)
        return
    name = _name(loss)
    if name not in _REGRESSION_LOSSES | _ENDINGS:
        raise cannot("loss", loss=name)
    if ending not in _ENDINGS.get(name, (None,)):
        raise cannot("loss_and_ending", loss=name, ending=ending or "Linear")
    if (blueprint.outputs > 1) != (name in ("CrossEntropyLoss", "NLLLoss")):
        raise cannot("loss_and_outputs", loss=name, count=blueprint.outputs)
    usual = {
        "reduction": "mean",
        "weight": None,
        "pos_weight": None,
        "label_smoothing": 0,
        "delta": 1,
        "beta": 1,
    }
    for option, value in usual.items():
        given = getattr(loss, option, value)
        if given is not value and (value is None or given != value):
            raise cannot("option", owner=name, option=option)
    if name in _REGRESSION_LOSSES:
        blueprint.fields["cost"] = _REGRESSION_LOSSES[name]


def _read_optimizer(blueprint: Blueprint, optimizer: Any, model: Any) -> None:
    name, groups = _name(optimizer), optimizer.param_groups
    if name not in ("SGD", "Adagrad", "RMSprop", "Adam", "AdamW"):
        raise cannot("optimizer", optimizer=name)
    if {id(one) for group in groups for one in group["params"]} != set(map(id, model.parameters())):
        raise cannot("other_parameters")
    own, decays = groups[0], any(group["weight_decay"] for group in groups)
    for option, value in own.items():
        differs = option not in ("params", "param_names", "weight_decay") and any(
            group[option] != value for group in groups
        )
        is_unknown = option in _UNKNOWN_OPTIONS and value and (decays or option != "decoupled_weight_decay")
        if differs or is_unknown or (name == "RMSprop" and option == "momentum" and value):
            raise cannot("option", owner=name, option=option)
    if any(float(state.get("step", 1)) for state in optimizer.state.values() if state):
        blueprint.differs("optimizer_state")
    if "initial_lr" in own:
        blueprint.differs("scheduler")
    fields = {"learning_rate": float(own["lr"]), "l2": _weight_decay(blueprint, name, groups)}
    if name == "SGD":
        kind = "nesterov" if own["nesterov"] else "momentum" if own["momentum"] else "sgd"
        blueprint.add_optimizer(
            name, kind, **fields | ({"momentum": own["momentum"]} if own["momentum"] else {})
        )
    elif name == "Adagrad":
        blueprint.add_optimizer(name, "adagrad", own["initial_accumulator_value"] or own["eps"], **fields)
    elif name == "RMSprop":
        blueprint.add_optimizer(name, "rmsprop", own["eps"], beta2=own["alpha"], **fields)
    else:
        beta, beta2 = map(float, own["betas"])
        blueprint.add_optimizer(name, "adam", own["eps"], momentum=beta, beta2=beta2, **fields)


def _weight_decay(blueprint: Blueprint, name: str, groups: list[dict[str, Any]]) -> float:
    """Ours is one number for all matrices of weights, and none for anything else."""
    decays = {(one.ndim == 2, group["weight_decay"]) for group in groups for one in group["params"]}
    of_weights = [decay for is_matrix, decay in decays if is_matrix]
    if len(of_weights) > 1:
        raise cannot("option", owner=name, option="weight_decay")
    if any(decay for is_matrix, decay in decays if not is_matrix):
        blueprint.differs("decayed_biases")
    return float(of_weights[0])
