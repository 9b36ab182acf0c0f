"""Around the data lie row numbers, remarks and totals. And each column needs its type."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...messages import InputError, Message
from .names import unique_names
from .numerals import TEXT_GAPS, kind_of_cell, note_gaps, read_numbers, read_with_mark, whole_if_possible
from .options import AS_WRITTEN, NUMBERS, OTHER_MARK, TEXT, TEXT_WITH_NA, ReadOptions, other_mark

_LONGEST_FOOTER = 20
_FEW_VALUES = 200
# macOS stores é as e and an accent, and 한 as three letters.
_LOOSE_MARKS = "[\u0300-\u036f\u1100-\u11ff\u3099\u309a]"
_REGION = "[A-Z]{2}|EMEA|APAC|LATAM"
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|합\s*계|총\s*계|총합|소계|계|전체)\s*:?")


def trim_rows(
    frame: pd.DataFrame, options: ReadOptions, every_row: bool, notes: list[Message]
) -> tuple[pd.DataFrame, ReadOptions]:
    """Leaves out remarks and totals. Of rows to predict, only what the options name."""
    footer, first = options.footer_rows, options.drop_first_row
    if footer is None and not every_row and len(frame):
        footer = _count_footer_rows(frame)
        footer += _is_total(frame.iloc[: len(frame) - footer], -1, options)
    footer = footer or 0
    if first is None:
        first = not every_row and _is_total(frame.iloc[: len(frame) - footer], 0, options)
    if len(frame) <= footer + first:
        raise InputError("reading.no_rows")
    if first:
        notes.append(Message("reading.skipped_total", text=_quoted(frame.iloc[0])))
    if footer:
        notes.append(Message("reading.skipped_bottom", count=footer, text=_quoted(frame.iloc[-footer])))
    return frame.iloc[int(first) : len(frame) - footer], replace(
        options, footer_rows=footer, drop_first_row=first
    )


def name_columns(
    frame: pd.DataFrame, names: list[str], options: ReadOptions, notes: list[Message]
) -> tuple[dict[int, str], dict[int, str], ReadOptions]:
    """By position: the table's columns, and the one that only numbers the rows."""
    kept = [at for at, name in enumerate(names) if name or frame[at].count()]
    if len(kept) < len(names):
        notes.append(Message("reading.empty_columns", count=len(names) - len(kept)))
    unnamed = len(kept) > 1 and any(names) and names[kept[0]] in ("", "Unnamed: 0")
    drop_index = unnamed and (
        _counts_rows(frame[kept[0]]) if options.drop_index is None else options.drop_index
    )
    index = {kept[0]: names[kept[0]]} if drop_index else {}
    if drop_index:
        notes.append(Message("reading.index"))
        del kept[0]
    names = unique_names([names[at] for at in kept], notes)
    if unknown := [name for name in options.text_columns + options.number_columns if name not in names]:
        notes.append(Message("reading.unknown_columns", columns=unknown))
    if len(names) == 1 and re.search(r"\w[,;\t|]\w", names[0]):
        notes.append(Message("reading.one_column", column=names[0]))
    return dict(zip(kept, names, strict=True)), index, replace(options, drop_index=drop_index)


def type_columns(
    cells: pd.DataFrame, names: dict[int, str], settled: list[str], options: ReadOptions, notes: list[Message]
) -> tuple[pd.DataFrame, dict[str, str], ReadOptions]:
    """The table, and the letter of each column's type."""
    written = cells[list(names)].set_axis(list(names.values()), axis=1).reset_index(drop=True)
    columns, letters = {}, [NUMBERS] * len(settled)
    for at, name in names.items():
        columns[name], letters[at] = _typed(written[name], settled[at], options, notes)
    frame = pd.DataFrame(columns, copy=False)
    notes += _note_totals(written, frame)
    types = {name: letters[at] for at, name in names.items()}
    return frame, types, replace(options, column_types="".join(letters))


def _quoted(row: pd.Series) -> str:
    return " ".join(map(str, row.dropna()))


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


def _is_total(frame: pd.DataFrame, row: int, options: ReadOptions) -> bool:
    """A row that is called a total, and is one, was added for readers and is no example."""
    if len(frame) < 3 or not _is_called_total(frame.iloc[row]):
        return False
    columns = (frame[at] for at in frame.columns[:50])
    typed = (read_numbers(c, options.decimal_mark)[0] if c.dtype.kind == "O" else c for c in columns)
    filled = [c.to_numpy() for c in typed if c is not None and pd.notna(c.iloc[row])]
    return _count_sums(filled, row) >= max(1, len(filled) / 2)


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


def _typed(
    column: pd.Series, letter: str, options: ReadOptions, notes: list[Message]
) -> tuple[pd.Series, str]:
    """`letter` is the column's type, or empty if that is to be guessed."""
    forced = column.name in options.number_columns
    if column.name in options.text_columns or (letter == AS_WRITTEN and not forced):
        return column, AS_WRITTEN
    is_text = letter in (TEXT, TEXT_WITH_NA) and not forced
    gaps = int(column.isna().to_numpy().sum()) if column.hasnans else 0
    if gaps == len(column):
        notes.append(Message("reading.no_values", column=column.name))
        return (column, letter) if is_text else (column.astype("float64"), NUMBERS)
    if column.dtype.kind in "if":
        notes += note_gaps(column.name, gaps)
        return whole_if_possible(column), NUMBERS

    usual = options.decimal_mark or "."
    expected = letter in (NUMBERS, OTHER_MARK)
    mark = other_mark(usual) if letter == OTHER_MARK else usual
    numbers, remarks, mark = read_with_mark(column, mark, force=forced or expected)
    strays = sum(note.values["count"] for note in remarks if note.code == "reading.stray_words")
    # Mostly words where numbers were expected are the wrong column. As gaps, they would pass unseen.
    if numbers is not None and (is_text or (not forced and strays > numbers.count())):
        numbers, remarks = None, []
    notes += remarks
    if numbers is None:
        return _tidy_text(column, letter if is_text else "", notes)
    return numbers, NUMBERS if mark == usual else OTHER_MARK


def _tidy_text(column: pd.Series, letter: str, notes: list[Message]) -> tuple[pd.Series, str]:
    # Categories repeat, so each is searched once.
    values = column.drop_duplicates() if column.head(1000).nunique() <= _FEW_VALUES else column
    bare = values.str.strip()
    text = column if bare.equals(values) else column.str.strip()
    if not bare.str.isascii().all() and bare.str.contains(_LOOSE_MARKS).any():
        text = text.str.normalize("NFC")
    short = bare[bare.str.len() <= max(map(len, TEXT_GAPS))]
    if not {"", *TEXT_GAPS}.intersection(short.unique()):
        return text, letter or TEXT
    marked, says_na = text.isin(TEXT_GAPS), text == "NA"
    if not letter:
        others = text[~marked].dropna()
        among_codes = says_na.any() and len(others) and others.str.fullmatch(_REGION).all()
        letter = TEXT_WITH_NA if among_codes else TEXT
    if letter == TEXT_WITH_NA and says_na.any():
        notes.append(Message("reading.na_kept", column=column.name))
        marked &= ~says_na
    if marked.any():
        marks = text[marked].unique().tolist()
        notes.append(Message("reading.text_gaps", column=column.name, count=marked.sum(), marks=marks))
    return text.mask(marked | (text == "")), letter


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
