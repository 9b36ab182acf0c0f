"""What the core gets in place of arrays and numbers while a tape records."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

if TYPE_CHECKING:
    from .recording import Tape

# Up to this many lines, taking them in turn is quicker than a reduction.
FEW_LINES = 4


def copy(values: np.ndarray, out: np.ndarray) -> None:
    out[...] = values


@dataclass(eq=False)
class Call:
    function: Any
    operands: tuple[StandIn, ...]
    result: StandIn

    @property
    def is_elementwise(self) -> bool:
        return isinstance(self.function, np.ufunc) and not self.function.signature


class StandIn(NDArrayOperatorsMixin):
    """An array to come: memory of its own, or a view of its `source`."""

    __hash__ = object.__hash__

    def __init__(self, tape: Tape, memory: Any, kind: str = "result") -> None:
        """`kind` is "result", "input", "given", "constant", or "kept" for a result that outlives its step."""
        self.tape, self.memory, self.kind = tape, memory, kind
        self.shape: tuple[int, ...] = memory.shape
        self.dtype: np.dtype = memory.dtype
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
    def root(self) -> StandIn:
        return self if self.source is None else self.source.root

    @property
    def form(self) -> tuple[tuple[int, ...], np.dtype, bool]:
        return self.shape, self.dtype, self.ends_in_ones

    def becomes(self, source: StandIn, view: Callable[[np.ndarray], np.ndarray], key: Any) -> StandIn:
        self.source, self.view, self.key, self.memory = source, view, key, None
        return self

    def viewed(self, view: Callable[[np.ndarray], np.ndarray], key: Any) -> StandIn:
        return StandIn(self.tape, view(self.array)).becomes(self, view, key)

    def __getitem__(self, key: Any) -> StandIn:
        return self.viewed(lambda array: array[key], key)

    def reshape(self, *shape: int) -> StandIn:
        return self.viewed(lambda array: array.reshape(shape), "reshape")

    @property
    def mT(self) -> StandIn:
        return self.viewed(lambda array: array.mT, "mT")

    def with_ones(self) -> StandIn:
        """The same memory with a line of ones below, which turns a bias into one more weight."""
        if self.source is None:
            *runs, lines, rows = self.shape
            taller = StandIn(self.tape, np.empty((*runs, lines + 1, rows), self.dtype), self.kind)
            taller.ends_in_ones = True
            self.becomes(taller, lambda array: array[..., :-1, :], "without ones")
        assert self.source is not None and self.source.ends_in_ones
        return self.source

    def __setitem__(self, key: Any, value: StandIn) -> None:
        assert key is ...
        self.tape.write(self, value)

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, out: Any = None) -> StandIn:
        result = self.tape.apply(ufunc, *operands)
        if out is None or out[0].root.kind == "result":
            return result
        self.tape.write(out[0], result)
        target: StandIn = out[0]
        return target

    def astype(self, dtype: np.dtype) -> StandIn:
        return self.tape.note(copy, [self], self.shape, dtype)

    def sum(self, axis: int, keepdims: bool) -> StandIn:
        """A product with ones is the quickest way to add up more than a few numbers."""
        assert keepdims
        if axis == -2 and 1 < self.shape[-2] <= FEW_LINES:
            return self._line_by_line(np.add)
        if axis == -2:
            return self.tape.apply(np.matmul, np.ones((1, self.shape[-2])), self)
        made, shape = self.call, self.shape
        # A sum of squares is an inner product.
        if made and made.function is np.multiply and made.operands[0] is made.operands[1]:
            if len(shape) > 1 and shape[-2] == 1:
                return self.tape.apply(np.matmul, made.operands[0], made.operands[0].mT)
            return self.tape.note(np.vecdot, made.operands, shape[:-1])[..., None]
        return self.tape.apply(np.matmul, self, np.ones((shape[-1], 1)))

    def mean(self, axis: int | tuple[int, int], keepdims: bool = False) -> StandIn:
        if isinstance(axis, int):
            return self.tape.apply(np.divide, self.sum(axis, keepdims), self.shape[axis])
        assert axis == (-2, -1) and self.shape[-2] == 1
        return self.mean(-1, keepdims=True)[..., 0, 0]

    def max(self, axis: int, keepdims: bool) -> StandIn:
        assert axis == -2 and keepdims
        *runs, lines, rows = self.shape
        if lines > FEW_LINES:
            return self.tape.note(np.maximum.reduce, [self], (*runs, 1, rows))
        return self._line_by_line(np.maximum)

    def _line_by_line(self, ufunc: np.ufunc) -> StandIn:
        lines = (self[..., line : line + 1, :] for line in range(self.shape[-2]))
        return reduce(partial(self.tape.apply, ufunc), lines)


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
