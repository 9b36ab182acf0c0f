"""A threshold in a link or a saved file: the class that is looked for, and its probability, as in Yes:0.3."""

import re

from engine import InputError, Run

from .presentation import Query
from .threshold import Threshold

PARAMETER = "threshold"
_FORM = re.compile(
    r"(?s)(?P<label>.*):(?P<value>0?\.(0[1-9]|[1-9][0-9]?))"
)  # In whole percent, as it is chosen.


def part_of(query: Query) -> dict[str, str]:
    return {PARAMETER: query[PARAMETER]} if PARAMETER in query else {}


def read(query: Query, run: Run) -> Threshold | None:
    """None unless there are two classes."""
    labels = [str(label) for label in run.data.classes]
    if len(labels) != 2:
        return None
    given = _FORM.fullmatch(query.get(PARAMETER, ""))
    if given and given["label"] in labels:
        return Threshold(labels.index(given["label"]), float(given["value"]))
    return Threshold.starting(run)


def written(threshold: Threshold, run: Run) -> dict[str, str | None]:
    """The starting threshold is left out."""
    text = f"{run.data.classes[threshold.sought]}:{threshold.value:.2f}"
    return {PARAMETER: None if threshold == Threshold.starting(run) else text}


def problems(query: Query, classes: tuple[object, ...] | None) -> list[InputError]:
    """`classes` is None where the table is not at hand."""
    if PARAMETER not in query:
        return []
    given = _FORM.fullmatch(query[PARAMETER])
    if given and (classes is None or (len(classes) == 2 and given["label"] in map(str, classes))):
        return []
    return [InputError("predict.threshold.unusable", value=query[PARAMETER])]
