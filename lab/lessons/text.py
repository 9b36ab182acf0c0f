"""A lesson's text: paragraphs, **bold** words and {blanks}. Nothing else in it has a meaning.

It is never handed to a Markdown renderer or to `str.format`, so it can neither fetch nor reach anything.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine import InputError
from engine.messages import formatted
from engine.wording import as_is

# A blank may ask for a number's form: {quality:.0%}, {prediction:,.2f}.
_BRACES = re.compile(r"\{\{|\}\}|\{([a-z0-9_]+)(?::(,?\.[0-9][fg%]))?\}|[{}][^{}\n]{0,30}\}?")
_BOLD = re.compile(r"\*\*(.+?)\*\*")


@dataclass(frozen=True)
class Span:
    text: str  # to be shown exactly as it is, line breaks included
    bold: bool = False


type Prose = list[list[Span]]  # by paragraph


@dataclass(frozen=True, eq=False)
class Text:
    by_language: Mapping[str, str]

    def written(self, language: str) -> str:
        """In this language, or else in English, or else in the first that it has."""
        known = self.by_language
        return known.get(language) or known.get("en") or next(iter(known.values()), "")

    @property
    def blanks(self) -> set[str]:
        return {name for template in self.by_language.values() for name in blanks_of(template)}

    def prose(self, language: str, facts: Mapping[str, Any]) -> Prose:
        paragraphs = re.split(r"\n\s*\n", self.written(language).strip())
        # Bold words are found first, so that a star in a column's name stays a star.
        return [
            [
                Span(_filled(piece, language, facts), bold=bool(place % 2))
                for place, piece in enumerate(_BOLD.split(paragraph))
                if piece
            ]
            for paragraph in paragraphs
            if paragraph
        ]

    def plain(self, language: str, facts: Mapping[str, Any]) -> str:
        return " ".join("".join(span.text for span in spans) for spans in self.prose(language, facts))


def blanks_of(template: str) -> list[str]:
    """Raises InputError for a brace that is neither a blank nor doubled."""
    found = [match for match in _BRACES.finditer(template) if match[0] not in ("{{", "}}")]
    for match in found:
        if not match[1]:
            raise InputError("lessons.file.bad_blank", text=match[0])
    return [match[1] for match in found]


def _form(name: str, asked: str | None, value: float) -> str | None:
    """A score that is not perfect must not read as 1."""
    reads_as_one = not asked or (not asked.endswith("%") and float(format(value, asked.lstrip(","))) == 1)
    return "fit" if name.endswith("quality") and reads_as_one else asked


def _filled(template: str, language: str, facts: Mapping[str, Any]) -> str:
    def fill(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0][0]
        value = facts.get(match[1])
        if value is None:
            return "–"
        if isinstance(value, int | float) and (form := _form(match[1], match[2], value)):
            return formatted(value, form)
        return as_is(value).sentence(language)

    return _BRACES.sub(fill, template)
