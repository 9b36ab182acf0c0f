"""A run's numbers as CSV files that a spreadsheet opens safely. docs/formats.md lists their columns."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from engine import Run
from engine.data.prepared import Rows
from engine.data.spreadsheets import as_text
from engine.equation import original_weights, output_names
from engine.runs.run import training
from engine.work import Work, part

# A cost that training did not record takes a pass over its rows, so a long run has one only every so many steps.
MOST_MEASURED = 1000
CELLS_A_SLICE = 10_000


def history(run: Run) -> Work[bytes]:
    yield from part(training([run]), 0, 0.3)
    steps, prepared = range(run.last_step), run.prepared
    spaced = sorted({*steps[:: math.ceil(len(steps) / MOST_MEASURED)], steps[-1]})
    columns: dict[str, Iterable[Any]] = {
        "step": steps,
        "learning_rate": run.settings.rates(np.array(steps)).tolist(),
        "cost": run.cost,
    }
    if prepared.test:
        columns["test_cost"] = yield from part(_measured(run, prepared.test, spaced), 0.3, 0.45)
    wanted = steps if run.cost_is_training_cost else spaced
    columns["training_cost"] = yield from part(_measured(run, prepared.train, wanted), 0.45, 0.6)
    if run.validation:
        columns["validation_cost"] = run.validation.costs[: len(steps)].astype(run.model.dtype)
    rows = zip(*columns.values(), strict=True)
    return (yield from part(written(list(columns), rows, len(steps)), 0.6, 1))


def _measured(run: Run, rows: Rows, steps: Sequence[int]) -> Work[Iterator[np.floating | None]]:
    """A cell for every step of the run. Those of other steps than these are empty."""
    costs = dict(zip(steps, (yield from run.costs_on(rows, steps)), strict=True))
    return map(costs.get, range(run.last_step))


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


def written(header: Sequence[str], rows: Iterable[Sequence[Any]], count: int) -> Work[bytes]:
    text, rows_a_slice = io.StringIO(), max(1, CELLS_A_SLICE // len(header))
    # Where the list separator is a semicolon, an unquoted one would start a new cell, and so a new formula.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    for index, row in enumerate(rows):
        writer.writerow(map(_cell, row))
        if index % rows_a_slice == 0:
            yield index / count
    # Without the byte order mark, Excel garbles every letter outside ASCII.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> Any:
    """Numbers need no guard, even negative ones."""
    return as_text(value) if isinstance(value, str) else value
