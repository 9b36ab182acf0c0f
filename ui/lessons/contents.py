"""The list of lessons: the lecture in its order, and the extras."""

import streamlit as st

from lab.lessons.course import LESSONS
from lab.lessons.lesson import Lesson

from ..text import t
from .place import Place, go


def heading(lesson: Lesson) -> str:
    # A number and a dot would start a Markdown list.
    return f"\u2060{LESSONS.index(lesson) + 1}. {t(f'lessons.{lesson.slug}.title')}"


def draw() -> None:
    lecture, extras = st.columns([3, 2], gap="large")
    with lecture:
        st.subheader(t("lessons.list.lecture"), anchor=False)
        st.markdown(t("lessons.list.about_lecture"))
        st.button(
            t("lessons.list.start"),
            type="primary",
            icon=":material/school:",
            on_click=go,
            args=(Place(LESSONS[0]),),
        )
    with extras:
        st.subheader(t("lessons.list.extras"), anchor=False)
        st.markdown(t("lessons.list.about_extras"))
    for lesson in LESSONS:
        with (lecture if lesson.in_lecture else extras).container(
            key=f"listed-{lesson.slug}", border=True, horizontal=True, vertical_alignment="center"
        ):
            st.button(
                f"**{heading(lesson)}**",
                type="tertiary",
                key=f"open-{lesson.slug}",
                on_click=go,
                args=(Place(lesson),),
            )
            st.markdown(t(f"lessons.{lesson.slug}.summary"), width="content")
