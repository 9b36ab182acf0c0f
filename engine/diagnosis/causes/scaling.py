"""One rate serves every weight, and the first weights are made for values near 1. Raw columns suit neither."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...runs.run import Run
from ...stability import is_exact, stable_rate
from ...work import Work
from ..case import Case, Changes
from ..findings import Cause
from ..trials import MOST_ROWS

# Sizes this far apart are a suspect: if the run blew up; in any run; and even if a tiny rate copes.
SLIGHT_MISMATCH, MISMATCH, HUGE_MISMATCH = 3, 10, 25
# The sizes of target that a network copes with, and the size from which it is to blame even if a tiny rate copes.
SMALL_TARGET, LARGE_TARGET, HUGE_TARGET = 0.02, 20, 200
# Its square is near the largest float32.
OVERFLOWING_TARGET = 1e17


@dataclass(frozen=True)
class Scales:
    """The sizes (root mean square) of the inputs as the model sees them. The bias's input always has size 1."""

    largest: str
    size: float
    others: float | None  # the median size of the other inputs
    smallest: str
    smallest_size: float

    @classmethod
    def of(cls, run: Run) -> Scales:
        x, transform = run.prepared.train.sample(MOST_ROWS).x[:-1], run.prepared.transform
        sizes = np.sqrt(np.square(np.nan_to_num(x), dtype=np.float64).mean(axis=1))
        # A rare category is mostly zeros, which makes it look small. Its values are not.
        is_category = np.array([category is not None for _, category in transform.encoder.features])
        reach = np.where(is_category | (sizes == 0), 1, np.abs(x).max(axis=1))
        large, small = int(sizes.argmax()), int(reach.argmin())
        others = float(np.median(np.delete(sizes, large))) if len(sizes) > 1 else None
        names = transform.names
        return cls(names[large], float(sizes[large]), others or None, names[small], float(reach[small]))

    @property
    def mismatch(self) -> float:
        return max(self.size, 1) / min(self.smallest_size, 1)


def unscaled_inputs(case: Case) -> Work[None]:
    if case.settings.normalization != "none":
        return
    scales = Scales.of(case.run)
    blew_up = case.own.ending.outcome == "diverged" and not case.run.data.classes
    if scales.mismatch >= (SLIGHT_MISMATCH if blew_up else MISMATCH):
        remedies: list[Changes] = [{"normalization": "zscore"}] + [{"normalization": "robust"}] * bool(
            case.wild.outlier
        )
        yield from case.question(_evidence(case, scales), remedies, glaring=scales.mismatch >= HUGE_MISMATCH)


def _evidence(case: Case, scales: Scales) -> Cause:
    if scales.size < MISMATCH and scales.smallest_size < 1 / scales.size:
        return Cause("unscaled_inputs", "small", column=scales.smallest, size=scales.smallest_size)
    facts: dict[str, Any] = {
        "column": scales.largest,
        "size": scales.size,
        "rate": case.settings.learning_rate,
    }
    wording = "large"
    if scales.others and scales.size >= MISMATCH * scales.others:
        wording, facts["ratio"] = "uneven", float(f"{scales.size / scales.others:.2g}")
    if is_exact(case.run.data, case.run.settings):
        wording, facts["limit"] = f"{wording}_limit", stable_rate(case.run.data, case.run.settings)
    return Cause("unscaled_inputs", wording, **facts)


def unscaled_target(case: Case) -> Work[None]:
    run, settings = case.run, case.settings
    is_raw = settings.normalization == "none"
    if run.data.classes or (settings.scale_target and not is_raw):
        return
    size = float(np.sqrt(np.square(np.nan_to_num(run.prepared.train.y), dtype=np.float64).mean()))
    # Plain descent on least squares does not mind the target's size: every step simply grows with it.
    is_plain = (
        run.model.cost.is_bowl and not settings.clip_norm and stable_rate(run.data, settings) is not None
    )
    minds = not is_plain or size > OVERFLOWING_TARGET
    blew_up = case.own.ending.outcome == "diverged"
    if minds and not SMALL_TARGET < size < (SLIGHT_MISMATCH if blew_up else LARGE_TARGET):
        remedy: Changes = {"scale_target": True} | ({"normalization": "zscore"} if is_raw else {})
        cause = Cause("unscaled_target", column=run.data.target, size=size)
        yield from case.question(cause, [remedy], glaring=size > HUGE_TARGET)
