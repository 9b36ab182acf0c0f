"""A linear model draws only straight lines. Give it x², or one input times another, and it can bend.

A derived input is chosen from the kinds below. No text is ever evaluated.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np

from .checking import Checked
from .messages import InputError

MAX_DERIVED = 100

Kind = Literal[
    "square", "cube", "power4", "power5", "power6", "power7", "power8", "power9", "product", "sin", "log"
]
POWERS = {"square": 2, "cube": 3} | {f"power{exponent}": exponent for exponent in range(4, 10)}
_FUNCTIONS: dict[str, Callable[..., np.ndarray]] = {"product": np.multiply, "sin": np.sin, "log": np.log}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"


@dataclass(frozen=True)
class Derived(Checked):
    """`Derived("square", "x0")`, `Derived("log", "income")` or `Derived("product", "bmi", "smoker")`."""

    kind: Kind
    column: str
    times: str | None = None  # a product's other column. One of the two may hold categories

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.kind == "product") != (self.times is not None):
            raise InputError("data.derived.columns", kind=self.kind)

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,) if self.times is None else (self.column, self.times)

    @property
    def name(self) -> str:
        return self.written(*self.columns)

    def is_same(self, other: Derived) -> bool:
        """a×b is b×a."""
        return self.kind == other.kind and sorted(self.columns) == sorted(other.columns)

    def written(self, *names: str) -> str:
        if self.kind in POWERS:
            return names[0] + _RAISED[POWERS[self.kind]]
        return "×".join(names) if self.kind == "product" else f"{self.kind}({names[0]})"

    def values(self, *columns: np.ndarray) -> np.ndarray:
        """Not finite where there is no such value, as for the log of 0."""
        with np.errstate(all="ignore"):
            if self.kind in POWERS:  # Multiplying is many times faster than np.power.
                return reduce(np.multiply, columns * POWERS[self.kind])
            return _FUNCTIONS[self.kind](*columns)
