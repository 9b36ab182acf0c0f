"""The choice of data: a built-in table, or the visitor's upload."""

from engine import BuiltIn, Experiment, Message, Upload
from engine.data.builtin import STARTING_SETTINGS
from engine.stored.links import UPLOAD

from .fields import Control, Option


def control(experiment: Experiment, upload: Experiment | None = None) -> Control:
    """`upload` stays on the list, with its settings, while the visitor tries built-in tables."""
    options = [Option(name, Message(f"datasets.{name}.name")) for name in STARTING_SETTINGS]
    if upload and isinstance(upload.source, Upload):
        options.insert(0, Option(UPLOAD, Message("ui.upload.listed", file=upload.source.file)))
    current = experiment.source.name if isinstance(experiment.source, BuiltIn) else UPLOAD
    return Control("dataset", "choice", Message("ui.field.dataset"), current, options=tuple(options))


def chosen(name: str, upload: Experiment | None = None) -> Experiment:
    return upload if upload and name == UPLOAD else Experiment.starting(name)
