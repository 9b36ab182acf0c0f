"""Every learning rate against every normalization. Scaling does not just move the good rates: it widens them."""

from dataclasses import dataclass, replace

import numpy as np

from .core.scalers import Normalization
from .data.dataset import Dataset
from .diagnosis.outcomes import Word, judging_together
from .runs.sweep import chunks
from .settings import HIGHEST_RATE, LOWEST_RATE, Settings
from .stability import is_exact, stable_rate
from .work import Work, finish, part

RATES = 48
NORMALIZATIONS: tuple[Normalization, ...] = ("none", "minmax", "zscore", "robust")
# The judge reads the runs as they train, so the map never rewinds them.
CHECKPOINTS = 4


@dataclass(frozen=True)
class Cell:
    word: Word
    cost: float  # the final training cost, in the target's original units
    trained_cost: float  # the same, in the units that the run trains in


@dataclass(frozen=True)
class RateMap:
    """It keeps each run's facts and drops the run, so its memory does not grow with the work."""

    data: Dataset
    settings: Settings
    rates: list[float]
    limits: dict[Normalization, float]  # where the stable rate is exact
    cells: dict[tuple[Normalization, float], Cell]

    @property
    def share_done(self) -> float:
        return len(self.cells) / (len(self.rates) * len(NORMALIZATIONS))

    def outcomes(self, normalization: Normalization) -> dict[float, Word]:
        """By rate, for the cells that are done."""
        return {rate: cell.word for (kind, rate), cell in self.cells.items() if kind == normalization}

    def filling(self, normalization: Normalization) -> Work[bool]:
        """Train the cells of one normalization that are still missing."""
        missing = [rate for rate in self.rates if (normalization, rate) not in self.cells]
        for chunk in chunks(self.data, replace(self.settings, normalization=normalization), missing):
            for run in chunk:
                run.checkpoints.capacity = CHECKPOINTS
            share = len(chunk) / (len(self.rates) * len(NORMALIZATIONS))
            endings = yield from part(judging_together(chunk), self.share_done, self.share_done + share)
            for run, ended in zip(chunk, endings, strict=True):
                cost = ended.cost * run.cost_unit
                self.cells[normalization, run.settings.learning_rate] = Cell(ended.word, cost, ended.cost)
                yield self.share_done
        return True


def planning(data: Dataset, settings: Settings) -> Work[RateMap]:
    """An empty map, whose rates run from too slow to too fast under every normalization."""
    settings, guides, limits = replace(settings, rate_changes=()), [], {}
    for kind in NORMALIZATIONS:
        scaled = replace(settings, normalization=kind)
        guides.append(stable_rate(data, replace(scaled, hidden=(), optimizer="sgd")) or 1.0)
        if is_exact(data, scaled):
            limits[kind] = stable_rate(data, scaled) or 1.0
        yield len(guides) / len(NORMALIZATIONS)
    low = min(max(LOWEST_RATE, min(*guides, 1.0) / settings.steps / 100), 1e-4)
    high = min(HIGHEST_RATE, max(1.0, 20 * max(limits.values()))) if limits else HIGHEST_RATE
    return RateMap(
        data, settings, [float(f"{rate:.2g}") for rate in np.geomspace(low, high, RATES)], limits, {}
    )


def rate_map(data: Dataset, settings: Settings) -> RateMap:
    whole = finish(planning(data, settings))
    for kind in NORMALIZATIONS:
        finish(whole.filling(kind))
    return whole
