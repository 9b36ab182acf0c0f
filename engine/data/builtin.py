"""The tables that come with Descent Lab, each with starting settings that suit it. Nothing is downloaded."""

from __future__ import annotations  # A notebook's help would fail on names that only mypy imports.

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from ..checking import Checked
from ..messages import InputError
from ..settings import Dense, Settings
from . import arrays, generated
from .dataset import Dataset
from .remedies import GapValues

if TYPE_CHECKING:
    from pandas import DataFrame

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
    gaps: GapValues = ()
    drop_repeats: bool = False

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

    def columns(self) -> arrays.Columns:
        """The raw table. Its last column is the target."""
        if self.is_shape:
            return generated.shape(self.name, self.size, self.noise, self.stretch)
        if self.name in _FORMULAS:
            return _FORMULAS[self.name]()
        return _read(TABLES / f"{self.name}.csv")

    def table(self) -> DataFrame:
        from pandas import DataFrame

        return DataFrame(self.columns())

    def load(self) -> Dataset:
        table, own_test = self.columns(), TABLES / f"{self.name}_test.csv"
        if missing := [name for name in self.left_out if name not in table]:
            raise InputError("data.no_column", missing=missing, count=len(missing), present=list(table))
        data = arrays.build(table, test=_read(own_test) if own_test.exists() else None)
        return replace(data.mended(self.left_out, self.gaps, self.drop_repeats), is_built_in=True)


def _read(file: Path) -> arrays.Columns:
    """One of our own files, which have one header, no quotes and no gaps."""
    cells = np.loadtxt(file, object, delimiter=",", comments=None, encoding="utf-8")
    return {column[0]: _typed(column[1:]) for column in cells.T}


def _typed(cells: np.ndarray) -> np.ndarray:
    for kind in (np.int64, np.float64):
        with suppress(ValueError):
            return cells.astype(kind)
    return cells.astype(str)
