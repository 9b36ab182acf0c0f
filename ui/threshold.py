"""Predict's tab for two classes: move the threshold, and see what is gained and lost."""

from dataclasses import replace

import streamlit as st

from engine import Experiment, Run
from lab import threshold, threshold_link
from lab.built_in_names import translated
from lab.charts import roc
from lab.datapage.reading import Grid
from lab.threshold import Threshold

from . import state
from .controls.widgets import bound
from .datapage import grid
from .player import still
from .text import language, literal, plain, say, t
from .visitors import visitor

# A probability, a mark and two points of the curve.
BYTES_A_ROW = 25


def draw(experiment: Experiment, run: Run, current: Threshold) -> None:
    def choose(changed: Threshold) -> None:
        state.set_parameters(**threshold_link.written(changed, run))

    names = [translated(run.data, label, language()) for label in run.data.classes]
    with st.container(horizontal=True, gap="medium"):
        bound(
            st.segmented_control,
            t("predict.threshold.sought"),
            "sought",
            current.sought,
            lambda sought: choose(Threshold(sought)),
            options=range(2),
            format_func=lambda index: literal(names[index]),
            required=True,
        )
        bound(
            st.slider,
            t("predict.threshold.slider", label=names[current.sought]),
            "threshold-percent",
            round(100 * current.value),
            lambda percent: choose(replace(current, value=percent / 100)),
            min_value=1,
            max_value=99,
            format="%d%%",
            width=380,
        )
    work, key = threshold.judging_rows(run, current.sought), ("threshold", experiment, current.sought)
    size = BYTES_A_ROW * (len(run.data) + len(run.data.test or ()))
    if (
        judged := visitor().computed(experiment.source, key, work, t("predict.threshold.working"), size)
    ) is None:
        return
    st.markdown(say(threshold.outcome(run, judged, current)))
    header, *lines = threshold.scores(run, judged, current, language())
    grid.draw(Grid(header, lines), height=None)
    still(
        roc.figure(judged, current.value, language()), key="roc", label=plain("predict.threshold.chart.name")
    )
    st.caption(t("predict.threshold.advice"))
