"""Each scaler's picture of the columns, side by side."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from engine import Experiment, Run
from lab.built_in_names import translated
from lab.charts import distributions
from lab.charts.distributions import Distribution
from lab.datapage import scaling, split
from lab.datapage.scaling import KINDS

from ..controls import fields
from ..player import still
from ..text import language, plain, t
from ..visitors import visitor
from . import grid, notes

COLUMNS_A_VIEW = 16


def draw(experiment: Experiment, run: Run) -> None:
    settings = experiment.settings
    names = [translated(run.data, name, language()) for name in scaling.column_names(run)]
    starts, identity = range(0, len(names), COLUMNS_A_VIEW), hash((tuple(names), language()))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        fields.field("normalization", settings, width=170)
        start = 0
        if len(starts) > 1:
            labels = {
                at: plain(
                    "datapage.scaling.range",
                    first=at + 1,
                    last=min(at + COLUMNS_A_VIEW, len(names)),
                    all=len(names),
                )
                for at in starts
            }
            start = st.selectbox(
                t("datapage.scaling.shown"),
                starts,
                format_func=labels.__getitem__,
                key=f"view-{identity}",
                width=200,
            )
        places = range(start, min(start + COLUMNS_A_VIEW, len(names)))
        spoiled = st.selectbox(
            t("datapage.scaling.outlier"),
            places,
            None,
            names.__getitem__,
            key=f"outlier-{identity}-{start}",
            placeholder=plain("datapage.scaling.no_outlier"),
            help=t("datapage.scaling.outlier_help"),
            width=220,
        )
        if not run.data.classes:
            fields.field("scale_target", settings)

    def measured(places: Sequence[int], outlier: bool = False) -> list[Distribution] | None:
        key, work = (
            ("distributions", experiment.source, split.preparation(settings), places, outlier),
            scaling.measuring(run, places, outlier),
        )
        found = visitor().computed(experiment.source, key, work, t("datapage.scaling.working"), 60_000)
        return found and [replace(one, name=names[place]) for place, one in zip(places, found, strict=True)]

    if (real := measured(places)) is None:
        return
    target = real[-1].name if places[-1] == len(run.prepared.transform.names) else ""
    columns, remarks = list(real), scaling.explain(real, target)
    if spoiled is not None and (pretended := measured((spoiled,), outlier=True)):
        columns[spoiled - start] = pretended[0]
        remarks = [scaling.explain_outlier(real[spoiled - start], pretended[0])]
    for kind, place in zip(KINDS, st.columns(len(KINDS)), strict=True):
        badge = f" :blue-badge[{t('datapage.scaling.in_use')}]" * (kind == settings.normalization)
        place.markdown(
            f"**{t(f'ui.choice.normalization.{kind}')}**{badge}  \n:gray[:small[{t(f'datapage.formula.{kind}')}]]"
        )
        with place:
            figure = distributions.figure(columns, kind, language())
            still(figure, key=f"distribution-{kind}", label=plain(f"ui.choice.normalization.{kind}"))
    st.caption(t("datapage.scaling.legend"))
    notes.draw(remarks)
    with st.expander(t("datapage.scaling.fitted")):
        grid.draw(scaling.fitted_numbers(columns, language()), height=None)
