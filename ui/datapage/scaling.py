"""What normalization does to the columns: each scaler's picture, and the numbers that it was fitted with."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from engine import Experiment, Message, Run
from engine.messages import format_number
from engine.settings import Normalization
from engine.work import Work
from lab.charts import distributions
from lab.charts.distributions import Distribution

from ..controls import fields
from ..player import still
from ..text import language, plain, t
from ..visitors import visitor
from . import notes, split

KINDS: tuple[Normalization, ...] = ("none", "zscore", "minmax", "robust")
COLUMNS_A_VIEW = 16
# The pretended outlier lies this many ranges above the largest value.
OUTLIER_RANGES = 20


def draw(experiment: Experiment, run: Run) -> None:
    settings, names = experiment.settings, column_names(run)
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

    rows = (settings.test_fraction, settings.shuffle_split, settings.seed)

    def measured(places: Sequence[int], outlier: bool = False) -> list[Distribution] | None:
        key, work = (
            ("distributions", experiment.source, rows, places, outlier),
            measuring(run, places, outlier),
        )
        return visitor().computed(experiment.source, key, work, t("datapage.scaling.working"), 60_000)

    if (real := measured(places)) is None:
        return
    columns, remarks = list(real), explain(real)
    if spoiled is not None and (pretended := measured((spoiled,), outlier=True)):
        columns[spoiled - start] = pretended[0]
        remarks = [explain_outlier(real[spoiled - start], pretended[0])]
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
    st.markdown(f"**{t('datapage.scaling.fitted')}**")
    st.dataframe(fitted_numbers(columns), hide_index=True, height="content", row_height=26)


def column_names(run: Run) -> list[str]:
    """The encoded inputs, and then the target if it is scaled with them."""
    scaled_target = run.settings.scale_target and not run.data.classes
    return (
        run.prepared.transform.names + [run.prepared.transform.learned_name(run.data.target)] * scaled_target
    )


def measuring(run: Run, places: Sequence[int], outlier: bool = False) -> Work[list[Distribution]]:
    """One column at a time, from all the training rows, so that the fitted numbers are those of the run."""
    transform, names, found = run.prepared.transform, column_names(run), []
    parts = run.data.select(run.prepared.train.positions), split.held_out(run)
    for done, place in enumerate(places):
        yield done / len(places)
        train, test = (
            transform.encoder.column(rows, place).astype(float)
            if place < len(transform.names)
            else transform.learned(rows.actual)
            for rows in parts
        )
        if outlier:
            train = np.append(train, train.max() + OUTLIER_RANGES * (np.ptp(train) or 1.0))
        found.append(Distribution.of(names[place], train, test))
    return found


def explain(columns: Sequence[Distribution]) -> list[Message]:
    """What there is to notice in the pictures."""
    found, varying = [], [column for column in columns if np.ptp(column.quartiles)]
    ranges = sorted((float(np.ptp(column.quartiles)), column.name) for column in varying)
    if ranges and (times := ranges[-1][0] / ranges[0][0]) >= 2:
        found.append(Message("datapage.scaling.uneven", wide=ranges[-1][1], narrow=ranges[0][1], times=times))
    spans = sorted((column.middle_span("minmax"), column.name) for column in columns)
    if squeezed := next(((span, name) for span, name in spans if 0 < span < 0.1), None):
        found.append(Message("datapage.scaling.squeezed", column=squeezed[1], percent=100 * squeezed[0]))
    if beyond := [column for column in columns if column.outside_count]:
        candidates = [(column, value) for column in beyond for value in column.outside[[0, -1], None]]
        column, value = max(candidates, key=lambda pair: abs(pair[0].scaled("minmax", pair[1])[0] - 0.5))
        example = {
            "column": column.name,
            "value": value[0],
            "scaled": format_number(column.scaled("minmax", value)[0], 4),
        }
        found.append(
            Message("datapage.scaling.outside", count=sum(c.outside_count for c in beyond), **example)
        )
    if constant := [column.name for column in columns if column not in varying]:
        found.append(Message("datapage.scaling.constant", columns=constant))
    return found


def explain_outlier(real: Distribution, pretended: Distribution) -> Message:
    before, after = (
        {f"{kind}_{when}": column.middle_span(kind) for kind in KINDS}
        for when, column in (("before", real), ("after", pretended))
    )
    top = pretended.scaled("minmax", real.quartiles[-1:])[0]
    return Message(
        "datapage.scaling.pretended",
        column=real.name,
        value=pretended.quartiles[-1],
        top=top,
        **before,
        **after,
    )


def fitted_numbers(columns: Sequence[Distribution]) -> pd.DataFrame:
    table = {plain("datapage.fitted.column"): [column.name for column in columns]}
    for kind in KINDS[1:]:
        for part in ("center", "spread"):
            numbers = [getattr(column.scalers[kind], part)[0] for column in columns]
            table[plain(f"datapage.fitted.{kind}_{part}")] = [format_number(number, 5) for number in numbers]
    table[plain("datapage.fitted.outside")] = [f"{column.outside_count:,}" for column in columns]
    return pd.DataFrame(table)
