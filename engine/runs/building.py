"""From settings and prepared rows to the core's parts: a model, a rule for its updates, and its first state."""

import numpy as np

from ..core import costs, naive_costs
from ..core.descent import Rule
from ..core.initializers import drawn_parameters
from ..core.keras_conventions import OPTIMIZERS_OF
from ..core.model import Hidden, Model
from ..data.prepared import Prepared
from ..messages import InputError
from ..settings import Settings

MAX_PARAMETERS = 20_000_000


def model_for(prepared: Prepared, settings: Settings) -> Model:
    hidden = tuple(Hidden(one.units, one.activation, one.norm, one.dropout) for one in settings.hidden)
    inputs, outputs = len(prepared.train.x) - 1, len(prepared.train.y)
    model = Model(
        inputs,
        hidden,
        outputs,
        cost_for(prepared, settings),
        np.dtype(settings.precision),
        settings.conventions,
    )
    if model.size > MAX_PARAMETERS:
        raise InputError("settings.too_many_parameters", count=model.size, limit=MAX_PARAMETERS)
    return model


def cost_for(prepared: Prepared, settings: Settings) -> costs.Cost:
    if not (classes := len(prepared.transform.classes)):
        return costs.REGRESSION_COSTS[settings.cost]()
    weights, naive = None, settings.cost_form == "naive"
    if settings.class_weights == "balanced":
        weights = costs.balanced_weights(np.bincount(prepared.train.actual.astype(int), minlength=classes))
    if len(prepared.train.y) == 1:
        return (naive_costs.NaiveSigmoidCrossEntropy if naive else costs.SigmoidCrossEntropy)(weights)
    return (naive_costs.NaiveSoftmaxCrossEntropy if naive else costs.SoftmaxCrossEntropy)(weights)


def rule_for(settings: Settings) -> Rule:
    optimizer = OPTIMIZERS_OF[settings.conventions][settings.optimizer](settings.momentum, settings.beta2)
    return Rule(optimizer, settings.l1, settings.l2, settings.clip_norm)


def first_parameters(model: Model, settings: Settings) -> np.ndarray:
    flat = drawn_parameters(model, "zeros" if settings.start else settings.init, settings.seed)
    if settings.start is not None:
        _copy_start(settings.start, model.layers(flat))
    if settings.start_norms is not None:
        _copy_start_norms(settings.start_norms, model.norms(flat))
    if outside := [place for _, place, _ in settings.weight_edits if place >= model.size]:
        raise InputError("settings.no_such_weight", place=outside[0], count=model.size)
    with np.errstate(over="ignore"):
        flat = flat.astype(model.dtype)
    apply_edits(flat, settings, 0)
    return flat


def apply_edits(parameters: np.ndarray, settings: Settings, step: int) -> None:
    for at, place, value in settings.weight_edits:
        if at == step:
            with np.errstate(over="ignore"):
                parameters[..., place] = value


def _copy_start(start: tuple, layers: list[np.ndarray]) -> None:
    if len(start) != len(layers):
        raise InputError("settings.start_layers", given=len(start), needed=len(layers))
    for number, ((weights, biases), layer) in enumerate(zip(start, layers, strict=True), 1):
        outputs, inputs = layer[:, :-1].shape
        if len(weights) != inputs or any(len(row) != outputs for row in (*weights, biases)):
            raise InputError("settings.start_shape", layer=number, inputs=inputs, outputs=outputs)
        layer[:] = np.transpose((*weights, biases))


def _copy_start_norms(start: tuple, norms: list[np.ndarray]) -> None:
    if [[len(line) for line in lines] for lines in start] != [[len(line) for line in norm] for norm in norms]:
        raise InputError("settings.start_norms")
    for lines, norm in zip(start, norms, strict=True):
        norm[:] = lines
