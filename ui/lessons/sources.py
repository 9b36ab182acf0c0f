"""What stands behind a lesson: the engine's code, the lab's printed figures, and the same run in the Playground."""

import inspect
import textwrap

import pandas as pd
import streamlit as st

from engine import Run
from engine.data.builtin import LAB_RUNS
from engine.messages import format_number
from lab.lessons.lesson import Lesson, Question

from .. import navigation, state
from ..controls.tools import tool
from ..text import plain, t
from ..visitors import visitor
from .place import Place

PRINTED_DIGITS = 6


def draw(place: Place) -> None:
    stage = place.stage
    with st.container(key="lesson-sources", horizontal=True, vertical_alignment="center"):
        tool(t("lessons.button.code"), "code", "lesson-code", lambda: _code(place.lesson), "large")
        if isinstance(stage, Question) and (lab := stage.lab):
            tool(
                t("lessons.button.lab"),
                "table",
                "lesson-lab",
                lambda: _lab(lab, visitor().run(stage.experiment)),
            )
        st.page_link(
            navigation.page("playground"),
            label=t("lessons.button.playground"),
            icon=":material/open_in_new:",
            query_params=state.query_for(place.experiment),
        )


def _code(lesson: Lesson) -> None:
    st.markdown(t("lessons.note.code"))
    for part in lesson.code:
        st.caption(f"`{part.__module__.replace('.', '/')}.py` · `{part.__qualname__}`")
        st.code(textwrap.dedent(inspect.getsource(part)), "python")


def beside_the_lab(name: str, run: Run) -> list[tuple[int, float, float]]:
    """Each step that the lab printed, with its cost and ours."""
    return [
        (step, float("nan") if printed is None else printed, float(run.cost[step]))
        for step, printed in LAB_RUNS[name].printed_costs.items()
    ]


def _lab(name: str, run: Run) -> None:
    st.markdown(t("lessons.note.lab"))
    rows = [[format_number(value, PRINTED_DIGITS) for value in row] for row in beside_the_lab(name, run)]
    columns = [plain(f"lessons.lab.{column}") for column in ("step", "printed", "ours")]
    st.table(pd.DataFrame(rows, columns=columns), hide_index=True)
