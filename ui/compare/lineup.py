"""The race's side of the rail: a ready-made line-up, the runs, and the adding of one more."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from engine import Dataset, Experiment, InputError
from lab import race
from lab.charts import style
from lab.controls import new_run
from lab.controls.fields import changes, rows_of

from .. import navigation, race_link, state
from ..controls import fields
from ..controls.widgets import bound
from ..text import literal, plain, t
from ..visitors import visitor


def picker() -> None:
    names = {name: plain(f"compare.lineup.{name}.name") for name in race.offered_lineups(state.query())}
    if not names:
        return
    current = race_link.lineup_name()
    bound(
        st.selectbox,
        t("compare.lineup.label"),
        "lineup",
        current if current in names else None,
        lambda name: state.set_parameters(race=name),
        options=list(names),
        format_func=names.get,
        filter_mode=None,
        placeholder=plain("controls.race.own"),
    )


def runs(experiments: Sequence[Experiment], labels: Sequence[str]) -> None:
    """Each run's name leads to the Playground."""
    pinned = race.write([one.settings for one in experiments])
    with st.container(key="race-runs", gap=None):
        for index, (one, label) in enumerate(zip(experiments, labels, strict=True)):
            with st.container(horizontal=True, vertical_alignment="center", gap=None, wrap=False):
                st.page_link(
                    navigation.page("playground"),
                    label=keyed(index, label),
                    query_params=state.query_for(one, race=pinned),
                    help=t("compare.open"),
                    width="stretch",
                )
                st.button(
                    t("controls.race.remove", run=label),
                    icon=":material/close:",
                    key=f"remove-run-{index}",
                    type="tertiary",
                    disabled=len(experiments) < 2,
                    on_click=_open,
                    args=([*experiments[:index], *experiments[index + 1 :]],),
                )


def keyed(index: int, label: str) -> str:
    """As Markdown: a run's name after a dot of its colour."""
    return f':color[●]{{foreground="{style.series_color(index)}"}} {literal(label)}'


def adder(experiments: Sequence[Experiment], data: Dataset) -> None:
    last, kept = experiments[-1], st.session_state
    draft = kept.draft_run[1] if kept.get("draft_run", (None,))[0] == last else last.settings
    if not (subject := new_run.subject(kept.get("draft_subject"), draft, data, state.query())):
        return

    def change(name: str, value: Any) -> None:
        try:
            kept.draft_run = last, draft.changed(**changes(draft, name, value))
        except InputError as problem:
            state.refuse(problem)

    def add() -> None:
        # A box that is left by this very click has changed the draft since it was drawn.
        latest = kept.draft_run[1] if kept.get("draft_run", (None,))[0] == last else draft
        try:
            _open(new_run.added(visitor(), experiments, latest))
        except InputError as problem:
            state.refuse(problem)

    with st.container(key="group-new-run"):
        body = st.expander(f"**{t('controls.race.add')}**", key="open-new-run", on_change="rerun")
    if body.open:
        with body:
            fields.lay_out([(subject,)], lambda _, name: kept.update(draft_subject=name))
            fields.lay_out(rows_of(subject.value, draft, data), change)
            st.button(t("controls.race.join"), key="add-run", icon=":material/add:", on_click=add)


def _open(experiments: Sequence[Experiment]) -> None:
    state.write(race.query(experiments) | state.presentation())
