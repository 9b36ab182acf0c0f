"""Any guess can be wrong, so an option overrules each. Links store these by name: never rename one."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from ...messages import InputError

MAX_HEADER_ROWS = 10
MAX_SKIPPED_ROWS = 10_000
SPACES = " "
WIDE_SPACES = "  "

DecimalMark = Literal[".", ","]
RowCount = Annotated[int, Field(ge=0, le=MAX_SKIPPED_ROWS)]


@dataclass(frozen=True)
class ReadOptions:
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


_ADAPTER = TypeAdapter(ReadOptions)


def checked(options: ReadOptions) -> ReadOptions:
    try:
        return _ADAPTER.validate_python(vars(options))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError("reading.bad_option", option=fault["loc"][0], value=repr(fault["input"])) from None
