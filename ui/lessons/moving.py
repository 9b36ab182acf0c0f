"""Going to another place in the course, from a callback."""

from typing import Any

from engine import InputError
from lab.lessons.place import Place, edited

from .. import state
from ..visitors import visitor


def go(place: Place | None) -> None:
    """None leads to the list of lessons."""
    state.write((place.query() if place else {}) | state.presentation())


def edit(place: Place, control: str, value: Any) -> bool:
    """If the changed run cannot be made, say why and keep the current one."""
    try:
        go(edited(visitor(), place, control, value))
    except InputError as problem:
        state.refuse(problem)
        return False
    return True
