"""A person reads $1,200, 12,5 % and 29.86K as numbers. So must we, or a whole column turns into categories.

Every step works on a whole column at once. Patterns avoid look-arounds and the short class for digits,
which pandas would run cell by cell.
"""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from ...messages import Message
from .options import DecimalMark

# "None" and "-" can be real categories, so they are gaps only among numbers.
TEXT_GAPS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "\\N", "?", "..")
NUMBER_GAPS = (
    "",
    *TEXT_GAPS,
    "na",
    "Na",
    "n.a.",
    "NAN",
    "Null",
    "None",
    "none",
    "-",
    "--",
    "–",
    "—",
    ".",
    "...",
)

_SPACE = " \u00a0\u202f\u2009"
_CURRENCY = "(?:US\\$|R\\$|[$€£¥₩₹￦원]|USD|EUR|GBP|KRW|CHF)"
_NO_CENTS = "[-–—]{1,2}"  # A price of 12,- is 12,00.
_SIZES = {"k": 3, "K": 3, "M": 6, "B": 9}
_WIDE = str.maketrans("０１２３４５６７８９．，－＋％", "0123456789.,-+%")


def _digits(decimal: str, thousands: str) -> str:
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACE}'’]\d{{3}})+"
    in_lakhs = r"[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else in_threes
    return rf"(?:(?:{in_threes}|{in_lakhs}|\d+)(?:[{decimal}](?:{_NO_CENTS}|\d*))?|[{decimal}]\d+)"


def _dressed(digits: str) -> str:
    """A number with all that may stand around it: a sign or brackets, a currency, a size or a percent."""
    space = f"[{_SPACE}]?"
    before, after = f"(?:{_CURRENCY}{space})?", f"(?:{space}(?:%|{_CURRENCY}))?"
    amount = rf"{digits}(?:[eE][-+]?\d{{1,3}}|{space}[kKMB])?{after}"
    signed = rf"[-−–+]?{before}{amount}|{before}(?:[-−–]{amount}|{amount}-|\({before}{amount}\))"
    return f"(?:{signed})".replace(r"\d", "[0-9]")


_PLAIN = r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?|[iI]nf(?:inity)?|INF)"
# Plain, and with no likeness to a code such as 007.
_CLEAN = r"-?(?:0|[1-9][0-9]{0,15})(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{1,2})?"
_is_clean = re.compile(_CLEAN).fullmatch
_WITH_POINT = f"(?:{_PLAIN}|{_dressed(_digits('.', ','))})"
_WITH_COMMA = _dressed(_digits(",", "."))
_is_with_point, _is_with_comma = re.compile(_WITH_POINT).fullmatch, re.compile(_WITH_COMMA).fullmatch


def kind_of_cell(cell: str) -> Literal["gap", "number", "word"]:
    if cell in NUMBER_GAPS:
        return "gap"
    return "number" if _is_with_point(cell) or _is_with_comma(cell) else "word"


def decimal_mark_shown(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that most cells prove, as 12,5 and 1,234.5 do and 1,234 does not."""
    votes = [bool(_is_with_comma(c)) - bool(_is_with_point(c)) for c in cells if "," in c or "." in c]
    return None if not any(votes) else "," if sum(votes) > 0 else "."


def read_numbers(
    column: pd.Series, decimal_mark: DecimalMark | None = None
) -> tuple[pd.Series | None, list[Message]]:
    """The column as numbers, or None if it holds something else, with notes on what was retyped."""
    return read_with_mark(column, decimal_mark or ".", force=False)[:2]


def read_with_mark(
    column: pd.Series, mark: DecimalMark, force: bool
) -> tuple[pd.Series | None, list[Message], DecimalMark]:
    """Also gives the decimal mark, which is `mark` unless the column proves the other."""
    sample = [str(cell) for cell in column.iloc[:: len(column) // 100 + 1].dropna().tolist()]
    kinds = [kind_of_cell(cell.strip()) for cell in sample]
    if not force and kinds.count("word") > 4 * kinds.count("number") + 2:
        return None, [], mark
    may_be_clean = mark == "." and all(_is_clean(cell) or cell in NUMBER_GAPS for cell in sample)
    if may_be_clean and (clean := _clean_numbers(column)) is not None:
        return whole_if_possible(clean), note_gaps(column.name, int(clean.isna().sum())), mark
    text = column.astype("str").str.strip().reset_index(drop=True)
    written = text[text.notna() & ~text.isin(NUMBER_GAPS)]
    if not force and not written.str.contains("[0-9０-９]").any():
        return None, [], mark

    values, notes, mark = _parse(written, mark, column.name)
    words = written[values.isna()]
    if len(words):
        found = {"column": column.name, "count": len(words), "values": words.head(9).tolist()}
        if not force and not _are_strays(words, values.dropna()):
            mixed = len(words) < 0.8 * len(written)
            return None, [Message("reading.mixed_column", **found)] if mixed else [], mark
        notes.append(Message("reading.stray_words", **found, rows=(words.index[:9] + 1).tolist()))
    if len(padded := written[written.str.fullmatch("0[0-9]+|[0-9]{17,}")]):
        notes.append(Message("reading.codes", column=column.name, value=padded.iloc[0]))
    numbers = pd.Series(values.reindex(text.index).to_numpy(), column.index, name=column.name)
    return whole_if_possible(numbers), notes + note_gaps(column.name, len(text) - len(written)), mark


def _clean_numbers(column: pd.Series) -> pd.Series | None:
    """Most columns hold nothing else but gaps, and then need none of the searches for oddities."""
    text = column.astype("str")
    clean = text.str.fullmatch(_CLEAN)
    if not clean.all():
        if not clean.any() or not text[~clean].dropna().isin(NUMBER_GAPS).all():
            return None
        text = text.where(clean)
    return pd.Series(_floats(text), name=column.name)


def note_gaps(column: object, count: int) -> list[Message]:
    return [Message("reading.gaps", column=column, count=count)] if count else []


def whole_if_possible(numbers: pd.Series) -> pd.Series:
    """12 and 12.0 give the same column, whichever way the file was saved."""
    values = numbers.to_numpy()
    whole = values.dtype.kind == "f" and all(
        ((np.abs(part) < 2**53) & (part == np.trunc(part))).all() for part in (values[:20], values)
    )
    return numbers.astype("int64") if whole else numbers


def _are_strays(words: pd.Series, numbers: pd.Series) -> bool:
    """Whether the words are slips among numbers, and not codes (PC 17599) or categories (2, 4, more)."""
    if len(words) >= len(numbers):
        return False
    rare = len(words) <= max(1, (len(words) + len(numbers)) / 10)
    like_codes = words.str.contains("[0-9]").mean() > 0.5
    counts = words.value_counts()
    if counts.iloc[0] >= 3 and (like_codes or not rare) and numbers.nunique() <= 10:
        return False
    return rare or (len(counts) <= 5 and not like_codes) or len(words) <= min(2, len(numbers) / 3)


def _parse(
    text: pd.Series, decimal_mark: DecimalMark, name: object
) -> tuple[pd.Series, list[Message], DecimalMark]:
    """NaN wherever the text is no number."""
    plain = text.str.fullmatch(_PLAIN)
    if decimal_mark != "," and not text[~plain].str.contains("[0-9０-９]").any():
        return _floats(text.where(plain)), [], "."
    if (wide := text.str.contains("[０-９]")).any():
        text = text.mask(wide, text[wide].str.translate(_WIDE))

    point, comma = text.str.fullmatch(_WITH_POINT), text.str.fullmatch(_WITH_COMMA)
    marked = text.str.contains("[.,]")
    proof = int((comma & ~point).sum() - (point & ~comma & marked).sum())
    mark: DecimalMark = "," if proof > 0 else "." if proof < 0 else decimal_mark
    by_comma = comma if mark == "," else comma & ~point
    digits = text.where(point | comma)
    if by_comma.any():
        digits = digits.mask(by_comma, digits.str.replace(".", "").str.replace(",", "."))
    plain = digits.str.fullmatch(_PLAIN)
    values = _floats(digits.where(plain))
    if (dressed := digits.notna() & ~plain).any():
        values[dressed] = _undress(digits[dressed])

    def example(code: str, rows: pd.Series) -> list[Message]:
        if not rows.any():
            return []
        row = int(rows.index[int(rows.argmax())])
        return [Message(code, column=name, row=row + 1, value=text[row], number=f"{values[row]:.15g}")]

    changed = dressed | (by_comma & marked)
    # The comma is never assumed: other columns have proved it, or the user has chosen it.
    unsure = changed & marked & point & comma & (proof == 0 and mark == ".")
    notes = example("reading.ambiguous_number", unsure) + example("reading.retyped", changed & ~unsure)
    return values, notes, mark


def _undress(text: pd.Series) -> pd.Series:
    text = text.str.replace(rf"\.{_NO_CENTS}", "", regex=True)
    negative = text.str.contains("^[^0-9]*[-−–(]|-$")
    bare = text.str.replace(f"{_CURRENCY}|[,%'’(){_SPACE}]", "", regex=True).str.strip("-−–+")
    # As an exponent, 29.86K is exactly 29860. Multiplying would round twice.
    if bare.str.contains("[kKMB]").any():
        for letter, power in _SIZES.items():
            bare = bare.str.replace(letter, f"e{power}")
    return _floats(bare) * np.where(negative, -1, 1)


def _floats(text: pd.Series) -> pd.Series:
    values = text.astype("float64[pyarrow]").to_numpy("float64", na_value=np.nan)
    return pd.Series(values, index=text.index)
