"""From a dataset to arrays, in the one honest order: split first, then learn every statistic from training rows.

The fitted transform is kept, so that predictions, equations and exports treat new rows exactly alike.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.randomness import stream
from ..core.scalers import Scaler, column_blocks
from ..settings import Settings
from .dataset import Dataset
from .encoding import Columns, Encoder
from .splitting import split
from .targets import encode_target

# A dataset keeps its latest preparations, within these bounds, since a sweep asks for the same one many times.
KEPT_PREPARATIONS = 8
KEPT_BYTES = 64 * 2**20


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows that are ready for arithmetic. They are read-only, since many runs share them."""

    x: np.ndarray  # (inputs + 1) x rows, scaled; the last line is all ones, for the bias
    y: np.ndarray  # outputs x rows: the scaled target, 0/1, or one-hot classes
    actual: np.ndarray  # the target in original units, or each class's index
    positions: (
        np.ndarray
    )  # where each row stands in `Dataset.frame`, or in `Dataset.test` if it came from there

    def __post_init__(self) -> None:
        for array in (self.x, self.y, self.actual, self.positions):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.actual)

    @cached_property
    def x_by_rows(self) -> np.ndarray:
        """A batch picks whole rows, which is quick only where each row's numbers lie together."""
        return np.ascontiguousarray(self.x.T)

    def sample(self, most: int) -> "Rows":
        """At most this many of the rows, and always the same ones."""
        if len(self) <= most:
            return self
        chosen = np.sort(stream(0, "sample").choice(len(self), most, replace=False))
        x, y = self.x.take(chosen, axis=1), self.y.take(chosen, axis=1)
        return Rows(x, y, self.actual[chosen], self.positions[chosen])


@dataclass(frozen=True, eq=False)
class Transform:
    """The way from raw rows to the model's inputs, and from its outputs back to answers."""

    encoder: Encoder
    input_scaler: Scaler
    target_scaler: Scaler
    classes: tuple[Any, ...]
    dtype: np.dtype

    @cached_property
    def names(self) -> list[str]:
        return [
            name if category is None else f"{name}={category}" for name, category in self.encoder.features
        ]

    @property
    def cost_unit(self) -> float:
        """Multiply a cost by this to have it in the target's original units, squared."""
        return float(self.target_scaler.spread[0]) ** 2

    def inputs(self, frame: pd.DataFrame) -> np.ndarray:
        return self.scaled_inputs(self.encoder.encode(self.encoder.read(frame)[0]))

    def scaled_inputs(self, encoded: np.ndarray) -> np.ndarray:
        x = np.empty((encoded.shape[1] + 1, len(encoded)), self.dtype)
        x[-1] = 1
        with np.errstate(over="ignore"):
            for block in column_blocks(encoded):
                x[:-1][block] = self.input_scaler.transform(encoded[:, block], block).T
        return x

    def scaled_targets(self, actual: np.ndarray) -> np.ndarray:
        if len(self.classes) > 2:
            return (np.arange(len(self.classes))[:, None] == actual).astype(self.dtype)
        with np.errstate(over="ignore"):
            return self.target_scaler.transform(actual)[None].astype(self.dtype)

    def answers(self, z: np.ndarray) -> np.ndarray:
        """runs x rows, as values in original units or class indexes. Where z is not finite there is none: NaN."""
        with np.errstate(all="ignore"):
            if not self.classes:
                found = self.target_scaler.inverse(z[:, 0])
            else:
                found = z.argmax(axis=1) if len(self.classes) > 2 else z[:, 0] > 0
        return np.where(np.isfinite(z).all(axis=1), found, np.nan)

    def labelled(self, answers: np.ndarray) -> np.ndarray:
        """One run's answers, with labels in place of class indexes."""
        if not self.classes:
            return answers
        missing = np.isnan(answers)
        labels = (
            np.array([*self.classes, None], object) if missing.any() else pd.Series(self.classes).to_numpy()
        )
        return labels[np.where(missing, -1, answers).astype(int)]


@dataclass(frozen=True, eq=False)
class Prepared:
    train: Rows
    test: Rows | None
    transform: Transform

    @property
    def nbytes(self) -> int:
        return sum(rows.x.nbytes + rows.y.nbytes + 16 * len(rows) for rows in (self.train, self.test) if rows)


def prepare(data: Dataset, settings: Settings) -> Prepared:
    fields = ("normalization", "scale_target", "test_fraction", "shuffle_split", "seed", "precision")
    key, kept = tuple(getattr(settings, name) for name in fields), data.preparations
    prepared = kept.pop(key, None) or _prepare(data, settings)
    room = min(KEPT_PREPARATIONS - 1, KEPT_BYTES // prepared.nbytes)
    for oldest in list(kept)[: max(0, len(kept) - room)]:
        kept.pop(oldest, None)
    kept[key] = prepared
    return prepared


def _prepare(data: Dataset, settings: Settings) -> Prepared:
    columns, actual = data.columns, data.actual
    fraction = settings.test_fraction if data.test is None else 0
    train_at, test_at = split(actual, bool(data.classes), fraction, settings.shuffle_split, settings.seed)

    def columns_at(positions: np.ndarray) -> Columns:
        return {name: columns[name].take(positions) for name in data.inputs}

    train_columns = columns_at(train_at) if len(test_at) else columns
    encoder = Encoder.fit(data, train_columns)
    encoded = encoder.encode(train_columns)
    target_kind = settings.normalization if settings.scale_target and not data.classes else "none"
    transform = Transform(
        encoder,
        Scaler.fit(settings.normalization, encoded),
        Scaler.fit(target_kind, actual[train_at, None]),
        data.classes,
        np.dtype(settings.precision),
    )

    def rows(features: np.ndarray, target: np.ndarray, positions: np.ndarray) -> Rows:
        return Rows(transform.scaled_inputs(features), transform.scaled_targets(target), target, positions)

    test = None
    if data.test is not None:
        test_actual = encode_target(data.test[data.target], data.classes)
        test = rows(encoder.encode(data.test), test_actual, np.arange(len(data.test)))
    elif len(test_at):
        test = rows(encoder.encode(columns_at(test_at)), actual[test_at], test_at)
    return Prepared(rows(encoded, actual[train_at], train_at), test, transform)
