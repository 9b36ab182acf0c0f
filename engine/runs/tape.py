"""Plain NumPy spends most of a small step on starting calls and making arrays. A tape does that work once.

The core runs one step on stand-ins, which compute nothing and only note each call. Replaying that flat list is the
same arithmetic. Every speed trick of a step is in this file.

A tape freezes Python's numbers and branches. Whatever changes between steps must be an array that it was given,
an input, or a function of its step number.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

# `dot` starts three times as fast as `matmul`, but on larger arrays it makes needless copies.
MOST_COLUMNS_FOR_DOT = 1000
# Up to this many lines, comparing them in turn is quicker than a reduction.
MOST_LINES_COMPARED = 4
# A product with a tiny result and long lines is quicker as one inner product for each of its cells.
MOST_INNER_PRODUCTS, ROWS_FOR_INNER_PRODUCTS = 48, range(120, MOST_COLUMNS_FOR_DOT)
MOST_STEP_NUMBERS = 8
_ALL_BUT_LAST, _LAST = (..., slice(None, -1)), (..., slice(-1, None))
_COMPARISONS = (np.greater, np.greater_equal, np.less, np.less_equal)


@dataclass(eq=False)
class Call:
    function: Any
    operands: tuple["StandIn", ...]
    result: "StandIn"


class StandIn(NDArrayOperatorsMixin):
    """An array to come: memory of its own, or a view of its `source`."""

    __hash__ = object.__hash__

    def __init__(self, tape: "Tape", memory: Any, kind: str = "result") -> None:
        """`kind` is "result", "input", "given" or "constant"."""
        self.tape, self.memory, self.kind = tape, memory, kind
        self.source: StandIn | None = None
        self.view: Callable[[np.ndarray], np.ndarray] = np.asarray
        self.key: Any = None  # what was asked of the source
        self.call: Call | None = None
        self.number: float | None = None
        self.ends_in_ones = False

    @property
    def array(self) -> np.ndarray:
        return self.memory if self.source is None else self.view(self.source.array)

    @property
    def root(self) -> "StandIn":
        return self if self.source is None else self.source.root

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape

    @property
    def dtype(self) -> np.dtype:
        return self.array.dtype

    @property
    def form(self) -> tuple[tuple[int, ...], np.dtype, bool]:
        return self.shape, self.dtype, self.ends_in_ones

    def becomes(self, source: "StandIn", view: Callable[[np.ndarray], np.ndarray], key: Any) -> "StandIn":
        self.source, self.view, self.key, self.memory = source, view, key, None
        return self

    def __getitem__(self, key: Any) -> "StandIn":
        return StandIn(self.tape, None).becomes(self, lambda array: array[key], key)

    def reshape(self, *shape: int) -> "StandIn":
        return StandIn(self.tape, None).becomes(self, lambda array: array.reshape(shape), "reshape")

    @property
    def mT(self) -> "StandIn":
        return StandIn(self.tape, None).becomes(self, lambda array: array.mT, "mT")

    def with_ones(self) -> "StandIn":
        """The same memory with a line of ones below, which turns a bias into one more weight."""
        if self.source is None:
            *runs, lines, rows = self.shape
            taller = StandIn(self.tape, np.empty((*runs, lines + 1, rows), self.dtype), self.kind)
            taller.ends_in_ones = True
            self.becomes(taller, lambda array: array[..., :-1, :], "without ones")
        assert self.source is not None and self.source.ends_in_ones
        return self.source

    def __setitem__(self, key: Any, value: "StandIn") -> None:
        assert key is ...
        self.tape.write(self, value)

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, out: Any = None) -> "StandIn":
        result = self.tape.apply(ufunc, *operands)
        if out is None or out[0].root.kind == "result":
            return result
        self.tape.write(out[0], result)
        target: StandIn = out[0]
        return target

    def astype(self, dtype: np.dtype) -> "StandIn":
        return self.tape.note(_copy, [self], self.shape, dtype)

    def sum(self, axis: int, keepdims: bool) -> "StandIn":
        """A product with ones is the quickest way to add up."""
        assert keepdims
        if axis == -2:
            return self.tape.apply(np.matmul, np.ones((1, self.shape[-2])), self)
        made, shape = self.call, self.shape
        # A sum of squares is an inner product.
        if made and made.function is np.multiply and made.operands[0] is made.operands[1]:
            if len(shape) > 1 and shape[-2] == 1:
                return self.tape.apply(np.matmul, made.operands[0], made.operands[0].mT)
            return self.tape.note(np.vecdot, made.operands, shape[:-1])[..., None]
        return self.tape.apply(np.matmul, self, np.ones((shape[-1], 1)))

    def mean(self, axis: int | tuple[int, int], keepdims: bool = False) -> "StandIn":
        if isinstance(axis, int):
            return self.tape.apply(np.divide, self.sum(axis, keepdims), self.shape[axis])
        assert axis == (-2, -1) and self.shape[-2] == 1
        return self.mean(-1, keepdims=True)[..., 0, 0]

    def max(self, axis: int, keepdims: bool) -> "StandIn":
        assert axis == -2 and keepdims
        *runs, lines, rows = self.shape
        if lines > MOST_LINES_COMPARED:
            return self.tape.note(np.maximum.reduce, [self], (*runs, 1, rows))
        highest = self[..., :1, :]
        for line in range(1, lines):
            highest = self.tape.apply(np.maximum, highest, self[..., line : line + 1, :])
        return highest


class StepNumber(NDArrayOperatorsMixin):
    """A number that depends on the step alone. It is worked out for many steps at once, in float64."""

    def __init__(self, of_steps: Callable[[np.ndarray], np.ndarray] = np.asarray) -> None:
        self.of_steps = of_steps

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any) -> Any:
        if any(isinstance(one, StandIn) for one in operands):
            return NotImplemented
        return StepNumber(
            lambda steps: ufunc(
                *(one.of_steps(steps) if isinstance(one, StepNumber) else one for one in operands)
            )
        )


class Tape:
    """Run plain code on `given` and `input` stand-ins, then `finish`. What it wrote to given arrays is its result."""

    def __init__(self, dtype: np.dtype) -> None:
        self.dtype, self.calls = dtype, list[Call]()
        self.inputs: list[StandIn] = []
        self.step_numbers: list[StepNumber] = []
        self.numbers = np.zeros(MOST_STEP_NUMBERS, dtype)  # before a replay: their values at that step
        self.nbytes = 0
        self._replayed: list[tuple[Any, list[Any]]] = []
        self._bound: list[tuple[list[Any], int, StandIn]] = []

    def given(self, array: np.ndarray) -> Any:
        """An array that every replay reads and writes in place."""
        return StandIn(self, array, "given")

    def input(self, shape: tuple[int, ...], ends_in_ones: bool = False) -> Any:
        """An array that `bind` supplies. With `ends_in_ones`, it supplies one more line than `shape` has."""
        stand_in = StandIn(self, np.empty(shape, self.dtype), "input")
        self.inputs.append(stand_in.with_ones() if ends_in_ones else stand_in)
        return stand_in

    def bind(self, arrays: Sequence[Any]) -> None:
        for stand_in, array in zip(self.inputs, arrays, strict=True):
            stand_in.memory = array
        for arguments, place, operand in self._bound:
            arguments[place] = operand.array

    def unbind(self) -> None:
        for stand_in in self.inputs:
            stand_in.memory = None
        for arguments, place, _ in self._bound:
            arguments[place] = None

    def replay(self) -> None:
        for function, arguments in self._replayed:
            function(*arguments)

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
        shape = np.broadcast_shapes(*(one.shape for one in operands))
        if ufunc in (np.maximum, np.minimum) and operands[1].number is not None and len(shape) > 1:
            # These are three times as fast against a whole array as against one number.
            operands[1] = self._operand(np.full(shape[-2:], operands[1].number))
        return self.note(ufunc, operands, shape, np.bool if ufunc in _COMPARISONS else None)

    def write(self, target: StandIn, value: StandIn) -> None:
        """The call that made the value writes it straight to the target, unless a later one has used that."""
        if value.key == (..., 0, 0) and value.source:
            target, value = target[..., None, None], value.source
        later = self.calls[self.calls.index(value.call) + 1 :] if value.call else []
        is_used = any(one.root is target.root for call in later for one in (*call.operands, call.result))
        if is_used or not value.call or value.source or value.shape != target.shape:
            value = self.note(_copy, [value], target.shape)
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
        self.nbytes += constant.array.nbytes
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
            x, (*_, outputs, rows) = x_by_rows.source.with_ones(), g.shape
            if (
                outputs > 1
                and outputs * x.shape[-2] <= MOST_INNER_PRODUCTS
                and rows in ROWS_FOR_INNER_PRODUCTS
            ):
                self.calls[-2:] = [Call(np.vecdot, (g[..., None, :], x[..., None, :, :]), joined)]
            else:
                self.calls[-2:] = [Call(np.matmul, (g, x.mT), joined)]

    def finish(self) -> "Tape":
        calls = _needed(self.calls)
        _work_in_place(calls)
        self._share_memory(calls)
        for call in calls:
            function, arguments = _quickest_form(call)
            self._replayed.append((function, arguments))
            self._bound += [
                (arguments, place, one) for place, one in enumerate(call.operands) if one.root.kind == "input"
            ]
        self.calls = []
        self.unbind()
        return self

    def _share_memory(self, calls: list[Call]) -> None:
        """A result takes the memory of one that is no longer needed, which is still in the CPU's cache."""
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
                    self.nbytes += root.memory.nbytes
            for root in dict.fromkeys(one.root for one in call.operands):
                if root.kind == "result" and last_use[root] is call:
                    spare[root.form].append(root.memory)


def _work_in_place(calls: list[Call]) -> None:
    """A call that goes element by element may overwrite an operand that nothing needs afterwards."""
    last_use = {one.root: call for call in calls for one in call.operands}
    for call in calls:
        if (
            isinstance(call.function, np.ufunc)
            and not call.function.signature
            and call.result.root.kind == "result"
        ):
            for one in call.operands:
                if (
                    one.kind == "result"
                    and last_use.get(one) is call
                    and one.form == (call.result.shape, call.result.dtype, False)
                ):
                    one.becomes(call.result, np.asarray, "overwritten")
                    break


def _copy(values: np.ndarray, out: np.ndarray) -> None:
    out[...] = values


def _side_by_side(left: StandIn | None, right: StandIn | None) -> StandIn | None:
    """The matrix of which `right` is the last column, and `left` all the others."""
    if left and right and left.source is right.source and (left.key, right.key) == (_ALL_BUT_LAST, _LAST):
        return left.source
    return None


def _needed(calls: list[Call]) -> list[Call]:
    """Without those whose results nothing reads, such as the gradient by the table's own values."""
    read, kept = set[StandIn](), []
    for call in reversed(calls):
        if call.result.root.kind == "given" or call.result.root in read:
            kept.append(call)
            read.update(one.root for one in call.operands)
    return kept[::-1]


def _quickest_form(call: Call) -> tuple[Any, list[Any]]:
    function, arrays, out = call.function, [one.array for one in call.operands], call.result.array
    if function is np.matmul:
        is_small = out.ndim == 2 and max(arrays[1].shape) <= MOST_COLUMNS_FOR_DOT
        if is_small and out.flags.c_contiguous and all(array.flags.forc for array in arrays):
            function = np.ndarray.dot
        elif arrays[0].shape[-1] == 1:
            function = np.multiply
    elif function in (np.maximum, np.minimum):
        return partial(function, out=out), arrays
    elif function == np.maximum.reduce:
        return function, [*arrays, -2, None, out, True]
    return function, [*arrays, out]
