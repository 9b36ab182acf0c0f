"""The engine reports facts as a code and values. The catalogue turns them into sentences, in any language."""

import math
import string
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

CATALOGUE = Path(__file__).parent.parent / "catalogue"
LONGEST_LIST = 8
LONGEST_TEXT = 120
# A score that even these would round to all or nothing is written as a bound, such as >99.99%.
PERCENT_DECIMALS, FIT_DIGITS = 2, 5
# Made once, since the player writes several numbers for every frame.
_FLOATS, _INTEGERS = (float, np.floating), (int, np.integer)


class Message:
    """A fact. `code` is "<catalogue file>.<key>", and `values` fill in that sentence."""

    def __init__(self, code: str, /, **values: Any) -> None:
        self.code = code
        self.values = values

    def sentence(self, language: str = "en", escape: Callable[[str], str] = str) -> str:
        """`escape` is applied to the values alone, since only they can hold a user's text or a bound's sign."""
        known = sentences(language)
        template = known.get(self.code) or sentences("en")[self.code]
        if self.values.get("count") == 1:
            template = known.get(f"{self.code}_one", template)
        if not self.values:
            return template
        parts = []
        for words, name, form, _ in _pieces(template):
            parts.append(words)
            if name:
                value = self.values[name]
                parts.append(_in_form(value, form, escape) if form else _written(value, language, escape))
        return "".join(parts)

    def __str__(self) -> str:
        return self.sentence()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.code!r}: {str(self)!r})"


class InputError(Message, ValueError):
    """A table or setting that cannot be used. Divergence is never one: it is a result."""

    def bare(self) -> Message:
        """For keeping: its traceback would keep a half-read file alive."""
        return Message(self.code, **self.values)


@cache
def sentences(language: str) -> Mapping[str, str]:
    """Every sentence of one language, by code."""
    found: dict[str, str] = {}

    def collect(code: str, entry: str | dict[str, Any]) -> None:
        if isinstance(entry, str):
            found[code] = entry
        else:
            for key, inner in entry.items():
                collect(f"{code}.{key}", inner)

    for file in sorted((CATALOGUE / language).glob("*.toml")):
        collect(file.stem, tomllib.loads(file.read_text(encoding="utf-8")))
    return found


def format_number(value: float, digits: int = 3) -> str:
    """The product's one way to write a number: 0.0931, 2,607, 6e-13, ∞, NaN."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "-∞"
    size = abs(value)
    if 10**digits - 0.5 <= size < 10 ** max(7, digits + 1):
        return f"{value:,.0f}"
    if size == 0 or 1e-3 <= size < 10**digits:
        return f"{value + 0.0:,.{digits}g}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{float(mantissa):.{digits}g}e{int(exponent)}"


def formatted(value: float, form: str) -> str:
    """As `format`, but a part is never rounded to the whole, or to nothing. The form "fit" is for scores up to 1."""
    if form == "fit":
        texts = (format_number(value, digits) for digits in range(3, FIT_DIGITS + 1))
        return next((text for text in texts if text != "1" or value >= 1), f">{1 - 10**-FIT_DIGITS:g}")
    if not (form.endswith("%") and 0 < value < 1):
        return format(value, form)
    texts = (format(value, one) for one in (form, *(f".{n}%" for n in range(1, PERCENT_DECIMALS + 1))))
    least = 10**-PERCENT_DECIMALS
    bound = f"<{least:g}%" if value < 0.5 else f">{100 - least:g}%"
    return next((text for text in texts if 0 < float(text[:-1]) < 100), bound)


def _in_form(value: float, form: str, escape: Callable[[str], str]) -> str:
    text = formatted(value, form)
    return escape(text) if text[0] in "<>" else text


@cache
def _pieces(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    """Parsed once, since the player writes several sentences for every frame."""
    return list(string.Formatter().parse(template))


def _written(value: Any, language: str, escape: Callable[[str], str]) -> str:
    """Values are written the same way in every sentence, unless it asks otherwise, as in {share:.0%}."""
    if isinstance(value, _FLOATS):
        return format_number(float(value))
    if isinstance(value, _INTEGERS) and not isinstance(value, bool):
        return f"{value:,}"
    if isinstance(value, Message):
        return value.sentence(language, escape)
    if isinstance(value, list | tuple):
        shown = [_written(item, language, escape) for item in value[:LONGEST_LIST]]
        return ", ".join(shown + ["…"] * (len(value) > LONGEST_LIST))
    text = str(value)
    return escape(text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…")
