"""Arithmetic needs a number in every cell. So gaps are filled, and each category becomes a 0/1 column.

Derived inputs are made from those, and come after them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ..derived import Derived
from ..messages import InputError, Message
from . import arrays
from .dataset import Dataset
from .fillers import Fillers
from .inputs import GAP, LARGEST_VALUE, Gaps, Inputs

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class Encoder:
    fillers: Fillers
    categories: dict[str, list[str]]
    derived: tuple[Derived, ...] = ()
    gaps: Gaps = ()

    @classmethod
    def fit(cls, training_rows: Dataset, derived: Sequence[Derived] = ()) -> Encoder:
        commonest, categories = {}, {}
        for name in training_rows.categorical:
            column, labels = training_rows.columns[name], training_rows.labels[name]
            counts = np.bincount(column[column != GAP])
            categories[name] = [labels[code] for code in np.flatnonzero(counts)] or [""]
            commonest[name] = labels[counts.argmax()] if len(counts) else ""
        usable = tuple(term for term in derived if _can_derive(training_rows, term))
        return cls(Fillers(training_rows.columns, commonest), categories, usable, training_rows.gaps)

    @cached_property
    def plain(self) -> list[tuple[str, str | None]]:
        """For each column that is not derived: its input, and its category if it stands for one."""
        return [(name, category) for name in self.fillers for category in self.categories.get(name, [None])]

    @cached_property
    def recipes(self) -> list[tuple[Derived, tuple[int, ...]]]:
        """For each derived column: how it is made, and from which places in `plain`, a number's first.

        A number times a category leaves out the first category, whose slope is the number's own weight.
        """

        def places(name: str) -> list[int]:
            own = [place for place, (source, _) in enumerate(self.plain) if source == name]
            return own[1:] if name in self.categories else own

        return [
            (term, sources)
            for term in self.derived
            for sources in product(*map(places, sorted(term.columns, key=self.categories.__contains__)))
        ]

    @cached_property
    def features(self) -> list[tuple[str, str | None]]:
        """As `plain`, for every encoded column. A derived one counts as coming from its first number."""
        return self.plain + [self.plain[sources[0]] for _, sources in self.recipes]

    def names(self, quoted: Callable[[str], str] = str) -> list[str]:
        plain = [quoted(name if category is None else f"{name}={category}") for name, category in self.plain]
        return plain + [term.written(*(plain[at] for at in sources)) for term, sources in self.recipes]

    def column(self, rows: Inputs, place: int) -> np.ndarray:
        """One encoded column, unscaled. A category that training never met is 0 in all of its input's columns."""
        if place >= len(self.plain):
            return self._derived_column(rows, place)
        name, category = self.plain[place]
        if category is None:
            gaps = np.isnan(values := rows.columns[name])
            return np.where(gaps, self.fillers[name], values) if np.count_nonzero(gaps) else values
        marks = rows.holds(name, category)
        return marks | rows.missing(name) if category == self.fillers[name] else marks

    def encode(self, rows: Inputs, block: slice = slice(None)) -> np.ndarray:
        """rows x features, or only a block of the features."""
        return np.array(
            [self.column(rows, place) for place in range(len(self.features))[block]], np.float64
        ).T

    def extended(self, plain: np.ndarray) -> np.ndarray:
        """rows x plain columns, with the derived ones added. Nothing is refused: a picture may reach past log 0."""
        derived = [term.values(*plain.T[list(sources)]) for term, sources in self.recipes]
        return np.column_stack([plain[:, : len(self.plain)], *derived]) if derived else plain

    def rows(self, new: DataFrame | Inputs | Mapping[str, Any] | np.ndarray, notes: list[Message]) -> Inputs:
        """New, raw rows as this model's input columns: from a frame, {column: values}, or rows x inputs."""
        if isinstance(new, Inputs):
            rows = new
        elif isinstance(new, Mapping | Sequence) or not hasattr(new, "columns"):
            rows = arrays.read_inputs(new, list(self.fillers), self.categories)
        else:
            from .frames import read_inputs

            rows = read_inputs(new, list(self.fillers), self.categories, notes)  # type: ignore[arg-type]
        rows = rows.spelled_as(self.categories)
        return replace(rows, columns=rows.emptied(self.gaps))

    def read(self, frame: DataFrame) -> tuple[Inputs, list[Message]]:
        """The input columns of new, raw rows, with a note on each value that had to be worked around."""
        notes = list[Message]()
        rows = self.rows(frame, notes)
        self.check_derived(rows)
        return rows, [*notes, *self._workarounds(rows)]

    def check_derived(self, rows: Inputs) -> None:
        """Refuse the first row for which a derived input has no value."""
        for place in range(len(self.plain), len(self.features)):
            self._derived_column(rows, place)

    def _workarounds(self, rows: Inputs) -> Iterator[Message]:
        for name in self.fillers:
            if gaps := int(rows.missing(name).sum()):
                yield Message("data.filled.with", count=gaps, column=name, value=self.fillers[name])
            if name in self.categories and (unseen := rows.present(name) - set(self.categories[name])):
                yield Message("data.unseen_category", column=name, values=sorted(unseen))

    def _derived_column(self, rows: Inputs, place: int) -> np.ndarray:
        term, sources = self.recipes[place - len(self.plain)]
        columns = [self.column(rows, source) for source in sources]
        values = term.values(*columns)
        if (wild := ~(np.abs(values) <= LARGEST_VALUE)).any():
            name = self.plain[sources[0]][0]
            # A gap that was filled with a bad value is not the cell to blame.
            written = wild & ~rows.missing(name)
            at = int((written if written.any() else wild).argmax())
            code = "data.derived.log" if term.kind == "log" else "data.derived.too_large"
            raise InputError(
                code, name=term.name, column=name, row=rows.row_numbers[at], value=columns[0][at]
            )
        return values


def _can_derive(data: Dataset, term: Derived) -> bool:
    """Leaving a column out, or making it the target, also leaves out what was derived from it."""
    if missing := [name for name in term.columns if name not in data.columns]:
        if unknown := [name for name in missing if name not in (*data.unused, data.target)]:
            raise InputError("data.derived.no_column", name=term.name, column=unknown[0], present=data.inputs)
        return False
    if all(name in data.labels for name in term.columns):
        raise InputError("data.derived.not_numbers", name=term.name, column=term.column)
    return True
