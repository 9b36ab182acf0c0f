"""Notes on a table can run to thousands. Those that may mean a wrong reading come first."""

from collections.abc import Iterable

import pandas as pd
import streamlit as st

from engine import Message

from ..text import language, plain, say

MOST_LISTED = 25
_DOUBTS = {
    *("reading.stray_words", "reading.ambiguous_number", "reading.ambiguous_point", "reading.codes"),
    *("reading.short_rows", "reading.line_breaks", "reading.totals", "reading.one_column"),
    *("reading.names_shifted", "reading.unknown_columns", "data.dropped_rows", "data.unseen_category"),
    *("data.left_out.infinite", "data.guess.passed_over", "datapage.split.untaught", "data.lookalikes"),
}


def needs_a_look(note: Message) -> bool:
    return needs_a_look(note.values["note"]) if note.code == "data.in_test_rows" else note.code in _DOUBTS


def draw(notes: Iterable[Message]) -> None:
    ordered = sorted(notes, key=lambda note: not needs_a_look(note))
    lines = [f"- {':orange[:material/warning:] ' * needs_a_look(n)}{say(n)}" for n in ordered[:MOST_LISTED]]
    st.markdown("\n".join(lines))
    if rest := ordered[MOST_LISTED:]:
        title, lang = plain("datapage.more_notes", count=len(rest)), language()
        st.dataframe(
            pd.DataFrame({title: [note.sentence(lang) for note in rest]}), hide_index=True, height=220
        )
