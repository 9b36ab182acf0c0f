"""The training cost falls even while a model memorizes. Validation rows show when to stop."""

import numpy as np


class Validation:
    """The validation cost after each number of updates, its lowest point so far, and where patience ran out."""

    def __init__(self, steps: int, patience: int | None) -> None:
        self._costs, self.patience = np.full(steps + 1, np.nan), patience
        self.known, self.best_step = 0, 0
        self.stopped_at: int | None = None

    @property
    def costs(self) -> np.ndarray:
        costs = self._costs[: self.known]
        costs.flags.writeable = False
        return costs

    def record(self, first: int, costs: np.ndarray) -> None:
        """The costs from step `first` on. Those that are known already, or come after the stop, are passed over."""
        costs = costs[self.known - first :]
        if self.stopped_at is not None or not len(costs):
            return
        steps = np.arange(self.known, self.known + len(costs))
        self._costs[steps] = costs
        lowest = self._costs[self.best_step] if self.known else np.inf
        lowest_before = np.fmin.accumulate(np.append([lowest], costs[:-1]))
        best = np.maximum.accumulate(np.where(costs < lowest_before, steps, self.best_step))
        waited_out = steps - best >= (self.patience or np.inf)
        last = int(waited_out.argmax()) if waited_out.any() else len(costs) - 1
        self.best_step, self.known = int(best[last]), int(steps[last]) + 1
        if waited_out.any():
            self.stopped_at = int(steps[last])
