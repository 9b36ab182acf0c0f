"""What a chart calls a model's units, outputs and weights."""

import numpy as np

from engine import Message, Run
from engine.equation import output_names
from engine.runs.inspection import locate

from ..built_in_names import Name

_NORM_LINES = ("scale", "shift", "mean", "variance")


def output_labels(run: Run, brief: bool = False) -> list[Message]:
    """A bare number would read as a unit's, so it becomes "class 2", unless the label must be `brief`."""
    numbered = not brief and bool(run.data.classes)
    return [
        Message("chart.weights.class", label=name) if numbered and name.isdigit() else Name(run.data, name)
        for name in (run.prepared.transform.learned_name(name) for name in output_names(run))
    ]


def unit_name(run: Run, layer: int, unit: int) -> Message:
    """Layer 0 holds the inputs, and the last one the outputs."""
    if layer == 0:
        return Name(run.data, run.prepared.transform.names[unit])
    if layer <= len(run.model.hidden):
        return Message("landscape.name.unit", layer=layer, unit=unit + 1)
    return output_labels(run)[unit]


def parameter_name(run: Run, place: int) -> Message:
    """The name of one place in the flat vector."""
    if place >= run.model.linear_size:
        return _norm_name(run, place)
    layer, unit, source = locate(run.model, place)
    ending, to = "" if run.model.sizes[1:] == (1,) else "_to", unit_name(run, layer + 1, unit)
    if source is None:
        return Message(f"landscape.name.bias{ending}", to=to)
    return Message(f"landscape.name.weight{ending}", source=unit_name(run, layer, source), to=to)


def _norm_name(run: Run, place: int) -> Message:
    normed = [number for number, layer in enumerate(run.model.hidden, 1) if layer.norm != "none"]
    lines = dict(zip(normed, run.model.norms(np.arange(run.model.size)), strict=True))
    layer = next(number for number, places in lines.items() if place <= places[-1, -1])
    line, unit = divmod(place - int(lines[layer][0, 0]), lines[layer].shape[1])
    return Message(f"landscape.name.{_NORM_LINES[line]}", of=unit_name(run, layer, unit))


def weight_units(run: Run) -> Message:
    """Whether the weights work on normalized numbers or on the table's own."""
    settings = run.settings
    if settings.normalization == "none":
        return Message("network.units.raw")
    return Message(f"network.units.{'both' if settings.scale_target and not run.data.classes else 'inputs'}")
