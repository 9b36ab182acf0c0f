"""A run's numbers as CSV files that a spreadsheet opens safely. docs/formats.md lists their columns."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from engine import Run
from engine.equation import original_weights, output_names
from engine.runs.run import training
from engine.work import Work, part

# A test cost takes a pass over the test rows, so a long run has one only every so many steps.
MOST_TEST_COSTS = 1000
CELLS_A_SLICE = 10_000
# A spreadsheet runs a cell that starts with one of these, even in quotes.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
# But there is nothing to run in a sign alone, or in a signed number however it is written: -1.250,5 or -$5.
_HARMLESS = re.compile(
    r" *[+-]+ *| *[+-] ?[$€£¥₩]? ?[.,]?[0-9][0-9.,' \xa0\u202f]*([eE][+-]?[0-9]+|,-)? ?[%$€£¥₩원]? *"
)


def history(run: Run) -> Work[bytes]:
    yield from part(training([run]), 0, 0.3)
    test_costs = yield from part(_test_costs(run), 0.3, 0.6)
    header = ["step", "learning_rate", "cost", "test_cost"][: 4 if test_costs else 3]
    rows = (
        (step, run.settings.rate_at(step), cost, test_costs.get(step))[: len(header)]
        for step, cost in enumerate(run.cost)
    )
    return (yield from part(written(header, rows, run.settings.steps), 0.6, 1))


def _test_costs(run: Run) -> Work[dict[int, np.floating]]:
    if (rows := run.prepared.test) is None:
        return {}
    steps = run.last_step
    wanted = sorted({*range(0, steps, math.ceil(steps / MOST_TEST_COSTS)), steps - 1})
    return dict(zip(wanted, (yield from run.costs_on(rows, wanted)), strict=True))


def weights(run: Run) -> Work[bytes]:
    yield from part(training([run]), 0, 0.5)
    header = ["layer", "kind", "input", "output", "value"]
    if not run.settings.hidden:
        header.append("value_in_original_units")
    return (yield from part(written(header, _weight_rows(run), run.model.size), 0.5, 1))


def _weight_rows(run: Run) -> Iterator[tuple[Any, ...]]:
    hidden = [[f"unit {unit + 1}" for unit in range(layer.units)] for layer in run.settings.hidden]
    transform = run.prepared.transform
    names = [transform.names, *hidden, [transform.learned_name(name) for name in output_names(run)]]
    for layer, learned in enumerate(run.weights()):
        forms = [learned] if hidden else [learned, original_weights(run)]
        for column, output in enumerate(names[layer + 1]):
            for row, source in enumerate(names[layer]):
                yield layer + 1, "weight", source, output, *(w[row, column] for w, _ in forms)
            yield layer + 1, "bias", None, output, *(b[column] for _, b in forms)


def written(
    header: Sequence[str], rows: Iterable[Sequence[Any]], count: int, separator: str = ","
) -> Work[bytes]:
    text, rows_a_slice = io.StringIO(), max(1, CELLS_A_SLICE // len(header))
    # Where the list separator is a semicolon, an unquoted one would start a new cell, and so a new formula.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    for index, row in enumerate(rows):
        writer.writerow(map(_cell, row))
        if index % rows_a_slice == 0:
            yield index / count
    # Without the byte order mark, Excel garbles every letter outside ASCII.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> Any:
    """An apostrophe tells a spreadsheet that what follows is text. Numbers need none, even negative ones."""
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(_FORMULA_SIGNS) or value.startswith(("\t", "\r"))
    return f"'{value}" if is_formula and not _HARMLESS.fullmatch(value) else value
