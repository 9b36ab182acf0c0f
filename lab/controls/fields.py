"""One control for each setting, made from its declaration, and what a new value changes."""

from dataclasses import dataclass, fields, replace
from itertools import combinations
from typing import Any, Literal, get_args

from engine import BuiltIn, Dataset, Dense, Derived, Experiment, Message, Settings
from engine.checking import checked, choices, declared_type
from engine.derived import POWERS
from engine.messages import sentences
from engine.settings import about
from engine.stored import limits
from engine.wording import as_is, describe_value

from .. import edits
from ..built_in_names import Name
from ..model_edits import with_another_layer
from ..session import Session

BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 1024)
SHAPE_STOPS: dict[str, tuple[float, ...]] = {
    "size": (20, 50, 100, 200, 300, 500, 1000, 2000, 5000),
    "noise": (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0),
    "stretch": (1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0, 10_000.0),
}
USUAL_VALIDATION = 0.2
DROPOUT_STRIDE = 0.1
# High powers are for fitting a curve to one or two inputs. Products grow with the square of the inputs.
FEW_INPUTS, MOST_PAIRED_INPUTS, MOST_DERIVED_INPUTS = 2, 40, 200


@dataclass(frozen=True)
class Option:
    value: Any
    label: Message


@dataclass(frozen=True)
class Control:
    """Hand its `name` and a new value to `edited`. A button's value is ignored."""

    name: str  # a setting, a shape's parameter, or a part of a layer, such as "hidden.0.units"
    kind: Literal["switch", "choice", "several", "stops", "number", "button"]
    label: Message
    value: Any = None
    help: Message | None = None
    options: tuple[Option, ...] = ()
    takes_others: bool = False  # a choice into which another value may be typed
    stride: float | None = None  # of a number's arrows, if it has any. An int for a whole number
    unset: Message | None = None  # what a number means when it is left empty, if it may be
    disabled: bool = False


type Row = tuple[Control, ...]  # controls that stand side by side


def is_made_on_charts(name: str) -> bool:
    """Such a setting has no control, but for a button that takes it back."""
    return about(name).fits_layers or name == "rate_changes"


def rows_of(name: str, settings: Settings, data: Dataset | None = None) -> list[Row]:
    """For any setting. Derived inputs are offered only with `data`."""
    if name == "hidden":
        return _layers(settings.hidden)
    value, label = getattr(settings, name), Message(f"ui.field.{name}")
    if is_made_on_charts(name):
        return [(Control(name, "button", Message(f"controls.forget.{name}")),)] if value else []
    control = Control(name, "switch", label, value, Message(f"ui.help.{name}"))
    if name == "derived":
        offered = dict.fromkeys([*value, *(_derivable(data) if data else ())])
        control = replace(
            control,
            kind="several",
            options=tuple(Option(one, Name(data, one.name) if data else as_is(one.name)) for one in offered),
        )
    elif name == "batch_size":
        sizes = [None, *sorted({*BATCH_SIZES, value or 1})]
        options = tuple(Option(size, describe_value(name, size)) for size in sizes)
        control = replace(control, kind="choice", options=options, takes_others=True)
    elif choices(Settings, name):
        control = replace(control, kind="choice", options=_choices(Settings, name))
    elif name == "learning_rate":
        control = replace(control, kind="number")
    elif stride := about(name).stride:
        # Arrows that count in hundreds would take 15 steps to -85.
        while isinstance(stride, int) and stride > 1 and value and value <= 2 * stride:
            stride = max(1, stride // 10)
        may_be_empty = type(None) in get_args(declared_type(Settings, name))
        more: dict[str, Any] = {"unset": describe_value(name, None)} if may_be_empty else {"stride": stride}
        control = replace(control, kind="number", **more)
    return [(control,)]


def shape_control(source: BuiltIn, name: str) -> Control:
    value = getattr(source, name)
    options = tuple(Option(stop, as_is(stop)) for stop in sorted({*SHAPE_STOPS[name], value}))
    return Control(name, "stops", Message(f"ui.field.{name}"), value, Message(f"ui.help.{name}"), options)


def changes(settings: Settings, name: str, value: Any) -> dict[str, Any]:
    """For `Settings.changed`. A setting that needs another brings it along. Raises InputError."""
    if name.startswith("hidden."):
        return {"hidden": _changed_layers(settings.hidden, name, value)}
    if is_made_on_charts(name):
        return {name: getattr(Settings, name)} | ({"start_norms": None} if name == "start" else {})
    made = {name: (value := checked(Settings, name, value))}
    if name == "patience" and value and not settings.validation_fraction:
        made["validation_fraction"] = USUAL_VALIDATION
    if name == "validation_fraction" and not value and settings.patience:
        made["patience"] = None
    if name == "schedule" and value == "cosine":
        made["decay_steps"] = settings.steps
    elif name == "schedule" and settings.schedule == "cosine" and settings.decay_steps >= settings.steps:
        # With a cosine's horizon, the other schedules would hardly start.
        made["decay_steps"] = Settings.decay_steps
    return made


def edited(session: Session, experiment: Experiment, name: str, value: Any) -> edits.Edit:
    """What a control makes of the experiment. Raises InputError: show it through `labelled`."""
    if name in SHAPE_STOPS:
        return edits.of_source(session, experiment, **{name: value})
    return edits.of_settings(session, experiment, **changes(experiment.settings, name, value))


def labelled(problem: Message) -> Message:
    """For a page: a refusal names the control as its label does, where Python names the field."""
    values = {
        key: labelled(part) if isinstance(part, Message) else part for key, part in problem.values.items()
    }
    label = f"ui.field.{values.get('name')}"
    if problem.code.startswith("settings.") and label in sentences("en"):
        values["name"] = Message("controls.named", label=Message(label))
    return Message(problem.code, **values)


def _layers(hidden: tuple[Dense, ...]) -> list[Row]:
    rows: list[Row] = []
    for index, layer in enumerate(hidden):
        units, activation, norm, dropout = (_layer_part(index, layer, part.name) for part in fields(Dense))
        remove = Control(
            f"hidden.{index}.remove", "button", Message("controls.layer.remove", number=index + 1)
        )
        rows += [(units, activation), (norm, dropout), (remove,)]
    is_full = len(hidden) >= limits.MAX_LAYERS
    add = Control("hidden.add", "button", Message("controls.layer.add"), disabled=is_full)
    return [*rows, (replace(add, help=Message("ui.help.hidden")),)]


def _layer_part(index: int, layer: Dense, part: str) -> Control:
    name, value = f"hidden.{index}.{part}", getattr(layer, part)
    if part == "units":
        return Control(name, "number", Message("controls.layer.units", number=index + 1), value, stride=1)
    control = Control(name, "number", Message(f"ui.field.{part}"), value, Message(f"ui.help.{part}"))
    if part == "dropout":
        return replace(control, stride=DROPOUT_STRIDE)
    return replace(control, kind="choice", options=_choices(Dense, part))


def _changed_layers(hidden: tuple[Dense, ...], name: str, value: Any) -> tuple[Dense, ...]:
    if name == "hidden.add":
        return with_another_layer(hidden)
    _, place, part = name.split(".")
    index = int(place)
    kept = (
        [] if part == "remove" else [replace(layer, **{part: value}) for layer in hidden[index : index + 1]]
    )
    return (*hidden[:index], *kept, *hidden[index + 1 :])


def _derivable(data: Dataset) -> list[Derived]:
    numbers = [name for name in data.inputs if name not in data.categorical][:MOST_DERIVED_INPUTS]
    powers = list(POWERS) if len(numbers) <= FEW_INPUTS else ["square", "cube"]
    pairs = combinations(data.inputs[:MOST_PAIRED_INPUTS], 2)
    kinds: list[Any] = [*powers[1:], "sin", "log"]
    return [
        *(Derived("square", name) for name in numbers),
        *(Derived("product", *pair) for pair in pairs if not set(pair) <= set(data.categorical)),
        *(Derived(kind, name) for kind in kinds for name in numbers),
    ]


def _choices(owner: type, name: str) -> tuple[Option, ...]:
    return tuple(Option(value, Message(f"ui.choice.{name}.{value}")) for value in choices(owner, name))
