"""The Predict dialog: the trained model answers for a typed row, or for a file of rows, in original units."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import Experiment, InputError, Message, ReadOptions, Run, Upload
from lab import predicting, threshold_link
from lab.built_in_names import Name, translated
from lab.datapage import second_files
from lab.exports.names import file_name
from lab.exports.predictions import Predictions
from lab.files import UploadedFile
from lab.predicting import TypedInput
from lab.threshold import Threshold

from . import saving, state, threshold, uploads
from .controls.widgets import bound
from .datapage import grid, notes, reading
from .text import language, literal, plain, say, t
from .visitors import visitor

INPUT_WIDTH = 148  # Two fit side by side on a phone.
INPUTS_WITHOUT_SCROLLING = 12
EQUATION_WITHOUT_SCROLLING = 600


def open_dialog(experiment: Experiment, run: Run) -> None:
    st.dialog(t("predict.button"), width="medium", on_dismiss="rerun")(draw)(experiment, run)


def draw(experiment: Experiment, run: Run) -> None:
    work = predicting.trust_in(run)
    trust = visitor().computed(experiment.source, ("predict", experiment), work, t("predict.training"))
    if trust is None:
        return
    if trust.is_sound:
        st.caption(say(trust.sentence))
    else:
        st.warning(say(trust.sentence), icon=":material/explosion:")
    cut = threshold_link.read(state.query(), run) if trust.is_sound else None
    names = [t("predict.type"), t("predict.upload"), *[t("predict.threshold.tab")] * bool(cut)]
    has_file = second_files.reading_of(visitor(), experiment.source, "predict") is not None
    tabs = st.tabs(names, default=names[has_file], key=f"predict-tab-{has_file}", on_change="rerun")
    # The typed values would be lost with their tab. The other two are drawn only while they are open.
    with tabs[0]:
        st.fragment(_typed_row)(run, cut)
        if trust.is_sound:
            _equation(run)
    if tabs[1].open:
        with tabs[1]:
            _uploaded_rows(experiment, run, cut)
    if cut and tabs[2].open:
        with tabs[2]:
            threshold.draw(experiment, run, cut)


def _tell_of_threshold(run: Run, cut: Threshold | None) -> None:
    if cut and cut.is_moved:
        st.markdown(f":orange[:material/tune:] {say(cut.rule(run))}")


def _typed_row(run: Run, cut: Threshold | None) -> None:
    if not (inputs := predicting.typed_inputs(run)):
        st.info(t("predict.too_many", count=len(run.data.inputs)))
        return
    scrolls = len(inputs) > INPUTS_WITHOUT_SCROLLING
    with st.container(horizontal=True, height=250 if scrolls else "content", border=False):
        values = {one.name: _input(run, one) for one in inputs}
    try:
        answer = predicting.answer_for(run, values, cut)
    except InputError as problem:
        st.error(say(problem))
        return
    with st.container(key="prediction"):
        shown = say(Name(run.data, answer.value) if isinstance(answer.value, str) else answer.value)
        st.metric(say(answer.heading), shown, border=True)
    for note in answer.notes:
        st.caption(say(note))
    _tell_of_threshold(run, cut)


def _input(run: Run, typed: TypedInput) -> Any:
    shown = partial(translated, run.data, language=language())
    label, key = literal(shown(typed.name)), f"predict-{typed.name}-{typed.start}"
    if isinstance(typed.start, str):
        usual = typed.categories.index(typed.start)
        return st.selectbox(label, typed.categories, usual, shown, key=key, width=INPUT_WIDTH)
    return st.number_input(label, value=typed.start, step=1.0, format="%g", key=key, width=INPUT_WIDTH)


def _equation(run: Run) -> None:
    lead, lines, remark = predicting.equation_of(run)
    (st.markdown if lines else st.caption)(say(lead))
    if lines:
        scrolls = sum(map(len, lines)) > EQUATION_WITHOUT_SCROLLING
        text = translated(run.data, "\n".join(lines), language())
        st.code(text, None, wrap_lines=True, height=200 if scrolls else "content")
    if remark:
        st.caption(say(remark))


def _uploaded_rows(experiment: Experiment, run: Run, cut: Threshold | None) -> None:
    source = experiment.source

    def choose(file: UploadedFile, options: ReadOptions) -> None:
        try:
            second_files.choose_rows_to_predict(visitor(), source, file, options)
        except InputError as problem:
            st.session_state.predict_refusal = problem.bare()

    def take(name: str, content: bytes) -> None:
        choose(UploadedFile(name, content), ReadOptions())

    found = second_files.reading_of(visitor(), source, "predict")
    with st.container(key="predict-upload", horizontal=True, vertical_alignment="bottom"):
        uploads.receiver(t("predict.file", columns=run.data.inputs), "predict-file", take, at_once=True)
        sheets = second_files.other_sheets(visitor(), source)
        if (
            isinstance(source, Upload)
            and sheets
            and (own := visitor().files[source.digest]) is not (found and found.file)
        ):
            bound(
                st.selectbox,
                t("predict.sheet", file=source.file),
                "predict-sheet",
                None,
                lambda sheet: choose(own, ReadOptions(sheet=sheet)),
                options=sheets,
                placeholder=plain("datapage.split.choose_sheet"),
                width=220,
            )
    if refusal := st.session_state.pop("predict_refusal", None):
        st.error(say(refusal), icon=":material/error:")
    if found is None:
        return
    correct = partial(choose, found.file)
    try:
        predictions = found.table and Predictions.of(run, found.table, cut)
    except InputError as problem:
        predictions, found = None, replace(found, problem=problem.bare())
    reading.choices(found, "predict", correct)
    if predictions:
        _answers(experiment, predictions, second_files.titled(found.file.name, found.options))
    else:
        st.error(t("predict.refused", file=found.file.name, problem=found.problem), icon=":material/error:")
    reading.corrections(found, "predict", correct, tuple(visitor().table(source).frame.columns))


def _answers(experiment: Experiment, predictions: Predictions, name: str | Message) -> None:
    st.markdown(t("predict.for_file", file=name))
    _tell_of_threshold(predictions.run, predictions.threshold)
    saving.button(
        plain("predict.download", count=len(predictions)),
        "predictions",
        file_name(experiment.source, "-predictions.csv"),
        partial(predictions.sheet, language()),
        primary=True,
    )
    grid.draw(predictions.preview(language()), height=200)
    notes.draw(predictions.notes, small=True)
