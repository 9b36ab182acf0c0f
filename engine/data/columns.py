"""A model takes numbers. What can be made of a column depends on what it holds."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

import numpy as np
import pandas as pd

from ..messages import Message
from .inputs import measurable
from .reading import read_numbers
from .spelling import folded, respelled

Kind = Literal["numbers", "categories", "many_categories", "dates", "free_text", "empty"]

MAX_CATEGORIES = 200
_MOST_SPELLINGS = 10 * MAX_CATEGORIES
_DATE = r"\s*(?:\d{4}[-/.]\s?\d{1,2}(?:[-/.]\s?\d{1,2})?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4})\.?(?:[ T].*)?"


def as_numbers(column: pd.Series) -> tuple[pd.Series | None, list[Message]]:
    """The column as numbers, if that is what it holds, with a note on each word that stood among them."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "mMc":
        return None, []
    if column.dtype.kind in "biuf":
        return column, []
    return read_numbers(column.astype("str"))


def typed(column: pd.Series, text: Collection[str], notes: list[Message]) -> pd.Series:
    """The column as numbers if it holds them, unless it is named in `text` or holds codes such as "007"."""
    if column.name in text or column.dtype.kind in "biuf":
        return column
    numbers, remarks = as_numbers(column)
    found = {remark.code for remark in remarks}
    if "reading.codes" in found and "reading.stray_words" not in found:
        return column
    notes += remarks
    return column if numbers is None else numbers


def as_labels(column: pd.Series) -> pd.Series:
    """The column as text, with 3.0 written as 3: a gap elsewhere in a column must not rename its categories."""
    labels = column.astype("str")
    return labels.str.removesuffix(".0") if column.dtype.kind == "f" else labels.str.strip()


def as_codes(
    column: pd.Series, notes: list[Message], known: Collection[str] = ()
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each cell's place among the sorted categories, or -1 for a gap. Yes and yes are one category."""
    codes, found = as_labels(column).factorize(sort=True)
    written = tuple(map(str, found.tolist()))
    codes, labels = respelled(codes.astype(np.int32), written, known)
    if others := sorted(set(written) - set(labels)):
        kept = next(label for label in labels if folded(label) == folded(others[0]))
        notes.append(Message("data.respelled", column=column.name, value=others[0], kept=kept))
    return codes, labels


def in_one_spelling(column: pd.Series, notes: list[Message], known: Collection[str] = ()) -> pd.Series:
    codes, labels = as_codes(column, notes, known)
    return pd.Series(pd.array(labels, "str").take(codes, allow_fill=True), column.index, name=column.name)


def lookalikes(name: object, labels: Iterable[object]) -> list[Message]:
    """Labels such as no and no., or the genotypes Aa and AA, may be one thing or several."""
    spellings = defaultdict(list)
    for label in sorted(map(str, labels)):
        spellings[unicodedata.normalize("NFKC", label).casefold().rstrip(".")].append(label)
    alike = next((group for group in spellings.values() if len(group) > 1), None)
    return [Message("data.lookalikes", column=name, values=alike)] if alike else []


def as_floats(column: pd.Series) -> np.ndarray:
    """Gaps become NaN."""
    return measurable(str(column.name), column.to_numpy(np.float64, na_value=np.nan))


def kind_of(column: pd.Series) -> Kind:
    """For a column that has been through `typed`."""
    if column.array.isna().all():
        return "empty"
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "categories"
    if column.dtype.kind in "biuf":
        return "numbers"
    present = column.dropna()
    if column.dtype.kind in "mM" or present.head(200).astype("str").str.fullmatch(_DATE).mean() > 0.9:
        return "dates"
    # A category teaches nothing unless it comes up again.
    spellings = present.astype("str").unique()
    distinct = len(spellings if len(spellings) > _MOST_SPELLINGS else set(map(folded, spellings)))
    if distinct > len(present) / 2 and (distinct > 5 or distinct == len(present)):
        return "free_text"
    return "categories" if distinct <= MAX_CATEGORIES else "many_categories"
