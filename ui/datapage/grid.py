"""A table to look at, as plain HTML.

st.dataframe offers a download of only the rows that it was given, and keeps an earlier table's column widths,
which can clip a number's sign and first digit.
"""

from collections.abc import Iterable
from html import escape

import streamlit as st

from lab.datapage.reading import Grid

from ..text import say

HEIGHT = 250
LONGEST_CELL = 80


def draw(grid: Grid, height: int | None = HEIGHT) -> None:
    """A preview, which has a caption, also has its rows numbered."""
    body = "".join(_row("td", cells) for cells in grid.rows)
    look, limit = "grid numbered" if grid.caption else "grid", f"{height}px" if height else "none"
    st.html(
        f'<div class="{look}" style="max-height:{limit}" tabindex="0">'
        f"<table><thead>{_row('th', grid.header)}</thead><tbody>{body}</tbody></table></div>"
    )
    if grid.caption:
        st.caption(say(grid.caption))


def _row(tag: str, cells: Iterable[str]) -> str:
    shown = (cell if len(cell) <= LONGEST_CELL else f"{cell[:LONGEST_CELL]}…" for cell in cells)
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in shown)}</tr>"
