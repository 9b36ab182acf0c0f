"""From a dataset to arrays, in the one honest order: split first, then learn every statistic from training rows.

The fitted transform is kept, so that predictions, equations and exports treat new rows exactly alike.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.randomness import stream
from ..core.scalers import Scaler, column_blocks
from ..messages import InputError
from ..settings import Normalization, Settings
from .dataset import Dataset
from .encoding import Encoder
from .inputs import Inputs
from .limits import check_encoded_size
from .splitting import split
from .targets import class_array

if TYPE_CHECKING:
    from pandas import DataFrame

# The settings that a preparation depends on.
DECIDED_BY = (
    "normalization",
    "scale_target",
    "test_fraction",
    "shuffle_split",
    "seed",
    "precision",
    "derived",
    "log_target",
    "two_outputs",
    "validation_fraction",
)
MOST_BYTES_COPIED = 128 * 2**20
# Visitors share built-in datasets, and cachetools leaves locking to its caller.
_KEEPING = Lock()


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows that are ready for arithmetic. They are read-only, since many runs share them."""

    x: np.ndarray  # (inputs + 1) x rows, scaled; the last line is all ones, for the bias
    y: np.ndarray  # outputs x rows: the scaled target, 0/1, or one-hot classes
    actual: np.ndarray  # the target in original units, or each class's index
    positions: np.ndarray  # where each row stands in the dataset, or in `Dataset.test` if it came from there

    def __post_init__(self) -> None:
        for array in (self.x, self.y, self.actual, self.positions):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.actual)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in vars(self).values() if isinstance(array, np.ndarray))

    @cached_property
    def x_by_rows(self) -> np.ndarray | None:
        """A batch picks whole rows, which is quickest where each row's numbers lie together. Not for a huge x."""
        return np.ascontiguousarray(self.x.T) if self.x.nbytes <= MOST_BYTES_COPIED else None

    def sample(self, most: int) -> Rows:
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
    log_target: bool = False  # the model learns the target's log, which is taken before scaling
    two_outputs: bool = False  # two classes otherwise share one output, the second's

    @cached_property
    def names(self) -> list[str]:
        return self.encoder.names()

    def inputs(self, new: DataFrame | Inputs | Mapping[str, Any] | np.ndarray) -> np.ndarray:
        """New, raw rows as the model's x."""
        rows = self.encoder.rows(new, [])
        check_encoded_size(
            len(rows), len(self.names), len(self.classes), "data.too_many_to_predict", self.dtype.itemsize
        )
        return _scaled(self.encoder, rows, self.dtype, self.input_scaler)[0]

    def scaled_inputs(self, plain: np.ndarray) -> np.ndarray:
        """The model's x for rows x `encoder.plain`, in original units. Derived inputs are added here."""
        encoded = self.encoder.extended(plain)
        x = np.ones((encoded.shape[1] + 1, len(encoded)), self.dtype)
        with np.errstate(over="ignore"):
            x[:-1] = self.input_scaler.transform(encoded).T
        return x

    def plain_inputs(self, rows: Rows) -> np.ndarray:
        """The way back: rows x `encoder.plain`, in original units."""
        return self.input_scaler.inverse(rows.x[:-1].T)[:, : len(self.encoder.plain)]

    def learned(self, actual: np.ndarray) -> np.ndarray:
        """What the model is to come near, before scaling: the target, or its log."""
        return np.log(actual) if self.log_target else actual

    def learned_name(self, target: str) -> str:
        return f"log({target})" if self.log_target else target

    def scaled_targets(self, actual: np.ndarray) -> np.ndarray:
        if len(self.classes) > 2 or (self.classes and self.two_outputs):
            return (np.arange(len(self.classes))[:, None] == actual).astype(self.dtype)
        with np.errstate(over="ignore"):
            return self.target_scaler.transform(self.learned(actual))[None].astype(self.dtype)

    def answers(self, z: np.ndarray) -> np.ndarray:
        """runs x rows, as values in original units or class indexes. Where z is not finite there is none: NaN."""
        with np.errstate(all="ignore"):
            if not self.classes:
                found = self.target_scaler.inverse(z[:, 0])
                found = np.exp(found) if self.log_target else found
            else:
                found = _largest_line(z) if z.shape[1] > 1 else z[:, 0] > 0
        return np.where(np.isfinite(z).all(axis=1), found, np.nan)

    def labelled(self, answers: np.ndarray) -> np.ndarray:
        """One run's answers, with labels in place of class indexes."""
        if not self.classes:
            return answers
        missing = np.isnan(answers)
        labels = np.array([*self.classes, None], object) if missing.any() else class_array(self.classes)
        return labels[np.where(missing, -1, answers).astype(int)]


def _largest_line(z: np.ndarray) -> np.ndarray:
    """z.argmax(axis=1) wherever z is finite. NumPy's own makes a call for each row, which takes far longer."""
    countdown = np.arange(z.shape[1], 0, -1, dtype=np.min_scalar_type(z.shape[1]))[:, None]
    found: np.ndarray = z.shape[1] - ((z == z.max(axis=1, keepdims=True)) * countdown).max(axis=1).astype(int)
    return found


@dataclass(frozen=True, eq=False)
class Prepared:
    train: Rows
    test: Rows | None
    transform: Transform
    validation: Rows | None = None  # held out from the training rows, to choose when to stop

    @property
    def nbytes(self) -> int:
        """As it is now. Training in batches may add `train.x_by_rows`."""
        return sum(rows.nbytes for rows in (self.train, self.test, self.validation) if rows)


def prepare(data: Dataset, settings: Settings) -> Prepared:
    key = tuple(getattr(settings, name) for name in DECIDED_BY)
    with _KEEPING:
        prepared = data.preparations.get(key)
    if prepared is None:
        prepared = _prepare(data, settings)
        with _KEEPING:
            data.preparations[key] = prepared
    return prepared


def _prepare(data: Dataset, settings: Settings) -> Prepared:
    log_target = settings.log_target and not data.classes
    if log_target:
        _check_positive_target(data)
    train_at, validation_at, test_at = _parts(data, settings)
    training = data if len(train_at) == len(data) else data.view(train_at)
    encoder, dtype = Encoder.fit(training, settings.derived), np.dtype(settings.precision)
    data.check_size(len(encoder.recipes), dtype.itemsize)
    if encoder.derived:
        encoder.check_derived(data)
    x, input_scaler = _scaled(encoder, training, dtype, settings.normalization)
    target = np.log(training.actual) if log_target else training.actual
    target_kind = settings.normalization if settings.scale_target and not data.classes else "none"
    target_scaler = Scaler.fit(target_kind, target[:, None])
    transform = Transform(
        encoder, input_scaler, target_scaler, data.classes, dtype, log_target, settings.two_outputs
    )

    def held_out(source: Dataset, positions: np.ndarray) -> Rows | None:
        if not len(positions):
            return None
        rows = source if len(positions) == len(source) else source.view(positions)
        x = _scaled(encoder, rows, dtype, input_scaler)[0]
        return Rows(x, transform.scaled_targets(rows.actual), rows.actual, positions)

    try:
        test = held_out(data.test, np.arange(len(data.test))) if data.test else held_out(data, test_at)
    except InputError as problem:
        raise InputError("data.in_test_rows", note=problem) from None
    train = Rows(x, transform.scaled_targets(training.actual), training.actual, train_at)
    return Prepared(train, test, transform, held_out(data, validation_at))


def _parts(data: Dataset, settings: Settings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The positions of the training, validation and test rows. Asking for validation rows moves no test row."""
    how = settings.shuffle_split, settings.seed
    rest, test = split(data.actual, bool(data.classes), 0 if data.test else settings.test_fraction, *how)
    if not (fraction := settings.validation_fraction):
        return rest, rest[:0], test
    train, validation = split(data.actual[rest], bool(data.classes), fraction, *how, part=1)
    if not len(validation):
        raise InputError("data.no_validation_rows", count=len(rest))
    return rest[train], rest[validation], test


def _scaled(
    encoder: Encoder, rows: Inputs, dtype: np.dtype, scaler: Scaler | Normalization
) -> tuple[np.ndarray, Scaler]:
    """x, and its scaler: the one given, or one of the kind given, fitted to these rows.

    A few columns are encoded at a time, so that the whole table is never held a second time, unscaled.
    """
    x = np.empty((len(encoder.features) + 1, len(rows)), dtype)
    x[-1] = 1
    fitted = scaler if isinstance(scaler, Scaler) else Scaler(*np.empty((2, len(x) - 1)))
    for block in column_blocks(x[:-1].T):
        encoded = encoder.encode(rows, block)
        if not isinstance(scaler, Scaler):
            own = Scaler.fit(scaler, encoded)
            fitted.center[block], fitted.spread[block] = own.center, own.spread
        with np.errstate(over="ignore"):
            x[:-1][block] = fitted.transform(encoded, block).T
    return x, fitted


def _check_positive_target(data: Dataset) -> None:
    for rows in (data, data.test):
        if rows and rows.actual.min() <= 0:
            at = int((rows.actual <= 0).argmax())
            problem = InputError(
                "data.log_target", column=data.target, row=rows.row_numbers[at], value=rows.actual[at]
            )
            raise problem if rows is data else InputError("data.in_test_rows", note=problem)
