"""The opening of an exported program, which is the same in every framework: from table.csv to x and y.

A user's text reaches a program only as a string literal, and never in a comment.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from ..data.spreadsheets import as_text
from ..derived import POWERS
from ..runs.run import Run

# A longer stretch of columns is named by its ends.
MOST_NAMES_LISTED = 8
# Scaled values that span less than this are one value.
CONSTANT = 1e-9

_STATISTICS = {
    "zscore": ("{0}.mean(axis=0)", "{0}.std(axis=0)"),
    "minmax": ("{0}.min(axis=0)", "np.ptp({0}, axis=0)"),
    "robust": ("np.median({0}, axis=0)", "np.subtract(*np.percentile({0}, [75, 25], axis=0))"),
}


def cell(text: object) -> str:
    """As table.csv has it. Guarding an apostrophe too keeps two different names apart."""
    return f"'{text}" if str(text).startswith("'") else as_text(str(text))


def literal(text: object) -> str:
    written = repr(cell(text))
    return f'"{written[1:-1]}"' if written[0] == "'" and '"' not in written else written


def _listed(texts: Sequence[object]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


class TableCode:
    def __init__(self, run: Run, comment: Callable[..., str]) -> None:
        self.run, self.data, self.comment = run, run.data, comment
        self.transform, self.encoder = run.prepared.transform, run.prepared.transform.encoder
        self.scales_inputs = run.settings.normalization != "none"
        self.scales_target = self.scales_inputs and run.settings.scale_target and not self.data.classes

    def reading(self) -> Iterator[str]:
        data, prepared = self.data, self.run.prepared
        words = [*data.labels, *[data.target] * bool(data.classes)]
        options = ['here / "table.csv"']
        if words:
            options += [f"dtype={{{', '.join(f'{literal(name)}: str' for name in words)}}}"]
            options += ["keep_default_na=False", 'na_values=""']
        yield "here = Path(__file__).parent"
        if data.gaps:
            yield self.comment("gaps_made")
        if data.drops_repeats:
            yield self.comment("repeats_dropped")
        yield f"table = pd.read_csv({', '.join(options)})"
        yield f'app = np.load(here / "run.npz")  {self.comment("app")}'
        parts = [name for name in ("train", "validation", "test") if getattr(prepared, name)]
        yield f"{', '.join(parts)} = " + ", ".join(f'table.iloc[app["{name}"]]' for name in parts)
        if data.classes:
            yield f"classes = {_listed(data.classes)}"

    def encoding(self) -> Iterator[str]:
        yield "def inputs(rows):"
        if fillers := list(self._fillers()):
            yield f"    rows = rows.fillna({{{', '.join(fillers)}}})"
        pieces = [*self._plain_columns(), *self._derived_columns()]
        if len(pieces) == 1 and not self.data.labels:
            yield f"    return {pieces[0]}.to_numpy(float)"
            return
        yield "    columns = ["
        yield from (f"        {piece}," for piece in pieces)
        yield "    ]"
        yield "    return np.column_stack(columns).astype(float)"

    def scaling(self) -> Iterator[str]:
        if not self.scales_inputs:
            return
        yield self.comment("scaler")
        yield from self._statistics("", "inputs(train)")
        with np.errstate(all="ignore"):
            is_flat = np.ptp(self.run.prepared.train.x[:-1], axis=1) < CONSTANT
        if constant := np.flatnonzero(is_flat & (self.transform.input_scaler.spread == 1)).tolist():
            yield f"spread[{constant}] = 1  {self.comment('constant')}"
        if self.scales_target:
            yield from self._statistics("y_", self._target("train"))
            if not np.ptp(self.run.prepared.train.actual):
                yield f"y_spread = 1  {self.comment('constant')}"

    def preparing(self, converted: str) -> Iterator[str]:
        """`converted` wraps an array, as "{}" in it, for the framework."""
        x, y = "inputs(rows)", self._target("rows")
        yield "def prepared(rows):"
        yield f"    x = {f'({x} - center) / spread' if self.scales_inputs else x}"
        yield f"    y = {f'({y} - y_center) / y_spread' if self.scales_target else y}"
        yield f"    return {converted.format('x')}, {converted.format('y')}"

    def answer(self, z: str) -> str:
        """The first row of the outputs z, in original units."""
        if self.data.classes:
            return (
                f"classes[{z}[0].argmax()]" if self.run.model.outputs > 1 else f"classes[int({z}[0, 0] > 0)]"
            )
        value = f"({z}[0] * y_spread + y_center)[0]" if self.scales_target else f"{z}[0, 0]"
        return f"np.exp({value})" if self.transform.log_target else value

    def _statistics(self, prefix: str, values: str) -> Iterator[str]:
        kind = self.run.settings.normalization
        center, spread = (code.format("raw") for code in _STATISTICS[kind])
        yield f"raw = {values}"
        yield f"{prefix}center, {prefix}spread = {center}, {spread}"
        if kind == "robust":
            yield f"{prefix}spread = np.where({prefix}spread > 0, {prefix}spread, raw.std(axis=0))"

    def _target(self, rows: str) -> str:
        column = f"{rows}[[{literal(self.data.target)}]]"
        if self.data.classes:
            return f"{column}.to_numpy() == " + (
                "classes[1]" if self.run.model.outputs == 1 else "np.array(classes, object)"
            )
        return (
            f"np.log({column}.to_numpy(float))" if self.transform.log_target else f"{column}.to_numpy(float)"
        )

    def _fillers(self) -> Iterator[str]:
        data, trained_on = self.data, self.run.prepared.train.positions
        for name, filler in self.encoder.fillers.items():
            if (gaps := data.missing(name)).any() or (data.test and data.test.missing(name).any()):
                median = "0" if gaps[trained_on].all() else f"train[{literal(name)}].median()"
                yield f"{literal(name)}: {literal(filler) if name in data.labels else median}"

    def _plain_columns(self) -> Iterator[str]:
        categories = self.encoder.categories
        for are_categories, group in groupby(self.encoder.fillers, categories.__contains__):
            names = list(group)
            if are_categories:
                for name in names:
                    yield f"*(rows[{literal(name)}] == kind for kind in {_listed(categories[name])})"
            elif len(names) > MOST_NAMES_LISTED:
                yield f"rows.loc[:, {literal(names[0])} : {literal(names[-1])}]"
            else:
                yield f"rows[{_listed(names)}]"

    def _derived_columns(self) -> Iterator[str]:
        for term, sources in self.encoder.recipes:
            columns = [
                f"rows[{literal(name)}]" if kind is None else f"(rows[{literal(name)}] == {literal(kind)})"
                for name, kind in (self.encoder.plain[place] for place in sources)
            ]
            if term.kind in POWERS:
                yield f"{columns[0]} ** {POWERS[term.kind]}"
            else:
                yield " * ".join(columns) if term.kind == "product" else f"np.{term.kind}({columns[0]})"
