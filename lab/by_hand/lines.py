"""The parts of a worked step. A line has its formula twice: in letters, and in numbers that a calculator takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import SupportsFloat

from engine import Message
from engine.messages import format_number

DIGITS = 6
MOST_TERMS = 10


@dataclass(frozen=True)
class Line:
    name: str
    formula: str
    worked: str  # empty for a number that is only given
    result: str
    about: Message | None = None


@dataclass(frozen=True)
class Factor:
    name: str
    value: str
    about: Message


@dataclass(frozen=True)
class Block:
    title: str | Message
    lines: list[Line]


@dataclass(frozen=True)
class Table:
    head: list[str | Message]
    rows: list[list[str | Message]]
    chosen: int  # the row that is worked above it


@dataclass(frozen=True)
class Section:
    name: str  # prediction, error, chain, gradient or update
    result: str
    about: Message
    blocks: list[Block] = field(default_factory=list)
    factors: list[Factor] = field(default_factory=list)  # the last one is the product of the others
    table: Table | None = None


def number(value: SupportsFloat) -> str:
    """With no commas, which would run into those between a function's arguments."""
    return format_number(float(value), DIGITS).replace(",", "")


def operand(value: SupportsFloat) -> str:
    written = number(value)
    return f"({written})" if written.startswith("-") or "e" in written else written


def line(
    name: str, template: str, result: SupportsFloat, about: Message | None = None, /, **values: SupportsFloat
) -> Line:
    """In `template`, each letter in braces is one of `values`."""
    worked = template.format(**{letter: operand(value) for letter, value in values.items()})
    formula = template.format(**{letter: letter for letter in values})
    return Line(name, formula, worked if "{" in template else "", number(result), about)


def given(name: str, result: SupportsFloat, about: Message | None = None) -> Line:
    return Line(name, "", "", number(result), about)


def few(count: int, *wanted: int | None) -> list[int]:
    """The indexes to write out: the first ones, and those that are wanted."""
    if count <= MOST_TERMS:
        return list(range(count))
    return sorted({*range(MOST_TERMS // 2), *(index for index in wanted if index is not None)})


def summed(
    name: str, formula: str, terms: Sequence[tuple[str, float]], total: SupportsFloat, left_out: int
) -> Line:
    """Each term as written, with its value. Those that are left out stand together as one last number."""
    written = [text for text, _ in terms]
    if not left_out:
        return Line(name, formula, " + ".join(written), number(total))
    rest = operand(float(total) - sum(value for _, value in terms))
    return Line(
        name, formula, " + ".join([*written, rest]), number(total), Message("by_hand.rest", count=left_out)
    )


def products(left: Sequence[float], right: Sequence[float]) -> list[tuple[str, float]]:
    return [
        (f"{operand(one)} × {operand(other)}", one * other) for one, other in zip(left, right, strict=True)
    ]
