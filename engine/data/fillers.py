"""What stands in for a gap: the training rows' median, or their commonest category."""

from collections.abc import Iterator, Mapping

import numpy as np


class Fillers(Mapping[str, float | str]):
    """By input. A median is worked out when it is first asked for, since most columns have no gap."""

    def __init__(self, training_columns: Mapping[str, np.ndarray], commonest: Mapping[str, str]) -> None:
        self._columns, self._known = training_columns, dict[str, float | str](commonest)

    def __getitem__(self, name: str) -> float | str:
        if name not in self._known:
            self._known[name] = _median(self._columns[name])
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def _median(values: np.ndarray) -> float:
    """Of the values that are present, or 0 if none is. One partition is several times faster than np.median."""
    present = len(values) - np.count_nonzero(np.isnan(values))
    if not present:
        return 0.0
    middle = present // 2
    parted = np.partition(values, middle)  # NaN counts as the largest value
    return float(parted[middle] if present % 2 else (parted[:middle].max() + parted[middle]) / 2)
