"""The settings in a few groups. A closed group still says, in a line, all of it that shapes the run."""

from dataclasses import dataclass, fields

from engine import BuiltIn, Dataset, Experiment, Message, Run, Settings
from engine.settings import about
from engine.wording import describe_layer, describe_value

from .. import presentation
from ..built_in_names import with_names
from .fields import SHAPE_STOPS, Row, rows_of, shape_control

# Each group on the page, with the declared groups that it gathers.
GROUPS = {
    "data": ("data",),
    "model": ("model", "arithmetic"),
    "training": ("descent", "schedule"),
    "restraint": ("restraint",),
}
# The page shows these two in the open.
IN_THE_OPEN = ("normalization", "learning_rate")
# Read even at their defaults, since other people's code has other defaults. The rest are read when changed.
ALWAYS_SAID = ("scale_target", "test_fraction", "hidden", "cost", "optimizer", "steps", "batch_size")
# Half a stride of the control for a share of rows.
ROUNDED_SHARE = 0.025
_SPLIT = ("test_fraction", "shuffle_split")


@dataclass(frozen=True)
class Group:
    name: str
    title: Message
    summary: list[Message]
    rows: list[Row]  # empty where a link hides them all


def groups(experiment: Experiment, run: Run | None, link: presentation.Query) -> list[Group]:
    """`run` is None while an upload is missing. A group that the link hides whole is left out."""
    found, data = [], run.data if run else None
    for group, declared in GROUPS.items():
        names = [one.name for part in declared for one in fields(Settings) if about(one.name).group == part]
        names = [
            name for name in names if name not in IN_THE_OPEN and matters(name, experiment.settings, data)
        ]
        offered = [name for name in names if not presentation.hides(link, name)]
        rows = [row for name in offered for row in rows_of(name, experiment.settings, data)]
        summary = [words for name in offered for words in _said(name, experiment.settings, run)]
        summary = [with_names(data, words) for words in summary] if data else summary
        source = experiment.source
        if group == "data" and isinstance(source, BuiltIn) and source.is_shape:
            parameters = [name for name in SHAPE_STOPS if not presentation.hides(link, name)]
            rows += [(shape_control(source, name),) for name in parameters]
            summary += [
                _named(name, getattr(source, name))
                for name in parameters
                if getattr(source, name) != getattr(BuiltIn, name)
            ]
        if rows:
            title = Message(f"controls.group.{group}")
            found.append(Group(group, title, summary or [Message("controls.said.nothing")], rows))
    return found


def folded_label(experiment: Experiment | None) -> Message:
    """What a room needs to know of settings that are folded away. The rate stays in view, in the player."""
    if experiment is None:
        return Message("ui.projector.controls")
    return Message(
        "controls.folded", normalization=describe_value("normalization", experiment.settings.normalization)
    )


def matters(name: str, settings: Settings, data: Dataset | None) -> bool:
    if name in _SPLIT and data is not None and data.test is not None:
        return False
    if name == "scale_target" and settings.normalization == "none":
        return False
    # Choosing it brings validation rows along.
    return name == "patience" or settings.matters(name, data.task if data else about(name).task or "")


def _said(name: str, settings: Settings, run: Run | None) -> list[Message]:
    value = getattr(settings, name)
    if name not in ALWAYS_SAID and value == getattr(Settings, name):
        return []
    if name == "hidden":
        layers = [describe_layer(layer) for layer in value]
        return [Message("controls.said.layers", layers=layers) if layers else Message("controls.said.linear")]
    if name in ("scale_target", "log_target", "shuffle_split"):
        return [Message(f"controls.said.{name}_{'on' if value else 'off'}")]
    if name in ("test_fraction", "validation_fraction"):
        return [_held_out(name.removesuffix("_fraction"), value, run)]
    if name == "steps":
        return [Message("controls.said.steps", count=value)]
    if name == "batch_size":
        return [Message("controls.said.batch", count=value) if value else Message("controls.said.no_batch")]
    if name in ("optimizer", "cost", "precision"):
        return [describe_value(name, value)]
    if about(name).link == "json":
        return [Message(f"ui.field.{name}")]
    return [_named(name, describe_value(name, value))]


def _held_out(part: str, share: float, run: Run | None) -> Message:
    """A tiny table cannot give the share that was asked for, so there the rows are counted."""
    if run and share:
        count = len(getattr(run.prepared, part) or ())
        among = len(run.prepared.train) + len(run.prepared.validation or ()) + count * (part == "test")
        if not count:
            share = 0
        elif abs(count / among - share) > ROUNDED_SHARE:
            return Message(f"controls.said.{part}_rows", count=count)
    return Message(
        f"controls.said.{part}_fraction" if share else "controls.said.no_test", percent=100 * share
    )


def _named(name: str, value: object) -> Message:
    return Message("controls.said.named", label=Message(f"ui.field.{name}"), value=value)
