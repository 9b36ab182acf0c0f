"""What a click on the network diagram does to the settings. Its event comes from a browser, so it is checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import FiniteFloat

from engine import Dense, Derived, Settings
from engine.checking import Checked

FIRST_LAYER = Dense(4, "tanh")


@dataclass(frozen=True)
class _SetWeight(Checked):
    step: int
    place: int
    value: FiniteFloat


@dataclass(frozen=True)
class _Resize(Checked):
    by: Literal[-1, 1]
    layer: int | None = None


def set_weight(settings: Settings, event: Mapping[str, Any]) -> dict[str, Any]:
    """The run forks at that step. Later edits were made to a run that no longer exists, so they go."""
    edit = _SetWeight(event.get("step"), event.get("place"), event.get("value"))  # type: ignore[arg-type]
    earlier = [one for one in settings.weight_edits if one[0] <= edit.step]
    return {"weight_edits": (*earlier, (edit.step, edit.place, edit.value))}


def resize(settings: Settings, event: Mapping[str, Any]) -> dict[str, Any]:
    """One unit more or fewer in `layer`, or with no `layer`, one layer more or fewer at the end."""
    asked, hidden = _Resize(event.get("by"), event.get("layer")), settings.hidden  # type: ignore[arg-type]
    if asked.layer is None:
        return {"hidden": hidden[:-1] if asked.by < 0 else with_another_layer(hidden)}
    return {
        "hidden": tuple(
            replace(layer, units=layer.units + asked.by) if index == asked.layer else layer
            for index, layer in enumerate(hidden)
        )
    }


def with_another_layer(hidden: tuple[Dense, ...]) -> tuple[Dense, ...]:
    return (*hidden, hidden[-1] if hidden else FIRST_LAYER)


def switch_input(settings: Settings, event: Mapping[str, Any]) -> dict[str, Any]:
    term = Derived(event.get("kind"), event.get("column"), event.get("times"))  # type: ignore[arg-type]
    others = tuple(one for one in settings.derived if not one.is_same(term))
    return {"derived": others if others != settings.derived else (*others, term)}


def usual_inputs(columns: Sequence[str]) -> list[Derived]:
    """The derived inputs that are one click away, for a table with one or two columns of numbers."""
    squares, sines = ([Derived(kind, column) for column in columns] for kind in ("square", "sin"))
    third = Derived("product", *columns) if len(columns) == 2 else Derived("cube", columns[0])
    return [*squares, third, *sines]
