"""What stands behind a lesson: the engine's code, the lab's printed figures, and the same run in the Playground."""

from functools import partial

import streamlit as st

from lab.lessons.lesson import Lesson, Question
from lab.lessons.narration import beside_the_lab
from lab.lessons.place import Place
from lab.lessons.snippets import snippet

from .. import navigation, state
from ..controls.tools import tool
from ..text import say, t
from ..visitors import visitor


def draw(place: Place) -> None:
    if place.lesson.code:
        tool(t("lessons.button.code"), "code", "lesson-code", partial(_code, place.lesson), "large")
    if isinstance(place.part, Question) and place.part.lab:
        tool(t("lessons.button.lab"), "table", "lesson-lab", partial(_lab, place.part))
    st.page_link(
        navigation.page("playground"),
        label=t("lessons.button.playground"),
        icon=":material/open_in_new:",
        query_params=state.query_for(place.experiment),
    )


def _code(lesson: Lesson) -> None:
    st.markdown(t("lessons.note.code"))
    for shown in map(snippet, lesson.code):
        formula, code = st.columns([2, 3], vertical_alignment="center")
        formula.markdown(f"**{say(shown.title)}** &nbsp; `{shown.file}`")
        formula.latex(shown.formula)
        code.code(shown.code, "python", wrap_lines=True)


def _lab(question: Question) -> None:
    st.markdown(t("lessons.note.lab"))
    header, *rows = visitor().finish(beside_the_lab(visitor(), question))
    st.table(dict(zip(header, zip(*rows, strict=True), strict=True)), hide_index=True)
