"""Any guess can be wrong, so an option overrules each. Links store these by name: never rename one."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from ...checking import Checked

MAX_HEADER_ROWS = 10
MAX_SKIPPED_ROWS = 10_000
SPACES = " "
WIDE_SPACES = "  "

DecimalMark = Literal[".", ","]
RowCount = Annotated[int, Field(ge=0, le=MAX_SKIPPED_ROWS)]

# The letters of `column_types`.
NUMBERS = "n"
OTHER_MARK = "o"  # Numbers whose decimal mark is not the file's.
TEXT = "t"
TEXT_WITH_NA = "k"  # NA is kept as a category.
AS_WRITTEN = "w"

# Each guess rests on those of the stages before it.
_STAGES = (
    ("sheet",),
    ("separator", "skip_comments"),
    ("skip_rows",),
    ("header_rows",),
    ("names", "footer_rows", "drop_first_row", "drop_index"),
)


@dataclass(frozen=True)
class ReadOptions(Checked):
    """How to read a file. None means: guess."""

    sheet: str | None = None
    encoding: Annotated[str, Field(max_length=40)] | None = None
    # One character. A space stands for any run of spaces and tabs, and two for runs of two or more.
    separator: Annotated[str, Field(pattern=r"^([\t !#-~]|  )$")] | None = None
    # Rows above the header, counting empty rows and comments.
    skip_rows: RowCount | None = None
    header_rows: Annotated[int, Field(ge=0, le=MAX_HEADER_ROWS)] | None = None
    # Rows of remarks under the table, not counting empty rows and comments.
    footer_rows: RowCount | None = None
    skip_comments: bool | None = None
    # Whether to leave out a first column that has no name.
    drop_index: bool | None = None
    # Settles values such as 1,234 wherever the rest of their column does not.
    decimal_mark: DecimalMark | None = None
    # Columns kept as written, even "007" and "NA".
    text_columns: tuple[str, ...] = ()
    # Columns read as numbers, however many words they hold.
    number_columns: tuple[str, ...] = ()
    # Whether to leave out the first row of data, as a total of the others.
    drop_first_row: bool | None = None
    # Names for the file's columns from the left, in place of its own.
    names: tuple[str, ...] = ()
    # A letter for each of the file's columns. The two lists above overrule it.
    column_types: Annotated[str, Field(pattern="^[notkw]*$")] = ""

    def corrected(self, **changes: Any) -> ReadOptions:
        """These options with some changed, and with the guesses that rested on those left open again."""
        changes = {name: value for name, value in changes.items() if value != getattr(self, name)}
        if not changes:
            return self
        first = next((at for at, stage in enumerate(_STAGES) if changes.keys() & stage), len(_STAGES))
        stale = [name for stage in _STAGES[first + 1 :] for name in stage] + ["column_types"]
        if "sheet" in changes:  # The files in a zip have nothing in common.
            stale += ["encoding", "decimal_mark"]
        elif "separator" in changes:
            stale.append("decimal_mark")
        return replace(self, **{name: getattr(ReadOptions, name) for name in stale} | changes)


def other_mark(mark: DecimalMark | None) -> DecimalMark:
    return "." if mark == "," else ","
