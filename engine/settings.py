"""Everything that decides a run, apart from its data. The same data and settings always give the same run.

A setting is declared here alone: its range, and what links, controls, fixes and reports need to know of it.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat

from .checking import Checked, OneOf, marker
from .core.activations import ACTIVATIONS
from .core.costs import REGRESSION_COSTS
from .core.initializers import DEVIATIONS
from .core.norms import NORMS
from .core.optimizers import OPTIMIZERS
from .core.scalers import Normalization
from .core.schedules import SCHEDULES, warm_up
from .derived import MAX_DERIVED, Derived

MAX_STEPS = 10_000_000
MAX_LAYERS = 16
MAX_UNITS = 4096
# The rates that the app offers and tries. A raw column in the billions is stable only near the lowest.
LOWEST_RATE, HIGHEST_RATE = 1e-30, 1000.0


@dataclass(frozen=True)
class About:
    """Its label, help and choices are in the catalogue, under `ui.field`, `ui.help` and `ui.choice`."""

    group: Literal["data", "model", "descent", "schedule", "restraint", "arithmetic"]
    link: Literal["plain", "list", "json"] = "plain"  # a list is written as 8:tanh,4:relu
    since: int = 1  # the first version of links that has it. Where it is absent, it has its default
    stride: float | None = None  # of its control's arrows
    task: Literal["regression", "classification"] | None = None  # the only task for which it matters
    matters: Callable[[Settings], object] = bool  # given the other settings
    fits_layers: bool = False  # it holds a model's own numbers, so other first weights or layers clear it


def _as_lists(values: Any) -> Any:
    return values.tolist() if isinstance(values, np.ndarray) else values


def _in_order(entries: tuple[tuple[Any, ...], ...]) -> tuple[tuple[Any, ...], ...]:
    """Of entries that differ only in their last value, the latest stays."""
    return tuple(sorted({entry[:-1]: entry for entry in entries}.values()))


Step = Annotated[int, Field(ge=0, le=MAX_STEPS)]
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]
Positive = Annotated[float, Field(gt=0, le=1e30, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, lt=1, allow_inf_nan=False)]
Penalty = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False)]
RateChanges = Annotated[tuple[tuple[Step, Positive], ...], AfterValidator(_in_order)]
WeightEdits = Annotated[
    tuple[tuple[Step, Annotated[int, Field(ge=0)], FiniteFloat], ...], AfterValidator(_in_order)
]
# Tuples, not arrays, so that settings can be compared and hashed.
Vector = Annotated[tuple[FiniteFloat, ...], BeforeValidator(_as_lists)]
Matrix = Annotated[tuple[Vector, ...], BeforeValidator(_as_lists)]


@dataclass(frozen=True)
class Dense(Checked):
    """A hidden layer: a weighted sum of the layer before, then its norm, its activation and its dropout."""

    units: Annotated[int, Field(ge=1, le=MAX_UNITS)]
    activation: Annotated[str, OneOf(*ACTIVATIONS)] = "relu"
    norm: Annotated[str, OneOf("none", *NORMS)] = "none"
    dropout: Share = 0.0


@dataclass(frozen=True)
class Settings(Checked):
    """Change a field with `dataclasses.replace`. docs/python.md describes each one."""

    normalization: Annotated[Normalization, About("data")] = "zscore"
    scale_target: Annotated[bool, About("data", task="regression")] = True
    learning_rate: Annotated[Positive, About("descent")] = 0.1
    steps: Annotated[Steps, About("descent", stride=100)] = 500
    rate_changes: Annotated[RateChanges, About("schedule", "list")] = ()
    batch_size: Annotated[int | None, Field(ge=1, le=10**9), About("descent")] = None
    hidden: Annotated[tuple[Dense, ...], Field(max_length=MAX_LAYERS), About("model", "list")] = ()
    optimizer: Annotated[str, OneOf(*OPTIMIZERS), About("descent")] = "sgd"
    init: Annotated[str, OneOf("auto", *DEVIATIONS), About("model")] = "auto"
    start: Annotated[tuple[tuple[Matrix, Vector], ...] | None, About("model", "json", fits_layers=True)] = (
        None
    )
    l1: Annotated[Penalty, About("restraint", stride=0.001)] = 0.0
    l2: Annotated[Penalty, About("restraint", stride=0.001)] = 0.0
    precision: Annotated[Literal["float32", "float64"], About("arithmetic")] = "float32"
    cost_form: Annotated[Literal["stable", "naive"], About("arithmetic", task="classification")] = "stable"
    test_fraction: Annotated[Share, About("data", stride=0.05)] = 0.2
    shuffle_split: Annotated[bool, About("data")] = True
    seed: Annotated[int, Field(ge=0, lt=2**53), About("arithmetic", stride=1)] = 0
    momentum: Annotated[
        Share,
        About("descent", since=2, stride=0.05, matters=lambda on: OPTIMIZERS[on.optimizer].uses_momentum),
    ] = 0.9
    beta2: Annotated[
        Share | None,
        About("descent", since=2, stride=0.001, matters=lambda on: OPTIMIZERS[on.optimizer].usual_beta2),
    ] = None
    schedule: Annotated[str, OneOf(*SCHEDULES), About("schedule", since=2)] = "constant"
    decay_steps: Annotated[
        Steps, About("schedule", since=2, stride=50, matters=lambda on: on.schedule != "constant")
    ] = 100
    decay: Annotated[
        float,
        Field(gt=0, le=1),
        About("schedule", since=2, stride=0.1, matters=lambda on: on.schedule not in ("constant", "cosine")),
    ] = 0.5
    warmup: Annotated[Step, About("schedule", since=2, stride=10)] = 0
    clip_norm: Annotated[Positive | None, About("schedule", since=2, stride=0.5)] = None
    cost: Annotated[str, OneOf(*REGRESSION_COSTS), About("model", since=2, task="regression")] = "squared"
    class_weights: Annotated[Literal["none", "balanced"], About("model", since=2, task="classification")] = (
        "none"
    )
    validation_fraction: Annotated[Share, About("restraint", since=2, stride=0.05)] = 0.0
    patience: Annotated[
        Steps | None, About("restraint", since=2, stride=10, matters=lambda on: on.validation_fraction)
    ] = None
    derived: Annotated[tuple[Derived, ...], Field(max_length=MAX_DERIVED), About("data", "list", 2)] = ()
    log_target: Annotated[bool, About("data", since=2, task="regression")] = False
    # These two are for models that are brought in, so their controls show only while they are on.
    two_outputs: Annotated[
        bool, About("model", since=2, task="classification", matters=lambda on: on.two_outputs)
    ] = False
    conventions: Annotated[
        Literal["pytorch", "keras"],
        About("arithmetic", since=2, matters=lambda on: on.conventions != "pytorch"),
    ] = "pytorch"
    start_norms: Annotated[tuple[Matrix, ...] | None, About("model", "json", 2, fits_layers=True)] = None
    weight_edits: Annotated[WeightEdits, About("model", "list", 2, fits_layers=True)] = ()

    def rates(self, steps: np.ndarray, learning_rates: Any = None) -> np.ndarray:
        """The rate of each of these updates. `learning_rates` stand in for `learning_rate`, and broadcast."""
        rates = self.learning_rate if learning_rates is None else learning_rates
        for since, rate in self.rate_changes:
            rates = np.where(steps >= since, rate, rates)
        rates = rates * SCHEDULES[self.schedule](steps, self.decay_steps, self.decay)
        return rates * warm_up(steps, self.warmup) if self.warmup else rates

    def rate_at(self, step: int) -> float:
        """The learning rate of update `step`, with its schedule and warm-up."""
        return float(self.rates(np.array(step)))

    def matters(self, name: str, task: str) -> bool:
        """Whether a setting has any effect on this run."""
        return about(name).task in (None, task) and bool(about(name).matters(self))

    def changed(self, **changes: Any) -> Settings:
        """Like `dataclasses.replace`, but a new seed, init, layer or derived input clears given and edited weights.

        They would otherwise overrule the change.
        """
        redrawn = any(
            name in changes and changes[name] != getattr(self, name)
            for name in ("seed", "init", "hidden", "derived", "two_outputs")
        )
        return replace(self.with_drawn_weights() if redrawn else self, **changes)

    def with_drawn_weights(self) -> Settings:
        """Without given or edited weights, which fit only one shape of model."""
        names = [one.name for one in fields(self) if about(one.name).fits_layers]
        return replace(self, **{name: getattr(Settings, name) for name in names})


@cache
def about(name: str) -> About:
    return marker(Settings, name, About)
