"""The tables that come with Descent Lab, each with starting settings that suit it. Nothing is downloaded."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import Field

from ..checking import Checked
from ..messages import InputError
from ..settings import Dense, Settings
from . import generated
from .dataset import Dataset

TABLES = Path(__file__).parent / "tables"


@dataclass(frozen=True)
class LabRun:
    """One of the five published runs of the lab, with the costs that it printed (None for NaN), by step."""

    dataset: str
    settings: Settings
    printed_costs: dict[int, float | None]


LAB_RUNS = {
    name: LabRun(
        run["dataset"], Settings(**run["settings"]), {int(k): v for k, v in run["printed_costs"].items()}
    )
    for name, run in json.loads((TABLES / "lab_runs.json").read_text(encoding="utf-8")).items()
}

STARTING_SETTINGS = {
    "line": Settings(learning_rate=0.02, steps=200),
    "plane": Settings(
        scale_target=False, init="small", precision="float64", batch_size=100, learning_rate=0.5, steps=15
    ),
    # With this seed, the outlier is among the training rows.
    "outlier": Settings(normalization="robust", learning_rate=1.0, seed=1),
    "lab_softmax": replace(LAB_RUNS["large_rate"].settings, learning_rate=0.1),
    "lab_stock": LAB_RUNS["raw_stock"].settings,
    "blobs": Settings(steps=300),
    "circles": Settings(hidden=(Dense(6, "tanh"),), learning_rate=0.3),
    "xor": Settings(hidden=(Dense(6, "tanh"),), learning_rate=0.3),
    "moons": Settings(hidden=(Dense(8, "tanh"),), learning_rate=1.0, steps=1000),
    "spirals": Settings(hidden=(Dense(8, "tanh"), Dense(8, "tanh")), learning_rate=0.3, steps=3000),
    "iris": Settings(learning_rate=0.3),
    "wine": Settings(steps=300),
    "breast_cancer": Settings(steps=300),
    "gapminder": Settings(learning_rate=0.03, steps=200),
    "digits": Settings(normalization="minmax", learning_rate=0.5, batch_size=128),
}
_FORMULAS = {"line": generated.line, "plane": generated.plane, "outlier": generated.outlier}


@dataclass(frozen=True)
class BuiltIn(Checked):
    """A built-in table. Size, noise and stretch apply to the two-input shapes."""

    name: str = "line"
    size: Annotated[int, Field(ge=20, le=5000)] = 300
    noise: Annotated[float, Field(ge=0, le=1)] = 0.1
    stretch: Annotated[float, Field(ge=1, le=10_000)] = 1.0
    left_out: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.name not in STARTING_SETTINGS:
            raise InputError("data.no_such_dataset", value=self.name, choices=list(STARTING_SETTINGS))

    @property
    def is_shape(self) -> bool:
        return self.name in generated.SHAPES

    @property
    def settings(self) -> Settings:
        return STARTING_SETTINGS[self.name]

    def table(self) -> pd.DataFrame:
        """The raw table. Its last column is the target."""
        if self.is_shape:
            return generated.shape(self.name, self.size, self.noise, self.stretch)
        if self.name in _FORMULAS:
            return _FORMULAS[self.name]()
        return pd.read_csv(TABLES / f"{self.name}.csv")

    def load(self) -> Dataset:
        table, own_test = self.table(), TABLES / f"{self.name}_test.csv"
        test = pd.read_csv(own_test) if own_test.exists() else None
        return Dataset.from_frame(table, table.columns[-1], test=test, left_out=self.left_out)
