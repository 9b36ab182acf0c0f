"""A field's range is declared once, in its annotation. Python calls, links and files all check against it."""

import dataclasses
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import core_schema

from .messages import InputError

_BOUNDS = {
    "greater_than": "gt",
    "greater_than_equal": "ge",
    "less_than": "lt",
    "less_than_equal": "le",
    "too_long": "max_length",
}


class OneOf:
    """Like Literal, for names that a table in the core supplies."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def __get_pydantic_core_schema__(self, _source: Any, _handler: Any) -> Any:
        return core_schema.literal_schema(list(self.names))


class Checked:
    """A base for frozen dataclasses that refuse a bad field by name."""

    def __post_init__(self: Any) -> None:
        for field in dataclasses.fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                object.__setattr__(self, field.name, checked(type(self), field.name, value))


def checked(owner: type, name: str, value: Any) -> Any:
    """`value` as the type that the field declares ("0.1" becomes 0.1), or an InputError."""
    try:
        return _adapter(owner, name).validate_python(value)
    except ValidationError as failure:
        error = failure.errors()[0]
    facts, kind = error.get("ctx", {}), error["type"]
    if isinstance(facts.get("error"), InputError):
        raise facts["error"]
    shown = str(error["input"])
    if kind in _BOUNDS:
        raise InputError(f"settings.{kind}", name=name, value=shown, bound=facts[_BOUNDS[kind]])
    if kind == "literal_error" and choices(owner, name):
        raise InputError("settings.not_a_choice", name=name, value=shown, choices=choices(owner, name))
    wanted = kind.partition("_")[0]
    known = wanted in ("int", "float", "finite", "bool")
    raise InputError(f"settings.not_{wanted}" if known else "settings.malformed", name=name, value=shown)


@cache
def choices(owner: type, name: str) -> tuple[str, ...]:
    hint = _hints(owner)[name]
    parts = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    if get_origin(parts[0]) is Literal:
        return get_args(parts[0])
    return next((part.names for part in parts if isinstance(part, OneOf)), ())


def declared_type(owner: type, name: str) -> Any:
    hint = _hints(owner)[name]
    return get_args(hint)[0] if get_origin(hint) is Annotated else hint


def marker[Marker](owner: type, name: str, kind: type[Marker]) -> Marker:
    """What the field's annotation carries of this kind."""
    return next(part for part in _hints(owner)[name].__metadata__ if isinstance(part, kind))


@cache
def _hints(owner: type) -> dict[str, Any]:
    return get_type_hints(owner, include_extras=True)


@cache
def _adapter(owner: type, name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_hints(owner)[name])
