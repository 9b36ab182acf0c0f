"""Everything that decides a run, apart from its data. The same data and settings always give the same run."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat

from .checking import Checked

MAX_STEPS = 10_000_000
MAX_LAYERS = 16
MAX_UNITS = 4096

Normalization = Literal["zscore", "none", "minmax", "robust"]
Rate = Annotated[float, Field(gt=0, le=1e30, allow_inf_nan=False)]
Penalty = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False)]
RateChanges = Annotated[
    tuple[tuple[Annotated[int, Field(ge=0, le=MAX_STEPS)], Rate], ...],
    AfterValidator(lambda changes: tuple(sorted(dict(changes).items()))),
]


def _as_lists(values: Any) -> Any:
    return values.tolist() if isinstance(values, np.ndarray) else values


# Tuples, not arrays, so that settings can be compared and hashed.
Biases = Annotated[tuple[FiniteFloat, ...], BeforeValidator(_as_lists)]
Weights = Annotated[tuple[tuple[FiniteFloat, ...], ...], BeforeValidator(_as_lists)]


@dataclass(frozen=True)
class Dense(Checked):
    """A hidden layer, in which every unit sees every output of the layer before."""

    units: Annotated[int, Field(ge=1, le=MAX_UNITS)]
    activation: Literal["relu", "leaky_relu", "tanh", "sigmoid"] = "relu"


@dataclass(frozen=True)
class Settings(Checked):
    """Change a field with `dataclasses.replace`. docs/python.md describes each one."""

    normalization: Normalization = "zscore"
    scale_target: bool = True
    learning_rate: Rate = 0.1
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] = 500
    rate_changes: RateChanges = ()
    batch_size: Annotated[int, Field(ge=1, le=10**9)] | None = None
    hidden: Annotated[tuple[Dense, ...], Field(max_length=MAX_LAYERS)] = ()
    optimizer: Literal["sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"] = "sgd"
    init: Literal["auto", "he", "xavier", "normal", "small", "zeros"] = "auto"
    start: tuple[tuple[Weights, Biases], ...] | None = None
    l1: Penalty = 0.0
    l2: Penalty = 0.0
    precision: Literal["float32", "float64"] = "float32"
    cost_form: Literal["stable", "naive"] = "stable"
    test_fraction: Annotated[float, Field(ge=0, lt=1, allow_inf_nan=False)] = 0.2
    shuffle_split: bool = True
    seed: Annotated[int, Field(ge=0, lt=2**53)] = 0

    def rate_at(self, step: int) -> float:
        """The learning rate of update `step`."""
        changed = [rate for since, rate in self.rate_changes if since <= step]
        return changed[-1] if changed else self.learning_rate

    def changed(self, **changes: Any) -> "Settings":
        """Like `dataclasses.replace`, but a new seed, init or set of layers also clears `start`.

        Explicit first weights would otherwise overrule the change.
        """
        redrawn = any(
            name in changes and changes[name] != getattr(self, name) for name in ("seed", "init", "hidden")
        )
        if redrawn:
            changes.setdefault("start", None)
        return replace(self, **changes)
