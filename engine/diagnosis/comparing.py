"""Is one model better than another? Only if it wins on the same rows, and by more than luck."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..data.dataset import Dataset

Measure = Literal["fit", "accuracy", "balanced_accuracy"]

# In accuracy or R²: scores that count as equal, a gain that is worth a word, and one that is worth another model.
CLOSE, CLEAR, WORTHWHILE = 0.02, 0.05, 0.08
# A gain of this many standard errors is no luck.
SURE = 2.0


@dataclass(frozen=True, eq=False)
class Answers:
    """What a model said for some rows, beside what was right."""

    measure: Measure
    given: np.ndarray
    actual: np.ndarray

    @staticmethod
    def kind_for(data: Dataset, by_class: bool) -> Measure:
        return "fit" if not data.classes else "balanced_accuracy" if by_class else "accuracy"

    @staticmethod
    def joined(parts: list[Answers]) -> Answers:
        given, actual = zip(*((part.given, part.actual) for part in parts), strict=True)
        return Answers(parts[0].measure, np.concatenate(given), np.concatenate(actual))

    @cached_property
    def misses(self) -> np.ndarray:
        """Each row's error, such that their mean is 1 less the score."""
        if self.measure == "fit":
            with np.errstate(all="ignore"):
                return np.square(self.given - self.actual) / (self.actual.var() or np.nan)
        wrong = np.where(np.isnan(self.given), np.nan, self.given != self.actual)
        if self.measure == "accuracy":
            return wrong
        _, classes, counts = np.unique(self.actual, return_inverse=True, return_counts=True)
        return wrong * len(wrong) / (len(counts) * counts[classes])

    @cached_property
    def quality(self) -> float:
        """R² or accuracy; -inf for a dead model."""
        with np.errstate(all="ignore"):
            quality = 1 - float(self.misses.mean())
        return quality if math.isfinite(quality) else -math.inf

    @property
    def rare_found(self) -> float:
        """Of the rows outside the commonest class, the share that is right."""
        rare = self.actual != np.bincount(self.actual.astype(int)).argmax()
        return float((self.given == self.actual)[rare].sum() / max(1, rare.sum()))

    def first(self, count: int) -> Answers:
        return replace(self, given=self.given[:count], actual=self.actual[:count])


@dataclass(frozen=True)
class Gain:
    size: float
    is_sure: bool

    def reaches(self, size: float) -> bool:
        return self.is_sure and self.size >= size


def gain(before: Answers, after: Answers) -> Gain:
    """On the rows that both answered."""
    count = min(len(before.actual), len(after.actual))
    before, after = before.first(count), after.first(count)
    if math.isinf(after.quality) or math.isinf(before.quality):
        return Gain(-math.inf if math.isinf(after.quality) else math.inf, True)
    # Roots of the squared errors, so that the verdict on luck does not hang on the one largest row.
    wins = (
        np.sqrt(before.misses) - np.sqrt(after.misses)
        if before.measure == "fit"
        else before.misses - after.misses
    )
    return Gain(after.quality - before.quality, bool(wins.mean() * math.sqrt(count) > SURE * wins.std()))
