"""What a chart calls a model's outputs."""

from engine import Message, Run
from engine.equation import output_names


def output_labels(run: Run, brief: bool = False) -> list[str | Message]:
    """A bare number would read as a unit's, so it becomes "class 2", unless the label must be `brief`."""
    numbered = not brief and bool(run.data.classes)
    return [
        Message("chart.weights.class", label=name) if numbered and name.isdigit() else name
        for name in (run.prepared.transform.learned_name(name) for name in output_names(run))
    ]
