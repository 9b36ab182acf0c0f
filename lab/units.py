"""One screen uses one unit of cost, and names it.

A run alone shows the cost that it trains on. Runs side by side show the target's own units, since their
targets may be scaled in different ways.
"""

from dataclasses import dataclass
from typing import Any

from engine import Message, Run

# The values of a diagnosis's sentences that are costs.
_COSTS = ("first", "cost", "baseline", "low", "high", "peak", "reach")


@dataclass(frozen=True)
class Unit:
    factor: float  # from the cost that the run trains on
    name: Message

    @classmethod
    def of(cls, run: Run, side_by_side: bool = False) -> "Unit":
        to_own = run.cost_unit
        if run.data.classes:
            return cls(1.0, Message("outcome.unit.cross_entropy"))
        if side_by_side or to_own == 1:
            return cls(to_own, Message("outcome.unit.own"))
        return cls(1.0, Message("outcome.unit.normalized"))

    def applied_to(self, message: Message) -> Message:
        return Message(message.code, **{name: self._value(name, one) for name, one in message.values.items()})

    def _value(self, name: str, value: Any) -> Any:
        if isinstance(value, Message):
            return self.applied_to(value)
        return value * self.factor if name in _COSTS and isinstance(value, float) else value
