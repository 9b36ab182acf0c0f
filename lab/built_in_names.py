"""A built-in table's columns and classes, in the visitor's language. Links, files and code keep its own names."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from engine import Dataset, Message
from engine.messages import sentences

# The values of a sentence that name columns or classes.
_NAMING = ("column", "columns", "target", "label", "labels", "classes", "name", "values", "wide", "narrow")


def translated(data: Dataset, name: object, language: str) -> str:
    """Also for a name that is made of others, such as "continent=Asia" or "log(income)". A user's stays as it is."""
    return _translated(str(name), language) if data.is_built_in else str(name)


def in_both(name: str, language: str) -> str:
    """For the preview of a built-in table, since a file of rows to predict needs the table's own names."""
    return name if (shown := _translated(name, language)) == name else f"{shown} ({name})"


class Name(Message):
    """For a sentence whose language is not known yet."""

    def __init__(self, data: Dataset, name: object) -> None:
        super().__init__("settings.words.plain", value=str(name))
        self.is_built_in = data.is_built_in

    def sentence(self, language: str = "en", escape: Callable[[str], str] = str) -> str:
        name = _translated(self.values["value"], language) if self.is_built_in else self.values["value"]
        return Message(self.code, value=name).sentence(language, escape)


def with_names(data: Dataset, message: Message) -> Message:
    """The same sentence, with each of its names as a Name."""

    def value(key: str, one: Any) -> Any:
        if isinstance(one, list | tuple):
            return [value(key, item) for item in one]
        if isinstance(one, Message):
            return with_names(data, one)
        return Name(data, one) if key in _NAMING and isinstance(one, str) else one

    if not data.is_built_in or isinstance(message, Name):
        return message
    return Message(message.code, **{key: value(key, one) for key, one in message.values.items()})


def _translated(name: str, language: str) -> str:
    known = sentences(language)
    return _words().sub(lambda word: known[f"columns.{word[0]}"], name)


@cache
def _words() -> re.Pattern[str]:
    words = [code.removeprefix("columns.") for code in sentences("en") if code.startswith("columns.")]
    return re.compile(rf"(?<![A-Za-z_])(?:{'|'.join(words)})(?![A-Za-z]|_[A-Za-z])")
