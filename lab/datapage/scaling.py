"""What normalization does to the columns: what to notice, and the numbers that each scaler was fitted with."""

from collections.abc import Sequence

import numpy as np

from engine import Dataset, Message, Run
from engine.messages import format_number
from engine.settings import Normalization
from engine.work import Work

from ..charts.distributions import Distribution
from .reading import Grid
from .split import held_out

KINDS: tuple[Normalization, ...] = ("none", "zscore", "minmax", "robust")
# The pretended outlier lies this many ranges above the largest value.
OUTLIER_RANGES = 20


def column_names(run: Run) -> list[str]:
    """The encoded inputs, and then the target if it is scaled with them."""
    transform, scales_target = run.prepared.transform, run.settings.scale_target and not run.data.classes
    target = f"log({run.data.target})" if transform.log_target else run.data.target
    return transform.names + [target] * scales_target


def measuring(run: Run, places: Sequence[int], outlier: bool = False) -> Work[list[Distribution]]:
    """One column at a time, from all the training rows, so that the fitted numbers are those of the run."""
    transform, names, test_rows, found = run.prepared.transform, column_names(run), held_out(run), []
    training_rows = run.data.view(run.prepared.train.positions)

    def values(rows: Dataset, place: int) -> np.ndarray:
        if place < len(transform.names):
            return transform.encoder.column(rows, place).astype(np.float64)
        return np.log(rows.actual) if transform.log_target else rows.actual

    for done, place in enumerate(places):
        yield done / len(places)
        train = values(training_rows, place)
        if outlier:
            train = np.append(train, train.max() + OUTLIER_RANGES * (np.ptp(train) or 1.0))
        found.append(Distribution.of(names[place], train, values(test_rows, place)))
    return found


def explain(columns: Sequence[Distribution], target: str = "") -> list[Message]:
    """What there is to notice in the pictures. The `target` has no weight, so its range does not limit the rate."""
    found, varying = [], [column for column in columns if np.ptp(column.quartiles)]
    ranges = sorted(
        (float(np.ptp(column.quartiles)), column.name) for column in varying if column.name != target
    )
    if ranges and (times := ranges[-1][0] / ranges[0][0]) >= 2:
        found.append(Message("datapage.scaling.uneven", wide=ranges[-1][1], narrow=ranges[0][1], times=times))
    spans = sorted((column.middle_span("minmax"), column.name) for column in columns)
    if squeezed := next(((span, name) for span, name in spans if 0 < span < 0.1), None):
        found.append(Message("datapage.scaling.squeezed", column=squeezed[1], percent=100 * squeezed[0]))
    if beyond := [column for column in columns if column.outside_count]:
        candidates = [(column, value) for column in beyond for value in column.outside[[0, -1], None]]
        column, value = max(candidates, key=lambda pair: abs(pair[0].scaled("minmax", pair[1])[0] - 0.5))
        example = {
            "column": column.name,
            "value": value[0],
            "scaled": format_number(column.scaled("minmax", value)[0], 4),
        }
        found.append(
            Message("datapage.scaling.outside", count=sum(c.outside_count for c in beyond), **example)
        )
    if constant := [column.name for column in columns if column not in varying]:
        found.append(Message("datapage.scaling.constant", columns=constant))
    return found


def explain_outlier(real: Distribution, pretended: Distribution) -> Message:
    before, after = (
        {f"{kind}_{when}": column.middle_span(kind) for kind in KINDS}
        for when, column in (("before", real), ("after", pretended))
    )
    top = pretended.scaled("minmax", real.quartiles[-1:])[0]
    return Message(
        "datapage.scaling.pretended",
        column=real.name,
        value=pretended.quartiles[-1],
        top=top,
        **before,
        **after,
    )


def fitted_numbers(columns: Sequence[Distribution], language: str) -> Grid:
    parts = [(kind, part) for kind in KINDS[1:] for part in ("center", "spread")]
    titles = ["column", *(f"{kind}_{part}" for kind, part in parts), "outside"]
    rows = [
        [
            column.name,
            *(format_number(getattr(column.scalers[kind], part)[0], 5) for kind, part in parts),
            f"{column.outside_count:,}",
        ]
        for column in columns
    ]
    return Grid([Message(f"datapage.fitted.{title}").sentence(language) for title in titles], rows)
