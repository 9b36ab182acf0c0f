"""Notes each call of a step. Where fewer calls give the same result, it notes those."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .forms import MOST_COLUMNS_FOR_DOT
from .stand_ins import Call, StandIn, StepNumber, copy

MOST_STEP_NUMBERS = 8
_ALL_BUT_LAST, _LAST = (..., slice(None, -1)), (..., slice(-1, None))
_COMPARISONS = (np.greater, np.greater_equal, np.less, np.less_equal)


class Tape:
    """Run plain code on `given` and `input` stand-ins, and then make a `Replay` of it.

    Its results are what it wrote to given arrays, and its `reports`: one number a run, wanted of every step.
    """

    def __init__(self, dtype: np.dtype) -> None:
        self.dtype, self.calls = dtype, list[Call]()
        self.inputs: list[StandIn] = []
        self.reports: dict[str, StandIn] = {}
        self.step_numbers: list[StepNumber] = []
        self.numbers = np.zeros(MOST_STEP_NUMBERS, dtype)  # before a replay: their values at that step

    def given(self, array: np.ndarray) -> Any:
        """An array that every replay reads and writes in place."""
        return StandIn(self, array, "given")

    def input(self, lines: int, rows: int) -> Any:
        """An array that `Replay.bind` supplies."""
        self.inputs.append(StandIn(self, np.empty((lines, rows), self.dtype), "input"))
        return self.inputs[-1]

    def table(self, lines: int, rows: int, by_rows: bool) -> Any:
        """An input that is supplied with a line of ones below. `by_rows` if each row's numbers will lie together."""
        stand_in = StandIn(self, np.empty((lines, rows), self.dtype), "input")
        self.inputs.append(stand_in.with_ones())
        self.inputs[-1].memory = np.empty((lines + 1, rows), self.dtype, order="F" if by_rows else "C")
        return stand_in

    def report(self, name: str, value: Any) -> None:
        self.reports[name] = value

    def note(
        self, function: Any, operands: Sequence[StandIn], shape: tuple[int, ...], dtype: Any = None
    ) -> StandIn:
        result = StandIn(self, np.empty(shape, dtype or self.dtype))
        result.call = Call(function, tuple(operands), result)
        self.calls.append(result.call)
        return result

    def apply(self, ufunc: Any, *given: Any) -> StandIn:
        if ufunc is np.power and given[1] == 2:
            ufunc, given = np.multiply, (given[0], given[0])
        if ufunc is np.divide and isinstance(given[1], int | float):
            ufunc, given = np.multiply, (given[0], 1 / given[1])
        operands = [self._operand(one) for one in given]
        if ufunc is np.matmul:
            if whole := self._with_whole_matrix(*operands):
                return whole
            left, right = (one.shape for one in operands)
            return self.note(
                ufunc, operands, (*np.broadcast_shapes(left[:-2], right[:-2]), left[-2], right[-1])
            )
        if ufunc is np.multiply:
            operands.sort(key=lambda one: one.number is not None)
            if scaled := self._with_factor_joined(*operands):
                return scaled
        if ufunc is np.add and (product := self._with_bias_joined(*operands)):
            return product
        shape = np.broadcast(*(one.array for one in operands)).shape
        if ufunc in (np.maximum, np.minimum) and operands[1].number is not None and len(shape) > 1:
            # These are three times as fast against a whole array as against one number.
            operands[1] = self._operand(np.full(shape[-2:], operands[1].number))
        return self.note(ufunc, operands, shape, np.bool if ufunc in _COMPARISONS else None)

    def write(self, target: StandIn, value: StandIn) -> None:
        """The call that made the value writes it straight to the target, unless a later one has used that."""
        later = self.calls[self.calls.index(value.call) + 1 :] if value.call else []
        is_used = any(one.root is target.root for call in later for one in (*call.operands, call.result))
        if is_used or not value.call or value.source or value.shape != target.shape:
            value = self.note(copy, [value], target.shape)
        value.becomes(target, np.asarray, "written")
        self._join_bias_gradient()

    def _operand(self, value: Any) -> StandIn:
        if isinstance(value, StandIn):
            # NumPy would convert it piecemeal, which is slower than all at once.
            return value.astype(self.dtype) if value.dtype == np.bool else value
        if isinstance(value, StepNumber):
            self.step_numbers.append(value)
            return StandIn(self, self.numbers[len(self.step_numbers) - 1, ...], "given")
        # NumPy converts a Python number anew in every call. This converts it once.
        constant = StandIn(self, np.array(value, self.dtype), "constant")
        constant.number = float(value) if np.ndim(value) == 0 else None
        return constant

    def _with_factor_joined(self, values: StandIn, factor: StandIn) -> StandIn | None:
        """(x * a) * b is x * (a * b), and (x @ ones) * b is x @ (ones * b)."""
        made = values.call
        if factor.number is None or not made or made.function not in (np.multiply, np.matmul):
            return None
        inner, first = made.operands
        if first.kind != "constant" or inner.root.kind == "given":
            return None
        return self.apply(made.function, inner, (first.number or first.array) * factor.number)

    def _with_whole_matrix(self, left: StandIn, right: StandIn) -> StandIn | None:
        """`dot` cannot take part of a matrix. So W.mT @ g takes the biases along, and ignores their line."""
        weights = left.source
        is_part = left.key == "mT" and weights and weights.key == _ALL_BUT_LAST and left.shape[-1] > 1
        if is_part and weights and weights.source and right.shape[-1] <= MOST_COLUMNS_FOR_DOT:
            return self.apply(np.matmul, weights.source.mT, right)[..., :-1, :]
        return None

    def _with_bias_joined(self, product: StandIn, biases: StandIn) -> StandIn | None:
        """W @ x + b is one product, if b lies beside W."""
        if product.call and product.call.function is np.matmul:
            weights, x = product.call.operands
            if joined := _side_by_side(weights, biases):
                return self.apply(np.matmul, joined, x.with_ones())
        return None

    def _join_bias_gradient(self) -> None:
        """Likewise g @ x.mT and the sum of g are one product, if they are written side by side."""
        if len(self.calls) < 2 or any(call.function is not np.matmul for call in self.calls[-2:]):
            return
        first, second = self.calls[-2:]
        (g, x_by_rows), (summed, ones) = first.operands, second.operands
        if g is not summed or ones.kind != "constant" or x_by_rows.key != "mT" or not x_by_rows.source:
            return
        if joined := _side_by_side(first.result.source, second.result.source):
            self.calls[-2:] = [Call(np.matmul, (g, x_by_rows.source.with_ones().mT), joined)]


def _side_by_side(left: StandIn | None, right: StandIn | None) -> StandIn | None:
    """The matrix of which `right` is the last column, and `left` all the others."""
    if left and right and left.source is right.source and (left.key, right.key) == (_ALL_BUT_LAST, _LAST):
        return left.source
    return None
