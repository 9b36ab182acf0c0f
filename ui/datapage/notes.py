"""A list of notes, with a sign on those that need a look."""

from collections.abc import Iterable

import streamlit as st

from engine import Message
from lab.datapage.notes import doubts_first, needs_a_look

from ..text import language, say, t

MOST_LISTED = 25


def draw(notes: Iterable[Message], small: bool = False) -> None:
    ordered = doubts_first(notes)
    (st.caption if small else st.markdown)("\n".join(f"- {marked(note)}" for note in ordered[:MOST_LISTED]))
    if rest := ordered[MOST_LISTED:]:
        with st.expander(t("datapage.more_notes", count=len(rest))), st.container(height=220, border=False):
            spoken = language()
            st.text("\n".join(note.sentence(spoken) for note in rest))


def marked(note: Message) -> str:
    return ":orange[:material/warning:] " * needs_a_look(note) + say(note)
