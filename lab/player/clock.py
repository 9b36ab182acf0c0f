"""Runs with different batch sizes race by epochs, since a step means far less work to a small batch.

The player still counts steps: those of the run with the smallest batch.
"""

from collections.abc import Sequence

import numpy as np

from engine import Run


class Clock:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.per_epoch = max(run.batches.per_epoch for run in runs)
        self.by_epochs = any(run.batches.per_epoch != self.per_epoch for run in runs)
        self.steps = max(self.shown(run, run.settings.steps) for run in runs)
        # The seconds that one of the player's steps takes to train.
        self.effort = sum(
            run.effort * (run.settings.steps / self.steps if self.by_epochs else 1) for run in runs
        )

    def own(self, run: Run, step: int) -> int:
        """How many updates the run has made at this step of the player. A shorter run stays at its last."""
        return min(step * run.batches.per_epoch // self.per_epoch, run.settings.steps)

    def shown[Steps: (int, np.ndarray)](self, run: Run, own: Steps) -> Steps:
        """The player's first step at which the run has made this many updates."""
        return -(-own * self.per_epoch // run.batches.per_epoch)
