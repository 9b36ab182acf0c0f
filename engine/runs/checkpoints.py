"""Keeping every step's weights would fill memory. Descent is repeatable, so a few saved states are enough.

Any other step is replayed from the one before it. When the store is full, every second state is dropped.
"""

import math

import numpy as np

MOST_CHECKPOINTS = 1024
MOST_BYTES = 16 * 2**20
REPLAY_SECONDS = 0.006
# After a step this slow, saving a state this small costs next to nothing.
SLOW_STEP_SECONDS, SMALL_STATE_BYTES = 0.0005, 4096


class Checkpoints:
    def __init__(self, first_state: np.ndarray, effort: float) -> None:
        saves_all = effort >= SLOW_STEP_SECONDS and first_state.nbytes <= SMALL_STATE_BYTES
        self.spacing = 1 if saves_all else 2 ** max(0, math.floor(math.log2(REPLAY_SECONDS / effort)))
        self.capacity = max(4, min(MOST_CHECKPOINTS, MOST_BYTES // first_state.nbytes))
        self.spaced = {0: first_state}
        # Training resumes from the furthest state, and playback from the one that it last visited.
        self.furthest = self.latest = (0, first_state)

    def save(self, step: int, state: np.ndarray) -> None:
        self.latest = (step, state)
        if step > self.furthest[0]:
            self.furthest = self.latest
        if step % self.spacing == 0:
            self.spaced[step] = state
        if len(self.spaced) > self.capacity:
            self.spacing *= 2
            self.spaced = {at: kept for at, kept in self.spaced.copy().items() if at % self.spacing == 0}

    def before(self, step: int) -> tuple[int, np.ndarray]:
        """The nearest saved step that is not after `step`, and its state."""
        spaced = self.spaced
        at = min(step, self.furthest[0]) // self.spacing * self.spacing
        while at not in spaced:
            at -= self.spacing
        known = ((at, spaced[at]), self.furthest, self.latest)
        return max((saved for saved in known if saved[0] <= step), key=lambda saved: saved[0])

    def inherit(self, other: Checkpoints, until: int) -> None:
        """Take over the states of a run that is the same as this one up to step `until`."""
        self.spacing = other.spacing
        self.spaced = {at: state for at, state in other.spaced.copy().items() if at <= until}
        self.furthest = self.latest = other.before(until)
