"""A dataset is a table with roles: which column to predict, and which columns to predict it from.

It holds plain arrays. Only `from_frame` and `frame` need pandas, so only they import it.
"""

from __future__ import annotations  # A notebook's help would fail on names that only mypy imports.

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import ArrayLike

from ..messages import InputError, Message
from .inputs import GAP, Gaps, Inputs, Picked, as_label, as_number
from .limits import CELL_BYTES, check_encoded_size
from .repeats import repeated
from .targets import Task, check_enough_rows, check_varies, sorted_classes

if TYPE_CHECKING:
    from pandas import DataFrame

# A dataset keeps its latest preparations, within these bounds, since a sweep asks for the same one many times.
KEPT_PREPARATIONS = 8
KEPT_BYTES = 64 * 2**20
# What Python spends on an array or a string, apart from its contents.
OBJECT_BYTES = 200


def _preparations() -> LRUCache[Hashable, Any]:
    """A small one takes one share of the room. One that is larger than the room takes all of it."""
    share = KEPT_BYTES // KEPT_PREPARATIONS
    return LRUCache(KEPT_BYTES, lambda prepared: min(max(prepared.nbytes, share), KEPT_BYTES))


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Inputs):
    """Raw values: nothing here is split, filled or scaled yet. Build one with `from_frame` or `from_arrays`."""

    target: str
    actual: np.ndarray  # the target's values, or each class's index
    classes: tuple[Any, ...]  # empty for regression
    test: Dataset | None = None  # test rows that were given, in place of a split
    notes: tuple[Message, ...] = ()
    unused: tuple[str, ...] = ()  # the table's other columns
    gaps: Gaps = ()  # already made gaps here, and kept so that new rows are treated alike
    drops_repeats: bool = False
    is_built_in: bool = False  # then its names have translations
    preparations: LRUCache[Hashable, Any] = field(default_factory=_preparations, init=False)

    def __repr__(self) -> str:
        return f"Dataset({len(self):,} rows, {len(self.inputs):,} inputs, {self.task} of {self.target!r})"

    @classmethod
    def from_frame(
        cls,
        frame: DataFrame,
        target: Hashable | Sequence[str],
        task: Task | None = None,
        test: DataFrame | None = None,
        *,
        left_out: Sequence[str] = (),
        categorical: Sequence[str] = (),
        text: Sequence[str] = (),
        gaps: Iterable[tuple[str, float | str]] | Mapping[str, Any] = (),
        drop_repeats: bool = False,
        copy: bool = True,
    ) -> Dataset:
        """Every column of numbers or categories is an input, unless it is `left_out`.

        `target` is a column, or a list of one-hot columns. `test` supplies the test rows. `categorical` names
        columns to treat as categories whatever they hold, and `text` those whose digits are not to be read as
        numbers. `gaps` gives values that stand for "not known", as {column: value or values} or as pairs.
        Without `copy` it shares the frame's numbers, which then must never change.
        """
        from .frames import build

        pairs = _pairs(gaps)
        data = build(frame, target, task, test, left_out, categorical, text, pairs, copy)
        return data.mended(gaps=pairs, drop_repeats=drop_repeats)

    @classmethod
    def from_arrays(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        task: Task | None = None,
        test: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> Dataset:
        """`x` is rows x inputs, named x0, x1 and so on. `y` has a number or a class for each row, or is one-hot."""
        from .arrays import build, named

        return build(named(x, y), task, None if test is None else named(*test))

    @classmethod
    def from_bytes(cls, content: bytes) -> Dataset:
        """What `to_bytes` wrote. Nothing in it is ever run or unpickled."""
        from .storing import read

        return read(content)

    def to_bytes(self) -> bytes:
        from .storing import write

        return write(self)

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def frame(self) -> DataFrame:
        """The inputs and the target, indexed by each row's position in its table. It is made anew each time."""
        from .frames import as_frame

        return as_frame(self)

    @property
    def width(self) -> int:
        """The number of inputs, with one for each category."""
        return len(self.columns) + sum(len(labels) - 1 for labels in self.labels.values())

    @property
    def nbytes(self) -> int:
        """Its own rows and its test rows. Each preparation counts itself."""
        arrays = sum(
            array.nbytes + OBJECT_BYTES for array in (*self.columns.values(), self.actual, self.row_numbers)
        )
        words = sum(len(label) + OBJECT_BYTES for labels in self.labels.values() for label in labels)
        return arrays + words + (self.test.nbytes if self.test else 0)

    def check_size(self, derived: int = 0, cell_bytes: int = CELL_BYTES) -> None:
        rows = len(self) + len(self.test or ())
        check_encoded_size(rows, self.width + derived, len(self.classes), cell_bytes=cell_bytes)

    def select(self, rows: np.ndarray, test_rows: np.ndarray | None = None) -> Dataset:
        """The same roles over some of the rows, given by position or by a mask."""
        rows = np.flatnonzero(rows) if np.asarray(rows).dtype == bool else rows
        view, test = self.view(rows), None if test_rows is None else self.select(test_rows)
        return replace(view, columns=dict(view.columns), test=test)

    def view(self, rows: np.ndarray) -> Dataset:
        """As `select`, for rows that are gone through a column at a time. It does not hold them a second time."""
        columns = Picked(self.columns, rows)
        return replace(
            self, columns=columns, row_numbers=self.row_numbers[rows], actual=self.actual[rows], test=None
        )

    def mended(self, left_out: Sequence[str] = (), gaps: Gaps = (), drop_repeats: bool = False) -> Dataset:
        """Every remedy in the data, in the one order that loading uses too."""
        data = self.without(left_out) if left_out else self
        for column in dict(gaps):
            data = data.with_gaps(column, [value for name, value in gaps if name == column])
        return data.without_repeats() if drop_repeats or self.drops_repeats else data

    def without(self, columns: Sequence[str]) -> Dataset:
        if not set(self.inputs) - set(columns):
            raise InputError("data.no_inputs")
        return replace(
            self,
            columns={name: column for name, column in self.columns.items() if name not in columns},
            labels={name: labels for name, labels in self.labels.items() if name not in columns},
            unused=(*self.unused, *(name for name in self.inputs if name in columns)),
            test=self.test and self.test.without(columns),
        )

    def with_gaps(self, column: str, values: Iterable[float | str] | float | str) -> Dataset:
        """These values count as gaps in the column. In the target, their rows go."""
        gaps = _pairs({column: values})
        if column == self.target:
            data = self._without_answers([value for _, value in gaps])
            kind, count = "target", len(self) - len(data)
        elif column in self.columns:
            test = self.test and replace(self.test, columns=self.test.emptied(gaps))
            data = replace(self, columns=self.emptied(gaps), test=test)
            kind, count = "input", int(data.missing(column).sum() - self.missing(column).sum())
        elif column in self.unused:
            return self
        else:
            raise InputError("data.no_column", missing=[column], count=1, present=[*self.inputs, self.target])
        shown = [as_label(value) for _, value in gaps]
        note = Message(f"data.gap_values.{kind}", column=column, values=shown, count=count)
        return replace(data, gaps=(*self.gaps, *gaps), notes=(*self.notes, note))

    def repeats(self) -> np.ndarray:
        """For each row, whether an earlier one has the same inputs and target."""
        return repeated(lambda: chain(self.columns.values(), [self.actual]), len(self))

    def without_repeats(self) -> Dataset:
        """Only the first of equal rows stays. A given test row that repeats a training row goes too."""
        if self.test is None:
            again = self.repeats()
        else:
            again = repeated(self._columns_with_test_rows, len(self) + len(self.test))
        data = self._keeping(~again[: len(self)], ~again[len(self) :])
        notes = [Message("data.dropped_repeats", count=int(again.sum()))] * bool(again.any())
        return replace(data, drops_repeats=True, notes=(*self.notes, *notes))

    def _columns_with_test_rows(self) -> Iterator[np.ndarray]:
        assert self.test is not None
        for name, column in self.columns.items():
            later = self.test.columns[name]
            if name in self.labels:
                codes = {label: code for code, label in enumerate(self.labels[name])}
                shared = [codes.setdefault(label, len(codes)) for label in self.test.labels[name]]
                later = np.array([*shared, GAP])[later]
            yield np.concatenate([column, later])
        yield np.concatenate([self.actual, self.test.actual])

    def _without_answers(self, values: list[float | str]) -> Dataset:
        unknown = [as_number(value) for value in values]
        if self.classes:
            labels = {as_label(value) for value in values}
            unknown = [index for index, label in enumerate(self.classes) if as_label(label) in labels]
        test_kept = ~np.isin(self.test.actual if self.test else [], unknown)
        data = self._keeping(~np.isin(self.actual, unknown), test_kept)
        if not self.classes:
            check_varies(self.target, data.actual)
            return data
        classes = sorted_classes(self.target, [c for i, c in enumerate(self.classes) if i not in unknown])

        def renumbered(rows: Dataset, test: Dataset | None) -> Dataset:
            actual = rows.actual - np.searchsorted(unknown, rows.actual)
            return replace(rows, classes=classes, actual=actual, test=test)

        return renumbered(data, data.test and renumbered(data.test, None))

    def _keeping(self, rows: np.ndarray, test_rows: np.ndarray) -> Dataset:
        check_enough_rows(self.target, int(rows.sum()))
        if self.test and not test_rows.any():
            raise InputError("data.no_test_rows_left")
        data = self if rows.all() else self.select(rows)
        return replace(data, test=self.test and self.test.select(test_rows))


def answered(data: Dataset) -> Dataset:
    """The rows that have a target, since the others can neither teach nor judge, with a note on every gap."""
    notes = list(data.notes)
    if (unknown := np.isnan(data.actual)).any():
        notes.append(Message("data.dropped_rows", count=int(unknown.sum()), column=data.target))
        data = data.select(~unknown)
    for name in data.inputs:
        if gaps := int(np.count_nonzero(data.missing(name))):
            filler = "commonest" if name in data.labels else "median"
            notes.append(Message(f"data.filled.{filler}", count=gaps, column=name))
    return replace(data, notes=tuple(notes))


def with_test_rows(data: Dataset, test: Dataset) -> Dataset:
    test = answered(test)
    if not len(test):
        raise InputError("data.test_empty")
    notes = [Message("data.in_test_rows", note=note) for note in test.notes]
    data = replace(data, test=replace(test, notes=()), notes=(*data.notes, *notes))
    data.check_size()
    return data


def _pairs(gaps: Iterable[tuple[str, Any]] | Mapping[str, Any]) -> Gaps:
    pairs = list[tuple[str, float | str]]()
    for name, given in gaps.items() if isinstance(gaps, Mapping) else gaps:
        values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        pairs += [(str(name), value if isinstance(value, str) else float(value)) for value in values]
    return tuple(pairs)
