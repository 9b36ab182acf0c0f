"""Gradient descent itself: measure the cost, find its gradient, step the other way, and repeat.

This is the engine's only training loop. It can start from any saved state, and carry one run or many.
It never clips, warns or lowers the rate: blowing up is a result worth seeing.
"""

from collections.abc import Sequence

import numpy as np

from ..runs.batches import Batches
from ..settings import Settings
from .model import Model
from .network import network_for
from .optimizers import OPTIMIZERS
from .penalties import Penalty


class Descent:
    """Runs that differ only in their learning rates, all at the same step.

    `state` is (1 + memories) x runs x size: the parameters, then what the optimizer remembers.
    """

    def __init__(
        self, model: Model, batches: Batches, members: Sequence[Settings], step: int, state: np.ndarray
    ) -> None:
        self.batches, self.members, self.step, self.state = batches, members, step, state
        shared = members[0]
        self.parameters = state[0]
        # A single run works on views without the axis of runs, which NumPy handles faster.
        working = state[:, 0] if len(members) == 1 else state
        self.moving, self.rates = working[0], np.empty_like(working[0])
        self.optimizer = OPTIMIZERS[shared.optimizer](working[1:])
        self.penalty = Penalty(model, shared.l1, shared.l2)
        self.networks = {
            rows: network_for(model, self.moving, rows) for rows in {batches.size, batches.last_size}
        }

    def advance(self, stop: int) -> np.ndarray:
        """Update until step `stop`. Returns updates x runs: each batch's mean cost, before its update."""
        first = self.step
        costs = np.full((stop - first, len(self.members)), np.nan, self.state.dtype)
        changes = [step for step, _ in self.members[0].rate_changes if first < step < stop]
        with np.errstate(all="ignore"):
            for end in (*changes, stop):
                # Once every weight is NaN, nothing can ever change again.
                if not np.isnan(self.parameters).all():
                    costs[self.step - first : end - first] = self._descend(end)
                self.step = end
            costs /= self.batches.sizes(first, stop)[:, None]
        return costs

    def _descend(self, stop: int) -> np.ndarray:
        parameters, rates, costs = self.moving, self.rates, []
        # Each run's rate is written out for every weight: NumPy is quickest on arrays of one shape.
        rates.T[:] = [member.rate_at(self.step) for member in self.members]
        for step, (x, y) in enumerate(self.batches.between(self.step, stop), self.step):
            cost, gradient = self.networks[y.shape[1]].backpropagate(x, y)
            self.penalty.add_to(gradient, parameters)
            parameters -= np.multiply(rates, self.optimizer.direction(gradient, step), gradient)
            costs.append(cost)
        return np.reshape(costs, (-1, len(self.members)))

    def gradient(self) -> np.ndarray:
        """runs x size: the gradient that the next update will use, penalties included."""
        x, y = next(self.batches.between(self.step, self.step + 1))
        with np.errstate(all="ignore"):
            _, gradient = self.networks[y.shape[1]].backpropagate(x, y)
            self.penalty.add_to(gradient, self.moving)
        return np.array(gradient, ndmin=2)
