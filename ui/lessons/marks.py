"""The teacher's table of a class's answers."""

from functools import partial

import streamlit as st

from lab.datapage.reading import Grid
from lab.lessons import marking, progress

from .. import jobs, saving, uploads
from ..datapage import grid
from ..text import plain, say, t
from ..visitors import visitor

FILES, TABLE = "handed-in", "marks-table"
HEIGHT = 340


def dialog() -> None:
    st.markdown(t("lessons.marks.about", limit=marking.MAX_FILES))
    uploads.uploader(
        t("lessons.marks.files"), "marks-upload", _take, accept_multiple_files=True, max_upload_size=1
    )
    if not (files := st.session_state.get(FILES)):
        return
    # Opening another lesson file changes what the answers are held against.
    subject = len(files), visitor().language, tuple(visitor().lessons.values())
    known, table = st.session_state.get(TABLE, (None, None))
    # A reserved place: if the progress bar came and went, the download button would be remounted and lose its click.
    with st.container():
        if known != subject or table is None:
            table = jobs.run_visibly(marking.marking(visitor(), files), t("lessons.marks.working"), subject)
            st.session_state[TABLE] = subject, table
    if table:
        _table(table)


def _take(name: str, content: bytes) -> None:
    files = st.session_state.setdefault(FILES, [])
    files.append((name, content[: progress.MAX_BYTES + 1] if len(files) < marking.MAX_FILES else b""))


def _forget() -> None:
    for name in (FILES, TABLE):
        st.session_state.pop(name, None)


def _table(table: marking.Table) -> None:
    st.markdown(" ".join(map(say, table.summary)))
    # st.dataframe would offer a CSV of its own, in which a name could be a formula.
    cells = [["" if cell is None else str(cell) for cell in row] for row in table.rows]
    grid.draw(Grid(table.header, cells), HEIGHT)
    with st.container(horizontal=True, vertical_alignment="center"):
        make = partial(marking.as_csv, table)
        saving.button(
            plain("lessons.marks.download"), "marks-csv", "marks.csv", make, primary=True, width=260
        )
        st.button(t("lessons.marks.clear"), type="tertiary", key="marks-clear", on_click=_forget)
