"""Around the data lie row numbers, remarks and totals. And each column needs its type."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...messages import InputError, Message
from .names import unique_names
from .numerals import TEXT_GAPS, kind_of_cell, note_gaps, read_numbers, whole_if_possible
from .options import ReadOptions

_LONGEST_FOOTER = 20
# macOS stores é as e and an accent, and 한 as three letters.
_LOOSE_MARKS = "[\u0300-\u036f\u1100-\u11ff\u3099\u309a]"
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|합\s*계|총\s*계|총합|소계|계|전체)\s*:?")


def tidy(
    frame: pd.DataFrame, names: list[str], options: ReadOptions, notes: list[Message]
) -> tuple[pd.DataFrame, ReadOptions]:
    """Takes columns by position, and returns them named and typed, with the last guesses filled in."""
    footer = options.footer_rows
    if footer is None:
        footer = _count_footer_rows(frame) if len(frame) else 0
        footer += _ends_in_total(frame.iloc[: len(frame) - footer], options)
    if len(frame) <= footer:
        raise InputError("reading.no_rows")
    if footer:
        remark = " ".join(map(str, frame.iloc[-footer].dropna()))
        notes.append(Message("reading.skipped_bottom", count=footer, text=remark))
        frame = frame.iloc[:-footer]

    kept = [at for at, name in enumerate(names) if name or frame[at].count()]
    if len(kept) < len(names):
        notes.append(Message("reading.empty_columns", count=len(names) - len(kept)))
    unnamed = len(kept) > 1 and any(names) and names[kept[0]] in ("", "Unnamed: 0")
    drop_index = unnamed and (
        _counts_rows(frame[kept[0]]) if options.drop_index is None else options.drop_index
    )
    if drop_index:
        notes.append(Message("reading.index"))
        del kept[0]
    names = unique_names([names[at] for at in kept], notes)
    if unknown := [name for name in options.text_columns + options.number_columns if name not in names]:
        notes.append(Message("reading.unknown_columns", columns=unknown))
    if len(names) == 1 and re.search(r"\w[,;\t|]\w", names[0]):
        notes.append(Message("reading.one_column", column=names[0]))

    written = frame[kept].set_axis(names, axis=1)
    columns = {name: _typed(written[name], options, notes) for name in names}
    frame = pd.DataFrame(columns, copy=False)
    notes += _note_totals(written, frame)
    return frame, replace(options, footer_rows=footer, drop_index=drop_index)


def _count_footer_rows(frame: pd.DataFrame) -> int:
    """Remarks such as "Source: ..." fill only the first cell, and only at the end."""
    tail = frame.tail(_LONGEST_FOOTER + 1)
    filled = tail.notna().to_numpy()
    first = int(filled.any(axis=0).argmax())
    words = [kind_of_cell(str(cell)) == "word" for cell in tail.iloc[:, first]]
    remarks = (filled.sum(axis=1) == 1) & words
    count = int(remarks[::-1].argmin())
    # Under a single column of values, a lone word is more likely a row whose value is missing.
    wordy = all(" " in str(cell) for cell in tail.iloc[len(tail) - count :, first])
    return count if remarks.sum() == count and (wordy or filled.any(axis=0).sum() > 2) else 0


def _ends_in_total(frame: pd.DataFrame, options: ReadOptions) -> bool:
    """A last row that is called a total, and is one, was added for readers and is no example."""
    if len(frame) < 3 or not _is_called_total(frame.iloc[-1]):
        return False
    columns = (frame[at] for at in frame.columns[:50])
    typed = (read_numbers(c, options.decimal_mark)[0] if c.dtype.kind == "O" else c for c in columns)
    filled = [c.to_numpy() for c in typed if c is not None and pd.notna(c.iloc[-1])]
    return _count_sums(filled, -1) >= max(1, len(filled) / 2)


def _is_called_total(row: pd.Series) -> bool:
    return any(_TOTAL.fullmatch(str(cell).strip()) for cell in row.iloc[:3])


def _count_sums(columns: list[np.ndarray], row: int) -> int:
    """In how many columns this row is the sum of the others, allowing for rounded figures."""
    with np.errstate(all="ignore"):
        return sum(
            bool(v[row] and np.isclose(np.nansum(v, dtype=float) / 2, v[row], 1e-4, 0)) for v in columns
        )


def _counts_rows(column: pd.Series) -> bool:
    numbers = read_numbers(column)[0] if column.dtype.kind == "O" else column
    if numbers is None or len(numbers) < 2:
        return False
    return numbers.iloc[0] in (0, 1) and bool((np.diff(numbers.to_numpy()) == 1).all())


def _typed(column: pd.Series, options: ReadOptions, notes: list[Message]) -> pd.Series:
    if column.name in options.text_columns:
        return column
    gaps = int(column.isna().to_numpy().sum()) if column.hasnans else 0
    if gaps == len(column):
        notes.append(Message("reading.no_values", column=column.name))
        return column.astype("float64")
    if column.dtype.kind in "if":
        notes += note_gaps(column.name, gaps)
        return whole_if_possible(column)
    numbers, remarks = read_numbers(column, options.decimal_mark, force=column.name in options.number_columns)
    notes += remarks
    return _tidy_text(column, notes) if numbers is None else numbers


def _tidy_text(column: pd.Series, notes: list[Message]) -> pd.Series:
    text = column.str.strip()
    if not text.str.isascii().all() and text.str.contains(_LOOSE_MARKS).any():
        text = text.str.normalize("NFC")
    short = text[text.str.len() <= max(map(len, TEXT_GAPS))]
    if not {"", *TEXT_GAPS}.intersection(short.unique()):
        return text
    marked = text.isin(TEXT_GAPS)
    others = text[~marked].dropna()
    if (text == "NA").any() and len(others) and others.str.fullmatch("[A-Z]{2}|EMEA|APAC|LATAM").all():
        notes.append(Message("reading.na_kept", column=column.name))
        marked &= text != "NA"
    if marked.any():
        marks = text[marked].unique().tolist()
        notes.append(Message("reading.text_gaps", column=column.name, count=marked.sum(), marks=marks))
    return text.mask(marked | (text == ""))


def _note_totals(written: pd.DataFrame, frame: pd.DataFrame) -> list[Message]:
    """A first or last row that is called a total, or that is the sum of the others."""
    if len(frame) < 3:
        return []
    numbers = [frame[name].to_numpy() for name in frame.columns[:50] if frame[name].dtype.kind in "if"]
    notes = []
    for row in (0, len(frame) - 1):
        called, sums = _is_called_total(written.iloc[row]), _count_sums(numbers, row)
        if numbers and (called or (len(frame) > 4 and sums >= max(2, len(numbers) / 2))):
            notes.append(Message("reading.totals", row=row + 1))
    return notes
