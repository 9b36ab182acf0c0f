"""Which rows teach the model, and which are kept back to judge it."""

from functools import partial

import streamlit as st

from engine import Experiment, Run, Upload
from lab.datapage import opening, second_files, split
from lab.datapage.reading import Reading

from .. import predicting, state, uploads
from ..controls import fields
from ..controls.widgets import bound
from ..text import plain, say, t
from ..visitors import visitor
from . import file_changes, notes, reading


def draw(experiment: Experiment, run: Run | None) -> None:
    source, own_rows = experiment.source, run is not None and run.data.test is not None
    upload = source if isinstance(source, Upload) and not state.is_hidden("dataset") else None
    left, right = st.columns([3, 2], gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            fields.field("test_fraction", experiment.settings, disabled=own_rows, width=170)
            if upload:
                _test_source(upload)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            fields.field("validation_fraction", experiment.settings, width=210)
            if experiment.settings.validation_fraction or experiment.settings.patience:
                fields.field("patience", experiment.settings, width=170)
            splits = not own_rows or experiment.settings.validation_fraction
            fields.field("shuffle_split", experiment.settings, disabled=not splits)
    if run:
        key = ("split", source, split.preparation(experiment.settings), experiment.settings.patience)
        with right:
            notes.draw(visitor().remembered(source, key, lambda: split.explain(run)))
    with st.container(key="test-rows"):
        if upload and (found := second_files.reading_of_test_rows(visitor(), upload)):
            _test_rows(experiment, run, found)


def _test_source(source: Upload) -> None:
    if source.test_digest:
        st.button(
            t("datapage.split.remove", file=second_files.titled(source.test_file, source.test_reading)),
            icon=":material/close:",
            on_click=file_changes.later,
            args=(second_files.remove_test_rows,),
        )
        return
    with st.container(key="test-upload", width=190):
        uploads.receiver(
            t("datapage.split.file"), "test-file", partial(file_changes.make, second_files.add_test_file)
        )
    if sheets := second_files.other_sheets(visitor(), source):
        bound(
            st.selectbox,
            t("datapage.split.sheet"),
            "test-sheet",
            None,
            partial(file_changes.later, second_files.add_test_sheet),
            options=sheets,
            placeholder=plain("datapage.split.choose_sheet"),
            width=200,
        )


def _test_rows(experiment: Experiment, run: Run | None, found: Reading) -> None:
    if found.problem and found.problem.code == opening.UNLABELLED and run:
        st.info(say(found.problem), icon=":material/online_prediction:")
        if st.button(t("datapage.split.predict"), type="primary"):
            predicting.open_dialog(experiment, run)
        return
    if found.problem:
        st.error(t("datapage.refused", file=found.file.name, problem=found.problem), icon=":material/error:")
    correct = partial(file_changes.later, second_files.try_test_rows, found.file)
    reading.choices(found, "test", correct)
    reading.shown(found)
    reading.corrections(found, "test", correct, tuple(visitor().table(experiment.source).frame.columns))
    if "test" in visitor().second_files:
        st.button(
            t("datapage.waiting.discard"),
            key="discard-test",
            on_click=second_files.forget_test_rows,
            args=(visitor(),),
        )
