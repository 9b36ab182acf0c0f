"""Everything later finds a column by its name, so each needs exactly one, and its own."""

import unicodedata
from collections import Counter

from ...messages import Message
from .layout import Row, is_index_name, is_rule


def join_header(header: list[Row], width: int) -> list[str]:
    """One name a column, empty if it has none. A group's name also covers the empty cells to its right."""
    rows = [row + [""] * (width - len(row)) for row in header if not is_rule(row)]
    if len(rows) > 2 and is_index_name(rows[-1]):
        # The first column holds the names of the levels. A level that is the same throughout says nothing.
        levels = [row for row in rows[:-1] if len(set(row[1:])) > 1] or rows[:1]
        rows = [["", *row[1:]] for row in levels] + rows[-1:]
    for level, row in enumerate(rows[:-1]):
        for at in range(1, width):
            same_group = all(upper[at] == upper[at - 1] for upper in rows[:level])
            below = rows[level + 1 :]
            if not row[at] and same_group and any(r[at] for r in below) and any(r[at - 1] for r in below):
                row[at] = row[at - 1]
    names = [" ".join(dict.fromkeys(row[at] for row in rows)) for at in range(width)]
    return [unicodedata.normalize("NFC", " ".join(name.split())) for name in names]


def unique_names(names: list[str], notes: list[Message]) -> list[str]:
    taken = set(names)
    seen: Counter[str] = Counter()
    unique = []
    for place, written in enumerate(names, 1):
        name = stem = written or f"column {place}"
        if seen[stem] or not written:
            while name in taken:
                seen[stem] += 1
                name = f"{stem} ({seen[stem]})"
            if any(names):
                code = "reading.repeated_name" if written else "reading.unnamed_column"
                notes.append(Message(code, name=written, place=place, column=name))
        seen[stem] = seen[stem] or 1
        taken.add(name)
        unique.append(name)
    return unique
