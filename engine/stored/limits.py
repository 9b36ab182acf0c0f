"""What a link or saved file may ask of a shared server. The Python interface allows more."""

from typing import Any

from ..messages import InputError
from ..runs.run import Run
from ..settings import HIGHEST_RATE, LOWEST_RATE

MAX_STEPS = 1_000_000
MAX_LAYERS = 8
MAX_UNITS = 256
MAX_PARAMETERS = 300_000
MAX_RATE_CHANGES = 50
MAX_WEIGHT_EDITS = 100
MAX_BATCH_NUMBERS = 20_000_000  # rows a batch, times units


def check_field(name: str, value: Any) -> None:
    """For a value that `Settings` has already accepted."""
    if name == "learning_rate" and not LOWEST_RATE <= value <= HIGHEST_RATE:
        raise InputError("ui.limit.rate", value=value, low=LOWEST_RATE, high=HIGHEST_RATE)
    if name == "steps" and value > MAX_STEPS:
        raise InputError("settings.less_than_equal", name=name, value=value, bound=MAX_STEPS)
    if name == "hidden" and (len(value) > MAX_LAYERS or any(layer.units > MAX_UNITS for layer in value)):
        raise InputError("ui.limit.layers", layers=MAX_LAYERS, units=MAX_UNITS)
    if name == "weight_edits" and len(value) > MAX_WEIGHT_EDITS:
        raise InputError("settings.too_long", name=name, bound=MAX_WEIGHT_EDITS)
    if name == "rate_changes":
        if len(value) > MAX_RATE_CHANGES:
            raise InputError("settings.too_long", name=name, bound=MAX_RATE_CHANGES)
        for _, rate in value:
            check_field("learning_rate", rate)


def check_run(run: Run) -> None:
    if run.model.size > MAX_PARAMETERS:
        raise InputError("settings.too_many_parameters", count=run.model.size, limit=MAX_PARAMETERS)
    if run.batches.size * (units := sum(run.model.sizes[1:])) > MAX_BATCH_NUMBERS:
        raise InputError("settings.batch_too_large", limit=MAX_BATCH_NUMBERS // units)
