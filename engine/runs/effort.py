"""Roughly how long a model's arithmetic takes. It sizes slices of work, and never changes a run or its diagnosis."""

from ..core.model import Model
from ..core.norms import NORMS

# Seconds: to start a layer's calls; to update a parameter; and in one row, for each parameter, input and unit.
LAYER, UPDATE, PARAMETER, INPUT, UNIT = 1e-5, 2e-9, 6e-11, 1.5e-10, 3.5e-9


def effort_of(model: Model, rows: int, runs: int = 1) -> float:
    """The seconds that one update takes."""
    return LAYER * (len(model.sizes) + 2 * len(model.norm_kinds)) + runs * effort_per_run(model, rows)


def effort_per_run(model: Model, rows: int) -> float:
    """What each further run adds, where runs share their calls."""
    extras = sum(layer.units * (2 * (layer.norm in NORMS) + bool(layer.dropout)) for layer in model.hidden)
    per_row = model.size * PARAMETER + model.inputs * INPUT + (sum(model.sizes[1:]) + extras) * UNIT
    return (rows * per_row + model.size * UPDATE) * model.dtype.itemsize / 4
