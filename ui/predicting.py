"""The Predict dialog: the trained model answers for a typed row, or for a file of rows, in original units."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import engine
from engine import Experiment, InputError, ReadOptions, Run, Upload
from engine.messages import format_number
from engine.runs.run import training
from engine.work import Work
from lab.exports import predictions
from lab.exports.names import file_name
from lab.files import SecondFile, UploadedFile
from lab.session import companion_options

from . import jobs, uploads
from .text import language, literal, plain, say, t
from .visitors import visitor

MOST_TYPED_INPUTS = 100
PREVIEW_ROWS = 100
DIGITS = 6


def draw(experiment: Experiment, run: Run) -> None:
    alive = jobs.run_visibly(_is_alive(run), t("predict.training"), ("predict", experiment))
    if alive is None:
        return
    if alive:
        st.caption(t("predict.about", steps=run.settings.steps))
    else:
        st.warning(t("predict.dead"), icon=":material/explosion:")
    typed, uploaded = st.tabs([t("predict.type"), t("predict.upload")])
    with typed:
        st.fragment(_typed_row)(run)
        if alive:
            _equation(run)
    with uploaded:
        _uploaded_rows(experiment, run)


def _is_alive(run: Run) -> Work[bool]:
    yield from training([run])
    return bool(np.isfinite(run.parameters()).all())


def _typed_row(run: Run) -> None:
    inputs, encoder = run.data.inputs, run.prepared.transform.encoder
    if len(inputs) > MOST_TYPED_INPUTS:
        st.info(t("predict.too_many", count=len(inputs)))
        return
    with st.container(horizontal=True, height=250 if len(inputs) > 12 else "content", border=False):
        row = pd.DataFrame({name: [_input(run, name)] for name in inputs})
    try:
        notes, [answer] = encoder.read(row)[1], run.predict(row)
    except InputError as problem:
        st.error(say(problem))
        return
    if pd.isna(answer):
        shown = plain("predict.none")
    else:
        shown = str(answer) if run.data.classes else format_number(answer, DIGITS)
    with st.container(key="prediction"):
        st.metric(t("predict.answer", target=run.data.target), literal(shown), border=True)
    for note in notes:
        st.caption(say(note))


def _input(run: Run, name: str) -> Any:
    """It starts at the training rows' typical value."""
    encoder, label = run.prepared.transform.encoder, literal(name)
    typical, key = encoder.fillers[name], f"predict-{name}-{encoder.fillers[name]}"
    if options := encoder.categories.get(name):
        return st.selectbox(label, options, options.index(str(typical)), key=key, width=160)
    rounded = float(f"{typical:.10g}")
    return st.number_input(label, value=rounded, step=1.0, format="%g", key=key, width=160)


def _equation(run: Run) -> None:
    if not (lines := engine.equation(run)):
        st.caption(t("predict.equation.none"))
        return
    classes = run.data.classes
    kind = "number" if not classes else "two_classes" if len(classes) == 2 else "classes"
    st.markdown(t(f"predict.equation.{kind}", labels=[str(label) for label in classes[1:]]))
    st.code("\n".join(lines), None, wrap_lines=True, height=200 if sum(map(len, lines)) > 600 else "content")
    if run.data.categorical:
        st.caption(t("predict.equation.categories"))


def _uploaded_rows(experiment: Experiment, run: Run) -> None:
    def keep(name: str, content: bytes) -> None:
        visitor().second_files["predict"] = SecondFile(
            UploadedFile(name, content), ReadOptions(), run.data.inputs
        )

    uploads.receiver(t("predict.file", columns=run.data.inputs), "predict-file", keep, at_once=True)
    second = visitor().second_files.get("predict")
    if second is None or second.meant_for != run.data.inputs:
        return
    file = second.file
    try:
        table = visitor().read(file, _reading(experiment, run))
        notes = [*run.prepared.transform.encoder.read(table.frame)[1], *table.notes]
        work = predictions.with_predictions(run, table.frame, language())
        rows = jobs.run_visibly(work, t("predict.working"), (experiment, id(file)))
    except InputError as problem:
        st.error(t("predict.refused", file=file.name, problem=problem), icon=":material/error:")
        return
    if rows is None:
        return
    st.markdown(t("predict.for_file", file=file.name))
    st.download_button(
        t("predict.download", count=len(rows)),
        lambda: jobs.run(predictions.table(rows)),
        file_name(experiment.source, "-predictions.csv"),
        "text/csv",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    # The answer comes first here, where a wide table would push it out of sight.
    preview = rows.head(PREVIEW_ROWS)[[rows.columns[-1], *rows.columns[:-1]]]
    preview = preview.astype({name: "str" for name in preview if preview[name].dtype.kind == "O"})
    st.dataframe(preview, hide_index=True, height=min(230, 38 + 35 * len(preview)))
    st.caption("  \n".join(map(say, notes)))


def _reading(experiment: Experiment, run: Run) -> ReadOptions:
    """Rows to predict need have only the inputs, so no other column's type is asked for."""
    if not isinstance(experiment.source, Upload):
        return ReadOptions()
    options, inputs = companion_options(experiment.source), run.data.inputs
    return replace(
        options,
        text_columns=tuple(name for name in options.text_columns if name in inputs),
        number_columns=tuple(name for name in options.number_columns if name in inputs),
    )
