"""Goals and right choices are comparisons of named measures. None is ever evaluated as code."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine import InputError

from .measures import WORDS

_NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]{1,2})?"
_NAME = r"[a-z][a-z0-9_]*"
_FORM = re.compile(
    rf"(?P<measure>{_NAME})(?P<sign><=|>=|==|!=|<|>)"
    rf"(?:(?P<number>-?{_NUMBER})|(?:(?P<factor>{_NUMBER})\*)?(?P<name>{_NAME})(?P<offset>[-+]{_NUMBER})?)"
)
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Condition:
    """`cost < 0.9`, `cost < 1.1 * other_cost + 0.05` or `outcome != diverged`."""

    measure: str
    sign: str
    constant: float | str = 0
    against: str | None = None  # another measure, which is multiplied by `factor` and added to the constant
    factor: float = 1

    @classmethod
    def read(cls, text: str) -> Condition:
        if not (form := _FORM.fullmatch(re.sub(r" *([<>=!*+-]) *", r"\1", text.strip()))):
            raise InputError("lessons.file.bad_condition", text=text)
        measure, sign = form["measure"], form["sign"]
        if words := WORDS.get(measure.removeprefix("other_")):
            if sign not in ("==", "!=") or form["name"] not in words or form["factor"] or form["offset"]:
                raise InputError("lessons.file.bad_word", measure=measure, words=words)
            return cls(measure, sign, form["name"])
        constant = form["number"] or form["offset"] or "0"
        number = int(constant) if constant.lstrip("-+").isdecimal() else float(constant)
        return cls(measure, sign, number, form["name"], float(form["factor"] or 1))

    @property
    def names(self) -> set[str]:
        return {self.measure, self.against or self.measure}

    def bound(self, facts: Mapping[str, Any]) -> Any:
        """None where the run has no value for the measure that it is held against."""
        if self.against is None:
            return self.constant
        other = facts[self.against]
        return None if other is None else self.factor * other + self.constant

    def holds(self, facts: Mapping[str, Any], room: float = 0) -> bool:
        """`room` moves the bound that far in the run's favour. A measure with no value meets nothing."""
        value, bound = facts[self.measure], self.bound(facts)
        if value is None or bound is None:
            return False
        return bool(_SIGNS[self.sign](value, bound) or (room and abs(value - bound) <= room))
