"""Runs are trained and replayed a short slice at a time, from one saved state to the next."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .building import apply_edits
from .stepper import Stretch, borrowed

if TYPE_CHECKING:
    from .run import Run

SLICE_SECONDS = 0.01
# A slice that keeps every step's parameters keeps at most this many numbers.
TRAIL_NUMBERS = 2**20


def slice_end(runs: Sequence[Run], at: int, end: int, with_trail: bool) -> int:
    """A slice is short, and stops for each checkpoint and each edited weight."""
    lead, spacing = runs[0], runs[0].checkpoints.spacing
    length = int(SLICE_SECONDS / lead.effort_with(len(runs)))
    if with_trail:
        length = min(length, TRAIL_NUMBERS // (len(runs) * lead.model.size))
    edits = [step for step, _, _ in lead.settings.weight_edits if step > at]
    return min(end, at + max(1, length), at - at % spacing + spacing, *edits)


def advance(
    runs: Sequence[Run], states: Sequence[np.ndarray], first: int, stop: int, with_trail: bool
) -> Stretch:
    """Take the runs from their states at step `first` to step `stop`. Each records what came of it."""
    lead, steps = runs[0], np.arange(first, stop)
    rates = lead.settings.rates(steps[:, None], np.array([run.settings.learning_rate for run in runs]))
    with borrowed(lead.model, lead.rule, len(runs)) as stepper:
        stepper.state.swapaxes(0, 1)[...] = states
        stretch = stepper.advance(lead.batches.between(first, stop), steps, rates, with_trail)
        apply_edits(stepper.state[0], lead.settings, stop)
        if stretch.trail is not None:
            stretch.trail[-1] = stepper.state[0]
        for index, run in enumerate(runs):
            run.record(first, stretch, index, stepper.state[:, index].copy())
    return stretch
