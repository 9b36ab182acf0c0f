"""A teacher's own lessons: a folder on the server, a file opened in the app, and a first file to edit."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from engine import Experiment, InputError, Message, Upload
from lab.lessons import course, reading, starter
from lab.lessons.lesson import Lesson
from lab.lessons.place import Place

from .. import jobs, saving, uploads
from ..controls.tools import tool
from ..text import plain, say, t
from ..visitors import visitor
from . import marks
from .moving import go


def serve_folder() -> None:
    if given := os.environ.get("DESCENT_LAB_LESSONS"):
        visitor().lesson_folder = Path(given)


def tools() -> None:
    with st.container(key="lessons-teachers", horizontal=True):
        tool(t("lessons.teachers.button"), "upload_file", "open-lesson", _open_dialog)
        tool(t("lessons.marks.button"), "grading", "mark-answers", marks.dialog, "large")
    if (folder := visitor().lesson_folder) and not folder.is_dir():
        st.warning(t("lessons.teachers.no_folder"))
    for file, mistakes in course.served(visitor()).mistakes.items():
        _list(Message("lessons.teachers.left_out", file=file), mistakes)


def is_sound(lesson: Lesson) -> bool:
    """If it is not, the page says why."""
    work = course.mistakes_of(visitor(), lesson)
    mistakes = jobs.run_visibly(work, t("lessons.teachers.checking"), ("check", lesson.slug))
    if mistakes:
        _list(reading.Mistakes(mistakes), mistakes)
    return mistakes == []


def offer_starter(experiment: Experiment) -> None:
    """In the Share dialog."""
    source, make = experiment.source, partial(starter.starting, visitor(), experiment)
    with st.container(key="lesson-starter"), st.expander(t("lessons.teachers.section")):
        if isinstance(source, Upload):
            st.markdown(t("lessons.teachers.start_about_upload", file=source.file))
        else:
            st.markdown(t("lessons.teachers.start_about"))
        label, is_missing = plain("lessons.teachers.start"), bool(visitor().files.missing(source))
        saving.button(label, "start-lesson", starter.file_name(experiment), make, disabled=is_missing)


def _open_dialog() -> None:
    def take(_name: str, content: bytes) -> None:
        st.session_state["lesson-file"] = content[: reading.MAX_BYTES + 1]

    st.markdown(t("lessons.teachers.about"))
    uploads.receiver(
        t("lessons.teachers.open"), "lesson-upload", take, at_once=True, max_upload_size=reading.MAX_MB
    )
    if (content := st.session_state.pop("lesson-file", None)) is None:
        return
    try:
        lesson = jobs.run_visibly(course.opening(visitor(), content), t("lessons.teachers.checking"), content)
    except InputError as problem:
        _list(problem, problem.found if isinstance(problem, reading.Mistakes) else [])
        return
    if lesson:
        go(Place(lesson))
        st.rerun()


def _list(heading: Message, mistakes: Sequence[Message]) -> None:
    st.error(
        "\n".join([say(heading), *(f"- {say(mistake)}" for mistake in mistakes)]), icon=":material/error:"
    )
