"""One screen uses one unit of cost, and names it.

A run alone shows the cost that it trains on. Runs side by side show the target's own units, since their
targets may be scaled in different ways.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine import Message, Run
from engine.standings import are_comparable

# The values of a diagnosis's sentences that are costs.
_COSTS = ("first", "cost", "baseline", "low", "high", "peak", "reach")


@dataclass(frozen=True)
class Unit:
    factor: float  # from the cost that the run trains on
    name: Message

    @classmethod
    def of(cls, run: Run, side_by_side: bool = False) -> Unit:
        if run.data.classes:
            return cls(1.0, Message(f"outcome.unit.cross_entropy.{run.settings.class_weights}"))
        transform, power = run.prepared.transform, run.model.cost.unit_power
        if side_by_side and power is None:
            return cls(1.0, Message("outcome.unit.as_trained"))
        if not side_by_side and transform.target_scaler.spread[0] != 1:
            return cls(1.0, Message("outcome.unit.normalized"))
        kind = "log" if transform.log_target else "own"
        return cls(run.cost_unit, Message(f"outcome.unit.{kind}{'_squared' * (power == 2)}"))

    def applied_to(self, message: Message) -> Message:
        return Message(message.code, **{name: self._value(name, one) for name, one in message.values.items()})

    def _value(self, name: str, value: Any) -> Any:
        if isinstance(value, Message):
            return self.applied_to(value)
        return value * self.factor if name in _COSTS and isinstance(value, float) else value


def shared_unit(runs: Sequence[Run]) -> Message:
    """The name of the unit on a screen that has all of these runs."""
    return Unit.of(runs[0], len(runs) > 1).name if are_comparable(runs) else Message("outcome.unit.mixed")
