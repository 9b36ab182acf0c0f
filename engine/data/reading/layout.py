"""A table rarely starts on the first line. Titles and comments come first, and the names may take several rows, or none.

The clue is the columns of numbers: a row that has words in them is not data.
"""

import re
import unicodedata
from collections import Counter
from itertools import pairwise
from statistics import median_high

from ...messages import Message
from .numerals import kind_of_cell
from .options import MAX_HEADER_ROWS, SPACES

Row = list[str]


def is_comment(row: Row, width: int) -> bool:
    """`#ff0000,3,4` and `#,name,age` are rows of a table, although they start with #."""
    if not row or not row[0].startswith(("#", "```")):
        return False
    return len(row) != width or bool(re.match(r"#[#\s]|```", row[0])) or (width > 1 and not any(row[1:]))


def usual_width(rows: list[Row]) -> int:
    filled = [row for row in rows if any(row)]
    widths = Counter(map(len, [row for row in filled if not row[0].startswith(("#", "```"))] or filled))
    return max(widths, key=lambda width: (widths[width], width), default=0)


class Sample:
    """The first rows of a file, with comments emptied, and what they show about its columns."""

    def __init__(self, rows: list[Row], separator: str, skip_comments: bool) -> None:
        self.width = usual_width(rows)
        self.written = [row[1:] if separator == SPACES and row[:1] == ["#"] else row for row in rows]
        self.rows = [[] if skip_comments and is_comment(row, self.width) else row for row in rows]
        self.used = [at for at, row in enumerate(self.rows) if any(row)]
        self.lower = [self.rows[at] for at in self.used[len(self.used) // 2 :]]
        self.usual_fill = median_high(map(_fill, self.lower or [[]]))
        kinds = Counter((at, kind_of_cell(cell)) for row in self.lower[-30:] for at, cell in enumerate(row))
        self.numeric = {at for at in range(self.width) if kinds[at, "number"] >= max(1, kinds[at, "word"])}

    def find_header(self, search: bool) -> tuple[int, int]:
        """How many rows to skip, and how many rows of names follow. Without `search`, none is skipped."""
        if not self.used:
            return 0, 0
        first = self.used[0]
        names = self._row_of_names() if search else first if self._is_names(self.rows[first]) else None
        if names is None:
            return self._start_without_header() if search else (0, 0)
        top = bottom = names
        while search and top > 0 and bottom - top < 3 and self._is_groups(self.rows[top - 1]):
            top -= 1
        while bottom - top + 1 < MAX_HEADER_ROWS and bottom + 2 < len(self.rows) and self._continues(bottom):
            bottom += 1
        top = top if search else 0
        return top, min(bottom - top + 1, MAX_HEADER_ROWS)

    def _row_of_names(self) -> int | None:
        """The fullest row of words above the data. Export details may look like data, but end in an empty row."""
        start = 0
        for place, at in enumerate(self.used[: min(30, len(self.used) - 1)]):
            row = self.rows[at]
            above = [self.rows[earlier] for earlier in self.used[:place]]
            fresh = place and at - 1 not in self.used and self.numeric and _fill(row) >= self.usual_fill
            if fresh and self._is_names(row) and row not in above and all(_fill(r) <= 2 for r in above):
                start = place
                break
        candidates = []
        for at in self.used[start:]:
            row = self.rows[at]
            full = _fill(row) >= self.usual_fill
            if self._is_names(row):
                candidates.append(at)
            elif full:
                break
            if full and not self.numeric:
                break

        def named(at: int) -> int:
            row = self.rows[at]
            return min(self.usual_fill, _fill(row) + (not row[0] or len(row) == self.width - 1 > 1))

        best = max(candidates, key=named, default=None)
        return best if best is not None and named(best) > self.usual_fill / 2 else None

    def _start_without_header(self) -> tuple[int, int]:
        """Skips titles, and takes names from the last comment if it has one for each column."""
        start = next(
            (at for at in self.used if _fill(self.rows[at]) > 1 or kind_of_cell(self.rows[at][0]) != "word"),
            self.used[0],
        )
        above = [at for at in range(start) if any(self.written[at])]
        if above and not self.rows[above[-1]]:
            row = self.written[above[-1]]
            if len(row) == _fill(row) == self.usual_fill and all(kind_of_cell(c) == "word" for c in row):
                return above[-1], 1
        return start, 0

    def _is_names(self, row: Row) -> bool:
        if not self.numeric:  # All is text. Data repeats further down, and names do not.
            others = [other for other in self.lower if other is not row and other != row]
            repeats = sum(
                any(other[at : at + 1] == [cell] for other in others) for at, cell in enumerate(row)
            )
            return repeats < len(row) / 2
        cells = [cell for at, cell in enumerate(row) if at in self.numeric]
        numbers = [cell for cell in cells if kind_of_cell(cell) == "number"]
        words = sum(kind_of_cell(cell) == "word" for cell in cells)
        if words >= max(1, len(numbers)):
            return True
        return _are_labels(numbers, words) and not any(
            _are_labels([cell for at, cell in enumerate(other) if at in self.numeric], 0)
            for other in self.lower
        )

    def _is_groups(self, row: Row) -> bool:
        """Names of groups are spread over their columns. A title sits at the left."""
        spread = any(row[_fill(row) :]) or _fill(row) > 2
        return spread and len(row) == self.width and any(row[min(self.numeric, default=0) + 1 :])

    def _continues(self, at: int) -> bool:
        """Whether the row below is more of the header: names under a group, or units."""
        upper, row = self.rows[at], self.rows[at + 1]
        kinds = [kind_of_cell(cell) for cell in row]
        words = [cell for place, cell in enumerate(row) if place in self.numeric and kinds[place] == "word"]
        if "number" in kinds or not words or row == upper:
            return False
        grouped = len(set(filter(None, upper))) < _fill(row) - (not upper[0])
        bracketed = all(word[0] in "([" for word in words)
        labelled = any(kinds[place] == "word" for place in range(len(row)) if place not in self.numeric)
        return (
            grouped
            or bracketed
            or (len(words) > 1 and len(set(words)) > 1)
            or (not labelled and self.width > 1)
        )


def _fill(row: Row) -> int:
    return len(row) - row.count("")


def _are_labels(numbers: list[str], words: int) -> bool:
    """Years, and 0, 1, 2, 3, name columns although they are numbers."""
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 6 for cell in numbers):
        return False
    values = [int(cell) for cell in numbers]
    steps = {later - earlier for earlier, later in pairwise(values)}
    if all(1900 <= value <= 2100 for value in values):
        return steps in ({1}, {-1}, {5}, {10})
    return steps == {1} and (words > 0 or (values[0] == 0 and len(values) > 2))


def join_header(header: list[Row], width: int) -> list[str]:
    """One name a column, empty if it has none. A group's name also covers the empty cells to its right."""
    rows = [row + [""] * (width - len(row)) for row in header]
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
