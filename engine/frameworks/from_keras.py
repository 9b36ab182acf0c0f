"""Reads a keras.Sequential of Keras 3. Classes are known by name, so Keras is never imported here."""

from typing import Any

import numpy as np

from ..core.activations import ACTIVATIONS
from .blueprint import Blueprint, cannot

_FUNCTION_SLOPE = 0.2  # of keras.activations.leaky_relu
_REGRESSION_LOSSES = {
    "meansquarederror": "squared",
    "mse": "squared",
    "meanabsoluteerror": "absolute",
    "mae": "absolute",
    "huber": "huber",
}
_ENDINGS = {
    "binarycrossentropy": "sigmoid",
    "categoricalcrossentropy": "softmax",
    "sparsecategoricalcrossentropy": "softmax",
}
# Options that the engine has nothing for, each with its values that ask for nothing.
_UNUSED: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(
        ("bias_regularizer", "activity_regularizer", "beta_regularizer", "gamma_regularizer"), (None,)
    ),
    **dict.fromkeys(("kernel_constraint", "bias_constraint", "beta_constraint", "gamma_constraint"), (None,)),
    **dict.fromkeys(("max_value", "noise_shape", "lora_rank", "clipnorm", "clipvalue"), (None,)),
    **dict.fromkeys(("weight_decay", "loss_scale_factor", "gradient_accumulation_steps"), (None, 0)),
    **dict.fromkeys(
        ("threshold", "renorm", "rms_scaling", "amsgrad", "centered", "use_ema", "label_smoothing"), (0,)
    ),
    **dict.fromkeys(("trainable", "center", "scale", "delta"), (1,)),
    "axis": (-1, 1, [-1], [1]),
    "reduction": ("sum_over_batch_size", "mean"),
}


def read(model: Any, optimizer: Any, loss: Any) -> Blueprint:
    blueprint, penalties = Blueprint(), set[tuple[float, float]]()
    if (name := _name(model)) != "Sequential":
        raise cannot("not_sequential", model=name)
    if not model.built:
        raise cannot("not_built")
    for layer in model.layers:
        _read_layer(blueprint, layer)
        if _name(layer) == "Dense":
            penalties.add(_penalty(layer.kernel_regularizer))
    ending = blueprint.take_last_activation()
    if len(penalties) > 1:
        raise cannot("uneven_penalties")
    blueprint.fields["l1"], blueprint.fields["l2"] = penalties.pop()
    _read_loss(blueprint, loss or getattr(model, "loss", None), ending)
    if optimizer := optimizer or getattr(model, "optimizer", None):
        _read_optimizer(blueprint, optimizer)
    return blueprint


def _name(thing: Any) -> str:
    """A user's own class may do anything, whatever it is called."""
    kind = type(thing)
    return kind.__name__ if kind.__module__.startswith("keras.") else f"{kind.__module__}.{kind.__name__}"


def _options(thing: Any) -> dict[str, Any]:
    options: dict[str, Any] = thing.get_config()
    for option in options.keys() & _UNUSED:
        if options[option] not in _UNUSED[option]:
            raise cannot("option", owner=_name(thing), option=option)
    return options


def _read_layer(blueprint: Blueprint, layer: Any) -> None:
    name = _name(layer)
    if name not in (
        "Dense",
        "Activation",
        "ReLU",
        "LeakyReLU",
        "Softmax",
        "Dropout",
        "Flatten",
        "Identity",
        "BatchNormalization",
        "LayerNormalization",
    ):
        raise cannot("layer", layer=name)
    options, arrays = _options(layer), [np.array(one) for one in layer.get_weights()]
    if layer.compute_dtype != layer.variable_dtype:
        raise cannot("precision", precision=layer.dtype_policy.name)
    if name == "Dense":
        blueprint.add_dense(name, arrays[0], arrays[1] if options["use_bias"] else None)
    if name in ("Dense", "Activation"):
        activation = options["activation"]
        if not isinstance(activation, str) or activation not in (*ACTIVATIONS, "softmax"):
            raise cannot("layer", layer=getattr(layer.activation, "__name__", _name(layer.activation)))
        blueprint.add_activation(activation, activation, *[_FUNCTION_SLOPE] * (activation == "leaky_relu"))
    elif name in ("ReLU", "LeakyReLU"):
        slope = float(options["negative_slope"])
        blueprint.add_activation(name, "leaky_relu" if slope else "relu", *[slope] * bool(slope))
    elif name == "Softmax":
        blueprint.add_activation(name, "softmax")
    elif name == "Dropout":
        blueprint.add_dropout(name, options["rate"])
    elif name == "LayerNormalization":
        blueprint.add_norm(name, "layer", arrays, options["epsilon"])
    elif name == "BatchNormalization":
        # Keras's momentum is the share that stays.
        blueprint.add_norm(name, "batch", arrays, options["epsilon"], 1 - options["momentum"])
        if options["momentum"] != 0.99:
            blueprint.differs("variance")


def _penalty(regularizer: Any) -> tuple[float, float]:
    if regularizer is not None and _name(regularizer) not in ("L1", "L2", "L1L2"):
        raise cannot("option", owner="Dense", option="kernel_regularizer")
    # Keras's L2 penalty has no factor of a half.
    return float(getattr(regularizer, "l1", 0)), 2 * float(getattr(regularizer, "l2", 0))


def _read_loss(blueprint: Blueprint, loss: Any, ending: str | None) -> None:
    if loss is None:
        return
    is_object = hasattr(loss, "get_config")
    name = (
        loss
        if isinstance(loss, str)
        else _name(loss)
        if is_object
        else getattr(loss, "__name__", _name(loss))
    )
    known = name.lower().replace("_", "")
    if known not in _REGRESSION_LOSSES | _ENDINGS:
        raise cannot("loss", loss=name)
    from_logits = is_object and _options(loss).get("from_logits")
    if ending != (None if from_logits else _ENDINGS.get(known)):
        raise cannot(
            "loss_and_ending",
            loss=f"{name}(from_logits=True)" if from_logits else name,
            ending=ending or "Dense",
        )
    if (blueprint.outputs > 1) != (_ENDINGS.get(known) == "softmax"):
        raise cannot("loss_and_outputs", loss=name, count=blueprint.outputs)
    if known in _REGRESSION_LOSSES:
        blueprint.fields["cost"] = _REGRESSION_LOSSES[known]


def _read_optimizer(blueprint: Blueprint, optimizer: Any) -> None:
    name = _name(optimizer)
    if name not in ("SGD", "Adagrad", "RMSprop", "Adam"):
        raise cannot("optimizer", optimizer=name)
    own = _options(optimizer)
    fields = _rate(own["learning_rate"]) | {"clip_norm": own["global_clipnorm"]}
    if int(optimizer.iterations.numpy()):
        blueprint.differs("optimizer_state")
    if name == "SGD":
        kind = "sgd" if not own["momentum"] else "nesterov" if own["nesterov"] else "momentum"
        blueprint.add_optimizer(
            name, kind, **fields | ({"momentum": own["momentum"]} if own["momentum"] else {})
        )
        if own["momentum"] and "schedule" in fields:
            blueprint.differs("momentum_schedule")
    elif name == "Adam":
        blueprint.add_optimizer(
            name, "adam", own["epsilon"], momentum=own["beta_1"], beta2=own["beta_2"], **fields
        )
    elif name == "RMSprop" and own["momentum"]:
        raise cannot("option", owner=name, option="momentum")
    else:
        # These add ε under the root. One so small that it must be the square of PyTorch's stands for that.
        under_root = own["epsilon"] + own.get("initial_accumulator_value", 0)
        epsilon = under_root**0.5 if under_root < 1e-12 else under_root
        blueprint.add_optimizer(
            name, name.lower(), epsilon, **fields | ({"beta2": own["rho"]} if "rho" in own else {})
        )


def _rate(rate: float | dict[str, Any]) -> dict[str, Any]:
    if not isinstance(rate, dict):
        # Keras keeps it as a float32, which turns 0.001 into 0.0010000000474974513.
        return {"learning_rate": float(str(np.float32(rate))) if float(np.float32(rate)) == rate else rate}
    name, own = rate["class_name"], rate["config"]
    if name == "ExponentialDecay":
        fields = {"schedule": "step" if own["staircase"] else "exponential", "decay": own["decay_rate"]}
    elif name == "CosineDecay" and not own["alpha"] and own["warmup_target"] is None:
        fields = {"schedule": "cosine"}
    else:
        raise cannot("schedule", schedule=name)
    return fields | {"learning_rate": own["initial_learning_rate"], "decay_steps": own["decay_steps"]}
