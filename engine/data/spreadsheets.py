"""A spreadsheet runs a cell that looks like a formula, even in quotes. A user's text must stay text there."""

import re

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
# There is nothing to run in a sign alone, or in a signed number however it is written: -1.250,5 or -$5.
_HARMLESS = re.compile(
    r" *[+-]+ *| *[+-] ?[$€£¥₩]? ?[.,]?[0-9][0-9.,' \xa0\u202f]*([eE][+-]?[0-9]+|,-)? ?[%$€£¥₩원]? *"
)
# Most cells start like this, and need no closer look. Arrow can search a whole column for it at once.
PLAINLY_HARMLESS = r"^(?:[0-9\pL]|-[0-9][0-9.,]*$|-?$)"


def as_text(cell: str) -> str:
    """An apostrophe tells a spreadsheet that what follows is text."""
    is_formula = cell.lstrip().startswith(_FORMULA_SIGNS) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and not _HARMLESS.fullmatch(cell) else cell
