"""A table rarely starts on the first line. Titles come first, and the names may take several rows, or none.

The clue is the columns of numbers: a row that has words in them is not data.
"""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_high

from .numerals import kind_of_cell
from .options import MAX_HEADER_ROWS, SPACES

type Row = list[str]
# The backticks are the fence around a table that was copied from Markdown.
COMMENT_STARTS = ("#", "```")
_TITLE_WORDS = 3


def is_comment(row: Row, width: int, separator: str, every_row: bool = False) -> bool:
    """`#ff0000,3,4` and `#,name,age` are rows of a table, although they start with #."""
    if not row or not row[0].startswith(COMMENT_STARTS):
        return False
    if separator == SPACES and row[0] == "#":
        return True
    if every_row and len(row) == width > 1:
        return False
    return len(row) != width or bool(re.match(r"#[#\s]|```", row[0])) or (width > 1 and not any(row[1:]))


def is_rule(row: Row) -> bool:
    """The line that Markdown and printed tables draw under their names."""
    return any(row) and not "".join(row).strip("-=:+")


def is_index_name(row: Row) -> bool:
    return len(row) > 1 and kind_of_cell(row[0]) == "word" and not any(row[1:])


def usual_width(rows: list[Row]) -> int:
    filled = [row for row in rows if any(row)]
    widths = Counter(map(len, [row for row in filled if not row[0].startswith(COMMENT_STARTS)] or filled))
    return max(widths, key=lambda width: (widths[width], width), default=0)


class Sample:
    """The first rows of a file, with comments emptied, and what they show about its columns."""

    def __init__(self, rows: list[Row], separator: str, skip_comments: bool) -> None:
        filled = [row for row in rows if any(row)]
        self.width = usual_width(filled[len(filled) // 2 :] if len(filled) > 5 else filled)
        self.written = [row[1:] if separator == SPACES and row[:1] == ["#"] else row for row in rows]
        self.rows = [[] if skip_comments and is_comment(row, self.width, separator) else row for row in rows]
        for at, row in enumerate(self.rows if separator == SPACES else []):
            if len(row) == self.width or sum(kind_of_cell(cell) == "number" for cell in row) > 1:
                break
            if len(row) > self.width:  # A title falls apart into words, and must not pass for names.
                self.rows[at] = [" ".join(row)]
        self.used = [at for at, row in enumerate(self.rows) if any(row)]
        self.lower = [self.rows[at] for at in self.used[len(self.used) // 2 :]]
        self.usual_fill = min(self.width, median_high(map(_fill, self.lower or [[]])))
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
        while search and top > 0 and bottom - top < 3 and self._is_groups(top - 1):
            top -= 1
        while bottom - top + 1 < MAX_HEADER_ROWS and bottom + 2 < len(self.rows) and self._continues(bottom):
            bottom += 1
        bottom = self._end_of_levels(top) or bottom
        top = top if search else 0
        return top, min(bottom - top + 1, MAX_HEADER_ROWS)

    def _row_of_names(self) -> int | None:
        """The fullest row of words above the data. Export details look like data, but a gap follows them."""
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
            elif full or len(self._among_numbers(row, "number")) > 2:
                break
            if full and not self.numeric:
                break

        def named(at: int) -> float:
            row = self.rows[at]
            unnamed_index = 1 if not row[0] else 0.5 if len(row) == self.width - 1 > 1 else 0
            return min(self.usual_fill, _fill(row) + unnamed_index)

        best = max(candidates, key=named, default=None)
        return best if best is not None and named(best) > self.usual_fill / 2 else None

    def start_of_data(self) -> int:
        """The first row that is no title."""
        return next(
            (at for at in self.used if _fill(self.rows[at]) > 1 or kind_of_cell(self.rows[at][0]) != "word"),
            self.used[0],
        )

    def _start_without_header(self) -> tuple[int, int]:
        """Skips titles, and takes names from the last comment if it has one for each column."""
        start = self.start_of_data()
        above = [at for at in range(start) if any(self.written[at])]
        if above and not self.rows[above[-1]]:
            row = self.written[above[-1]]
            if len(row) == _fill(row) == self.usual_fill and all(kind_of_cell(c) == "word" for c in row):
                return above[-1], 1
        return start, 0

    def _is_names(self, row: Row) -> bool:
        if not self.numeric:  # All is text. Data repeats further down, and names do not.
            below = {
                (at, cell) for other in self.lower if other != row for at, cell in enumerate(other) if cell
            }
            return len(below.intersection(enumerate(row))) < _fill(row) / 2
        numbers, words = self._among_numbers(row, "number"), self._among_numbers(row, "word")
        if len(words) >= max(1, len(numbers)):
            return True
        if not _are_steps(numbers):
            return False
        # Years, and 0, 1, 2, 3, name columns although they are numbers, unless the rows below look the same.
        lower = [self._among_numbers(other, "number") for other in self.lower]
        years = all(1900 <= int(cell) <= 2100 for cell in numbers)
        unlike = len(numbers) > 4 or not all(cell.isdecimal() for other in lower for cell in other)
        counted = len(numbers) > 2 and numbers[:2] == ["0", "1"] and unlike
        alike = any(_are_steps(other) and len(other[0]) == len(numbers[0]) for other in lower)
        return (years or counted or bool(words)) and not alike

    def _among_numbers(self, row: Row, kind: str) -> list[str]:
        return [cell for at, cell in enumerate(row) if at in self.numeric and kind_of_cell(cell) == kind]

    def _is_groups(self, at: int) -> bool:
        """Names of groups are spread over their columns. A title sits at the left."""
        row, below = self.rows[at], self.rows[at + 1]
        if len(row) != self.width:
            return False
        if _fill(row) > 1 and below[0] in ("", row[0]):  # The first name spans both rows.
            return True
        if _fill(row) <= 2 and len(set(below) - {""}) == self.width:  # The names below need no group.
            at_the_right = self.width > 2 and row[-1] and not row[-2]
            if at_the_right or any(len(cell.split()) >= _TITLE_WORDS for cell in row):
                return False
        spread = any(row[_fill(row) :]) or _fill(row) > 2
        return spread and any(row[min(self.numeric, default=0) + 1 :])

    def _end_of_levels(self, top: int) -> int | None:
        """pandas saves each level of names on a row, and then the name of the index alone on one more."""
        for at in range(top + 1, min(top + MAX_HEADER_ROWS, len(self.rows) - 1)):
            row = self.rows[at]
            if at > top + 1 and len(row) == self.width and is_index_name(row):
                return at
            if not self.numeric or len(self._among_numbers(row, "word")) < len(self.numeric):
                break
        return None

    def _continues(self, at: int) -> bool:
        """Whether the row below is more of the header: names under a group, units, or a line of dashes."""
        upper, row = self.rows[at], self.rows[at + 1]
        if is_rule(row) and self.width > 1:
            return True
        if row == upper or is_rule(upper) or not self.numeric or not self._is_names(row):
            return False
        grouped = len(set(filter(None, upper))) < _fill(row) - (not upper[0])
        kinds = [kind_of_cell(cell) for cell in row]
        if "number" in kinds:
            return grouped and _are_steps(self._among_numbers(row, "number"))
        bracketed = all(word[0] in "([" for word in self._among_numbers(row, "word"))
        labelled = any(kind == "word" for place, kind in enumerate(kinds) if place not in self.numeric)
        return grouped or bracketed or (not labelled and self.width > 1)


def _fill(row: Row) -> int:
    return len(row) - row.count("")


def _are_steps(numbers: list[str]) -> bool:
    """Whether they count in even steps, perhaps starting over under each group."""
    if not all(cell.isdecimal() and len(cell) < 6 for cell in numbers):
        return False
    steps = {later - earlier for earlier, later in pairwise(map(int, dict.fromkeys(numbers)))}
    return steps in ({1}, {-1}, {5}, {10})
