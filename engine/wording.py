"""A setting in words, the same on every screen."""

from typing import Any

from .checking import choices
from .messages import Message, format_number
from .settings import Dense, Settings, about

# Enough that a setting is never shown rounded.
DIGITS = 15


def as_is(value: object) -> Message:
    """A number, name or list, where a sentence is asked for."""
    return Message("settings.words.plain", value=value)


def describe_setting(name: str, value: Any) -> Message:
    """Such as "Optimizer → Adam"."""
    return Message(
        "settings.words.named", field=Message(f"ui.field.{name}"), value=describe_value(name, value)
    )


def describe_value(name: str, value: Any) -> Message:
    if choices(Settings, name):
        return Message(f"ui.choice.{name}.{value}")
    if isinstance(value, bool) or about(name).link == "json":
        return Message("settings.words.on" if value else "settings.words.off")
    if value is None:
        return Message(f"ui.unset.{name}")
    if isinstance(value, tuple):
        entries = [_entry(name, entry) for entry in value]
        return as_is(entries) if entries else Message("settings.words.none")
    return as_is(_exact(value))


def describe_layer(layer: Dense) -> Message:
    words = Message(
        "settings.words.layer",
        units=layer.units,
        activation=Message(f"ui.choice.activation.{layer.activation}"),
    )
    if layer.norm != "none":
        words = Message("settings.words.with_norm", layer=words, norm=Message(f"ui.choice.norm.{layer.norm}"))
    return (
        Message("settings.words.with_dropout", layer=words, share=_exact(layer.dropout))
        if layer.dropout
        else words
    )


def _entry(name: str, entry: Any) -> Any:
    if isinstance(entry, Dense):
        return describe_layer(entry)
    if isinstance(entry, tuple):
        return Message(f"settings.words.{name}", step=entry[0], value=_exact(entry[-1]))
    return Message("settings.words.column", name=entry.name)


def _exact(number: float) -> str | int:
    return number if isinstance(number, int) else format_number(number, DIGITS)
