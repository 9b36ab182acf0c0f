"""Gives each result of a step its memory, so that little is used and it stays in the CPU's cache."""

from collections import defaultdict
from typing import Any

import numpy as np

from .stand_ins import FEW_LINES, Call, StandIn


def give_memory(calls: list[Call]) -> None:
    _lay_lines_together(calls)
    _work_in_place(calls)
    _share_memory(calls)


def _lay_lines_together(calls: list[Call]) -> None:
    """Softmax goes line by line. With many runs, that is quickest where the same line of all runs lies together.

    Not for what meets a vector in a product, whose rounding may depend on how the numbers lie.
    """
    meet_vectors = {
        one.root.form
        for call in calls
        if getattr(call.function, "signature", None)
        for one in (*call.operands, call.result)
        if call.function is np.vecdot or any(1 in each.shape[-2:] for each in call.operands)
    }
    for root in {call.result for call in calls if call.result.kind == "result" and not call.result.source}:
        if len(root.shape) == 3 and root.shape[1] <= FEW_LINES and root.form not in meet_vectors:
            root.memory = root.memory.swapaxes(0, 1).copy().swapaxes(0, 1)


def _work_in_place(calls: list[Call]) -> None:
    """A call that goes element by element may overwrite an operand that nothing needs afterwards."""
    last_use = {one.root: call for call in calls for one in call.operands}
    for call in calls:
        if call.is_elementwise and call.result.root.kind == "result":
            for one in call.operands:
                if (
                    one.kind == "result"
                    and last_use.get(one) is call
                    and one.form == (call.result.shape, call.result.dtype, False)
                ):
                    one.becomes(call.result, np.asarray, "overwritten")
                    break


def _share_memory(calls: list[Call]) -> None:
    """A result takes the memory of one that is no longer needed."""
    last_use = {one.root: call for call in calls for one in call.operands}
    spare: dict[Any, list[np.ndarray]] = defaultdict(list)
    placed = set[StandIn]()
    for call in calls:
        if (root := call.result.root).kind == "result" and root not in placed:
            placed.add(root)
            if spare[root.form]:
                root.memory = spare[root.form].pop()
            else:
                root.memory.fill(1)
        for root in dict.fromkeys(one.root for one in call.operands):
            if root.kind == "result" and last_use[root] is call:
                spare[root.form].append(root.memory)
