"""Numbers that do not belong among the others in their column: a code for "not known", or a slip of the finger."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import prepare
from ..settings import Settings

SEEN_ROWS, FEWEST_VALUES = 2000, 10

# A code comes up at least this often, beside at least this many different real values.
FEWEST_CODED, FEWEST_DISTINCT = 2, 5
# One with no mark of a code could be a real extreme that was repeated, so it must come up this often.
OFTEN_CODED, CODED_SHARE = 5, 0.01
# It stands apart, by this many times the usual distance between neighbouring values.
APART = 10
# How far it lies from the nearest real value, in standard deviations of the real values, if it looks like a code
# (-1, 999) and if not. Less will do where the same value is a code in another column.
GAP_IF_CODE_LIKE, GAP_OTHERWISE = 1.0, 10.0
_NINES = re.compile(r"-?99+(\.9+)?")

# An outlier lies this many times as far from the median as all but this share of the other values do.
OUTLIER_FACTOR, UNUSUAL_SHARE = 12, 0.04
# A target whose logs stay within this factor, measured in the same way, has a heavy tail and no outlier.
OUTLIER_FACTOR_OF_LOGS = 2.5
MOST_OUTLIERS = 20


@dataclass(frozen=True, eq=False)
class Code:
    column: str
    value: float
    rows: np.ndarray  # positions in the dataset
    gap: float
    real_range: tuple[float, float]

    @property
    def signs(self) -> int:
        """How many marks of a code it has: to be the only negative value, and to be all nines."""
        is_only_negative = self.value < 0 <= self.real_range[0] and self.value.is_integer()
        return int(is_only_negative) + bool(_NINES.fullmatch(f"{self.value:.12g}"))

    @property
    def is_plain(self) -> bool:
        """Nobody would take it for a measurement."""
        return self.signs > 1 or self.gap > GAP_OTHERWISE


@dataclass(frozen=True, eq=False)
class Outlier:
    column: str
    rows: np.ndarray  # positions in the dataset, the wildest first
    values: np.ndarray
    median: float
    factor: float


@dataclass(frozen=True, eq=False)
class WildValues:
    """Among the training rows."""

    codes: list[Code]  # the plainest first
    outlier: Outlier | None
    rows: np.ndarray  # those that would swamp a score, the wildest first

    @classmethod
    def find(cls, data: Dataset, settings: Settings) -> WildValues:
        positions = prepare(data, settings).train.positions
        codes = _codes(data, positions)
        outliers = (
            _outlier(
                name,
                values,
                positions,
                [code.value for code in codes if code.column == name],
                name == data.target,
            )
            for name, values in _numbers(data, positions)
        )
        outlier = max(filter(None, outliers), key=lambda one: one.factor, default=None)
        rows = [outlier.rows] if outlier else []
        rows += [code.rows for code in codes if code.column == data.target]
        return cls(codes, outlier, np.concatenate([*rows, np.empty(0, int)]))


def _numbers(data: Dataset, positions: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    if not data.classes:
        yield data.target, data.actual[positions]
    for name, column in data.columns.items():
        if name not in data.labels:
            yield name, column[positions]


def _seen(values: np.ndarray) -> np.ndarray:
    some = values[:: len(values) // SEEN_ROWS + 1]
    return some[~np.isnan(some)]


def _codes(data: Dataset, positions: np.ndarray) -> list[Code]:
    ends = [
        code
        for name, values in _numbers(data, positions)
        for code in _lonely_ends(name, values, positions)
        # A target of 0 is a real answer, such as no claim, far more often than it is a code.
        if code.value != 0 or name != data.target
    ]
    known = {code.value for code in ends if code.is_plain or (code.signs and code.gap > GAP_IF_CODE_LIKE)}
    found = [code for code in ends if code.value in known and (code.value != 0 or code.gap > GAP_OTHERWISE)]
    return sorted(found, key=lambda code: (code.column != data.target, -code.gap))


def _lonely_ends(name: str, values: np.ndarray, positions: np.ndarray) -> Iterator[Code]:
    """The column's smallest or largest value, if it is repeated and stands apart."""
    seen = _seen(values)
    for end in (seen.min(), seen.max()) if len(seen) > FEWEST_VALUES else ():
        if len(rows := positions[values == end]) < FEWEST_CODED:
            continue
        real = _seen(values[values != end])
        if len(real) < FEWEST_VALUES or len(distinct := np.unique(real)) < FEWEST_DISTINCT:
            continue
        distance = float(np.abs(real - end).min())
        others = values[values != end]
        code = Code(name, float(end), rows, distance / real.std(), (np.nanmin(others), np.nanmax(others)))
        is_apart = distance > APART * np.median(np.diff(distinct))
        is_common = len(rows) >= max(OFTEN_CODED, CODED_SHARE * len(values))
        if code.signs > 1 or (is_apart and (code.signs or is_common)):
            yield code


def _outlier(
    name: str, values: np.ndarray, positions: np.ndarray, codes: list[float], is_target: bool
) -> Outlier | None:
    values = np.where(np.isin(values, codes), np.nan, values) if codes else values
    factors = _wildness(values)
    if factors.max() <= OUTLIER_FACTOR:
        return None
    if (
        is_target
        and np.nanmin(values) > 0
        and _wildness(np.log(values))[factors.argmax()] < OUTLIER_FACTOR_OF_LOGS
    ):
        return None
    wild = np.flatnonzero(factors > OUTLIER_FACTOR)
    wild = wild[np.argsort(-factors[wild])][:MOST_OUTLIERS]
    return Outlier(name, positions[wild], values[wild], float(np.median(_seen(values))), float(factors.max()))


def _wildness(values: np.ndarray) -> np.ndarray:
    """Each value's distance from the median, as a multiple of an ordinary one's."""
    if len(seen := _seen(values)) < FEWEST_VALUES:
        return np.zeros(len(values))
    median = np.median(seen)
    ordinary = np.sort(np.abs(seen - median))[-max(2, int(len(seen) * UNUSUAL_SHARE))]
    return np.nan_to_num(np.abs(values - median)) / (ordinary or np.inf)
