"""The Race tab: ready-made line-ups, the player, and the table of results."""

from collections.abc import Sequence

import streamlit as st

from engine import Experiment
from engine.messages import format_number
from lab import race
from lab.player import race_runs
from lab.standings import Results, results_of

from .. import card, jobs, navigation, player, race_link, sharing, state
from ..controls.widgets import bound
from ..text import literal, say, t
from ..visitors import visitor


def lineup_picker() -> None:
    def pick(name: str | None) -> None:
        if name:
            state.set_parameters(race=name)

    names = {name: t(f"compare.lineup.{name}.name") for name in race.offered_lineups(state.query())}
    if not names:
        return
    current = race_link.lineup_name()
    bound(
        st.pills,
        t("compare.lineup.label"),
        "lineup",
        current if current in names else None,
        pick,
        options=list(names),
        format_func=names.get,
        wrap=True,
    )


def draw() -> None:
    with st.container(key="race-status", gap="xsmall"):
        experiments, name = race_link.experiments(), race_link.lineup_name()
        if experiments:
            about = t(f"compare.lineup.{name}.about" if name else "compare.own_race", count=len(experiments))
            status = st.markdown(about)
    if not experiments:
        return
    show = race_runs.show(visitor(), experiments)
    ended = player.draw(
        show, key="race-player", identity=experiments, reserve=105 if state.is_projector() else 185
    )
    labels = [track.label for track in show.tracks]
    with st.container(key="race-results"):
        _actions(experiments, labels)
        if not ended:
            st.caption(t("compare.results.later"))
            return
        work = results_of(visitor(), experiments, name)
        if results := jobs.run_visibly(work, t("card.working"), ("standings", *experiments)):
            _table(results)
            # The table is below the fold, so its gist takes the introduction's place.
            status.markdown(" ".join(map(say, results.sentences)) or about)


def _actions(experiments: Sequence[Experiment], labels: list[str]) -> None:
    def remove(index: int) -> None:
        state.write(race.query([*experiments[:index], *experiments[index + 1 :]]) | state.presentation())

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{t('compare.results.title')}**", width="stretch")
        with st.popover(t("compare.open"), icon=":material/open_in_new:", type="tertiary"):
            pinned = race.write([one.settings for one in experiments])
            for one, label in zip(experiments, labels, strict=True):
                st.page_link(
                    navigation.page("playground"),
                    label=literal(label),
                    query_params=state.query_for(one, race=pinned),
                )
        with st.popover(
            t("compare.remove"), icon=":material/close:", type="tertiary", disabled=len(experiments) < 2
        ):
            for index, label in enumerate(labels):
                st.button(
                    literal(label), key=f"remove-run-{index}", type="tertiary", on_click=remove, args=(index,)
                )
        sharing.tool(experiments, is_race=True)


def _table(results: Results) -> None:
    rows = [
        {
            t("compare.results.rank"): str(row.rank),
            t("compare.results.run"): literal(row.label),
            t("compare.results.outcome"): f"{card.badge(row.badge)} {say(row.cause) if row.cause else ''}",
            t("compare.results.cost"): literal(format_number(row.cost)),
            t("compare.results.train"): say(row.train),
            t("compare.results.test"): say(row.test),
            say(results.arrival_title): say(row.arrival),
        }
        for row in results.rows
    ]
    st.table(rows, border="horizontal")
    st.caption(say(results.about))
