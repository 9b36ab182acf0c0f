"""The list of lessons by week, with the student's progress."""

import streamlit as st

from lab.lessons import contents

from ..text import literal, say, t
from ..visitors import visitor
from . import hand_in, teachers
from .moving import go

WEEKS_A_ROW = 3


def draw() -> None:
    weeks = contents.weeks(visitor())
    label, place = contents.way_in(weeks)
    with st.container(key="lessons-top", horizontal=True, vertical_alignment="center"):
        st.button(
            say(label), type="primary", icon=":material/school:", key="way-in", on_click=go, args=(place,)
        )
        st.markdown(t("lessons.list.about"), width="stretch")
        hand_in.tool()
    for first in range(0, len(weeks), WEEKS_A_ROW):
        for column, week in zip(st.columns(WEEKS_A_ROW, gap="medium"), weeks[first:], strict=False):
            with column.container(gap="xxsmall", key=f"week-{weeks.index(week)}"):
                st.subheader(say(week.title), anchor=False)
                for entry in week.entries:
                    _entry(entry)
    teachers.tools()


def _entry(entry: contents.Entry) -> None:
    slug, parts = entry.place.lesson.slug, len(entry.place.lesson.parts)
    with st.container(key=f"listed-{slug}", border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            label = f"**{literal(entry.heading)}**"
            st.button(
                label, type="tertiary", key=f"open-{slug}", on_click=go, args=(entry.place,), width="stretch"
            )
            if entry.done == parts:
                st.badge(t("lessons.list.done"), icon=":material/check:", color="green")
            elif entry.done:
                st.badge(t("lessons.list.progress", done=entry.done, parts=parts))
        if entry.summary:
            st.caption(literal(entry.summary))
