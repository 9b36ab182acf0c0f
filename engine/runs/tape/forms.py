"""NumPy has several ways to make one call. These pick the quickest, and none changes how a number is rounded."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from .stand_ins import Call, StandIn, copy

# `dot` starts three times as fast as `matmul`, but on larger arrays it makes needless copies.
MOST_COLUMNS_FOR_DOT = 1000
MOST_NUMBERS_SPREAD = 4096
# Above this many multiplications OpenBLAS shares a product among threads, whose number may change its rounding.
MOST_MULTIPLICATIONS_JOINED = 2**18
FEWEST_RUNS_JOINED = 12
ROUNDING_TRIALS = 24


def statement(call: Call) -> str:
    """The call as Python, with a {} for each operand and then one for the result."""
    function, arrays, out = call.function, [one.array for one in call.operands], call.result.array
    if function is copy:
        return "{1}[...] = {0}"
    if function == np.maximum.reduce:
        return "maximum.reduce({}, -2, None, {}, True)"
    if function in (np.maximum, np.minimum):
        return function.__name__ + "({}, {}, out={})"
    if function is np.matmul:
        is_small = out.ndim == 2 and max(arrays[1].shape) <= MOST_COLUMNS_FOR_DOT
        if is_small and out.flags.c_contiguous and all(array.flags.forc for array in arrays):
            return "{}.dot({}, {})"
        if arrays[0].shape[-1] == 1:
            function = np.multiply
    return f"{function.__name__}({'{}, ' * len(arrays)}{{}})"


def with_operands_spread(calls: list[Call]) -> Iterator[Call]:
    """Broadcasting takes longer to start than it takes to copy a small operand out to the full shape."""
    spread: dict[tuple[StandIn, tuple[int, ...]], StandIn] = {}
    for call in calls:
        shape = call.result.shape
        if call.is_elementwise and math.prod(shape) <= MOST_NUMBERS_SPREAD:
            for one in call.operands:
                if one.shape not in (shape, ()) and (one, shape) not in spread:
                    spread[one, shape] = StandIn(one.tape, np.empty(shape, one.dtype))
                    yield Call(copy, (one,), spread[one, shape])
            call.operands = tuple(spread.get((one, shape), one) for one in call.operands)
        yield call
        if (written := call.result.root).kind == "given":
            spread = {key: whole for key, whole in spread.items() if key[0].root is not written}


def with_runs_joined(call: Call) -> Call:
    """Many runs multiply by the same table. That can be one product for each line, in place of one for each run."""
    if call.function is not np.matmul or [len(one.shape) for one in call.operands] != [3, 2]:
        return call
    left, table = call.operands
    (runs, lines, inner), columns = left.shape, table.shape[1]
    if (
        runs >= max(FEWEST_RUNS_JOINED, 2 * lines)
        and min(lines, inner, columns) > 1
        and runs * inner * columns <= MOST_MULTIPLICATIONS_JOINED
        and all(one.array.strides[-1] == one.dtype.itemsize for one in (left, call.result))
        and _joining_rounds_alike(left.shape, columns, table.array.flags.f_contiguous, table.dtype)
    ):
        left, result = (one.viewed(_lines_first, "lines first") for one in (left, call.result))
        return Call(np.matmul, (left, table), result)
    return call


def _lines_first(array: np.ndarray) -> np.ndarray:
    return array.swapaxes(0, 1)


@cache
def _joining_rounds_alike(shape: tuple[int, ...], columns: int, by_columns: bool, dtype: np.dtype) -> bool:
    """The order in which a product adds up depends on its shapes and the CPU, but not on its numbers. So try it."""
    random = np.random.default_rng(0)
    left = random.standard_normal(shape).astype(dtype)
    for _ in range(ROUNDING_TRIALS):
        table = random.standard_normal((shape[-1], columns)).astype(dtype, order="F" if by_columns else "C")
        if not np.array_equal(left @ table, _lines_first(_lines_first(left) @ table)):
            return False
    return True
