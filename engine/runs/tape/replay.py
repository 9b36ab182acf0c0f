"""Turns a tape into a Python function with one line a call.

No later step needs a step's cost. So a small step only keeps what its cost is made from, each step in a slot of its
own. When the slots are full, the remaining calls are made once for all of them.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from .buffers import give_memory
from .forms import statement, with_operands_spread, with_runs_joined
from .recording import Tape
from .stand_ins import Call, StandIn, copy

SLOTS = 64
MOST_NUMBERS_KEPT = 2048  # of each step
_UFUNCS = {name: one for name, one in vars(np).items() if isinstance(one, np.ufunc)}


class Replay:
    def __init__(self, tape: Tape) -> None:
        self.numbers, self.step_numbers = tape.numbers, tape.step_numbers
        self._inputs, self._reports = tape.inputs, tape.reports
        self._names: dict[str, Any] = dict(_UFUNCS)
        self._named_inputs: dict[str, StandIn] = {}
        self.bound: Sequence[np.ndarray] | None = None
        self.waiting: list[int] = []  # the place in the reports of each slot in use

        now, later = _split(tape)
        now += _copies_of_what_changes(later)
        kept = _roots(later) | {report.root for report in tape.reports.values()}
        kept = {root for root in kept if root.kind == "result"}
        for root in kept:
            root.kind = "kept"
        now = list(with_operands_spread(now))
        give_memory(now)
        now = [with_runs_joined(call) for call in now]
        statements = [statement(call) for call in now]
        for root in kept:
            root.memory = np.ones((SLOTS, *root.shape), root.dtype)
        self.step = self._function(now, statements, self._in_slot)
        self._finish = self._function(later, [statement(call) for call in later], self._whole)
        roots = _roots(now + later)
        owned = {id(root.memory): root.memory for root in roots if root.kind not in ("given", "input")}
        self.nbytes = sum(memory.nbytes for memory in owned.values())
        self.bind(None)

    def bind(self, arrays: Sequence[np.ndarray] | None) -> None:
        """Supply the tape's inputs, or let go of them."""
        self.bound = arrays
        for place, stand_in in enumerate(self._inputs):
            stand_in.memory = arrays and arrays[place]
        for name, operand in self._named_inputs.items():
            self._names[name] = arrays and operand.array

    def report(self, found: dict[str, np.ndarray]) -> None:
        """Write the reports of the waiting steps to arrays of steps x runs, which frees their slots."""
        if self.waiting:
            self._finish(0)
            places = np.array(self.waiting)
            for name, report in self._reports.items():
                found[name][places] = report.array[: len(places)].reshape(len(places), -1)
            self.waiting.clear()

    def _function(
        self, calls: list[Call], statements: list[str], name_of: Callable[[StandIn], str]
    ) -> Callable[[int], None]:
        """Its text has only NumPy's names and numbered arrays, so models that differ only in size share it."""
        lines = [
            text.format(*map(name_of, (*call.operands, call.result)))
            for call, text in zip(calls, statements, strict=True)
        ]
        exec(_compiled("\n    ".join(["def replay(slot):", *lines, "return"])), self._names)
        function: Callable[[int], None] = self._names.pop("replay")
        return function

    def _in_slot(self, one: StandIn) -> str:
        return self._named(list(one.array)) + "[slot]" if one.root.kind == "kept" else self._whole(one)

    def _whole(self, one: StandIn) -> str:
        name = self._named(one.array)
        if one.root.kind == "input":
            self._named_inputs[name] = one
        return name

    def _named(self, value: Any) -> str:
        name = f"array{len(self._names)}"
        self._names[name] = value
        return name


@lru_cache(256)
def _compiled(source: str) -> CodeType:
    return compile(source, "<tape>", "exec")


def _split(tape: Tape) -> tuple[list[Call], list[Call]]:
    """The calls of each step, and those that can wait for many steps."""
    every, now = _needed(tape.calls, tape.reports.values()), _needed(tape.calls, ())
    later = [call for call in every if call not in now]
    read = {root for root in _roots(later) if root.kind != "constant"} - {call.result.root for call in later}
    is_single = all(len(root.shape) == 2 and root.kind != "given" for root in read)
    # Only where it saves calls: keeping an input takes one.
    saved = len(later) - sum(root.kind == "input" for root in read)
    if is_single and saved > 0 and sum(root.memory.size for root in read) <= MOST_NUMBERS_KEPT:
        return now, later
    return every, []


def _copies_of_what_changes(later: list[Call]) -> list[Call]:
    """The next step brings other inputs, so calls that wait read copies."""
    copies: dict[StandIn, StandIn] = {}
    for call in later:
        for one in call.operands:
            if one.root.kind == "input" and one not in copies:
                copies[one] = StandIn(one.tape, np.empty(one.shape, one.dtype))
        call.operands = tuple(copies.get(one, one) for one in call.operands)
    return [Call(copy, (one,), kept) for one, kept in copies.items()]


def _roots(calls: list[Call]) -> set[StandIn]:
    return {one.root for call in calls for one in (*call.operands, call.result)}


def _needed(calls: list[Call], wanted: Iterable[StandIn]) -> list[Call]:
    """Without those whose results nothing reads, such as the gradient by the table's own values."""
    read, kept = {one.root for one in wanted}, []
    for call in reversed(calls):
        if call.result.root.kind == "given" or call.result.root in read:
            kept.append(call)
            read.update(one.root for one in call.operands)
    return kept[::-1]
