"""A classifier gives a probability, and a threshold turns that into yes or no.

Accuracy alone can flatter: where 73% of customers stay, "everybody stays" is 73% right and finds nobody who leaves.
A lower threshold finds more of the class that is sought (recall), at the price of more false alarms (precision).
"""

import math
from dataclasses import dataclass

import numpy as np

from .data.prepared import Prepared, Rows

EVEN_ODDS = 0.5


@dataclass(frozen=True)
class Confusion:
    """The four things that can happen to a row. A share of no rows at all is NaN."""

    found: int  # true positives
    missed: int  # false negatives
    false_alarms: int  # false positives
    cleared: int  # true negatives

    @classmethod
    def at(cls, threshold: float, probabilities: np.ndarray, sought: np.ndarray) -> Confusion:
        """`sought` marks the rows that are in the class. The answer is yes above the threshold."""
        yes = probabilities > threshold
        cases = (yes & sought, ~yes & sought, yes & ~sought, ~yes & ~sought)
        return cls(*(int(np.count_nonzero(case)) for case in cases))

    @property
    def precision(self) -> float:
        return _share(self.found, self.false_alarms)

    @property
    def recall(self) -> float:
        return _share(self.found, self.missed)

    @property
    def false_alarm_rate(self) -> float:
        return _share(self.false_alarms, self.cleared)

    @property
    def accuracy(self) -> float:
        return _share(self.found + self.cleared, self.missed + self.false_alarms)


@dataclass(frozen=True, eq=False)
class Roc:
    """Recall against the false alarm rate, as the threshold falls from 1 to 0."""

    false_alarm_rates: np.ndarray
    recalls: np.ndarray

    @classmethod
    def of(cls, probabilities: np.ndarray, sought: np.ndarray) -> Roc | None:
        """None unless rows of both classes are there, each with a probability."""
        if sought.all() or not sought.any() or np.isnan(probabilities).any():
            return None
        order = np.argsort(-probabilities)
        # No threshold can part rows of equal probability, so they make one point.
        ends = np.append(np.flatnonzero(np.diff(probabilities[order])), len(order) - 1)
        found = np.append(0, np.cumsum(sought[order])[ends])
        false_alarms = np.append(0, ends + 1) - found
        return cls(false_alarms / false_alarms[-1], found / found[-1])

    @property
    def area(self) -> float:
        """The chance that a row of the class gets a higher probability than a row outside it. Guessing has 0.5."""
        return float(np.diff(self.false_alarm_rates) @ (self.recalls[1:] + self.recalls[:-1]) / 2)


def commonest_class(prepared: Prepared) -> int:
    """Its index. Like all that a model knows, it comes from the training rows."""
    return int(np.bincount(prepared.train.actual.astype(int)).argmax())


def guessing_accuracy(prepared: Prepared, rows: Rows) -> float:
    """The accuracy on these rows of always answering with the commonest class."""
    return float(np.mean(rows.actual == commonest_class(prepared)))


def _share(these: int, others: int) -> float:
    return these / (these + others) if these + others else math.nan
