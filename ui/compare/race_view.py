"""The Race tab: the player, and the ranking under it."""

import streamlit as st

from engine import Message, Run
from engine.messages import format_number
from lab.player import race_runs
from lab.standings import Results, results_of

from .. import card, jobs, player, race_link, sharing, state
from ..controls.rail import Frame
from ..text import literal, say, t
from ..visitors import visitor
from . import lineup

# Pixels of the window that the player leaves to the header and the ranking, and more for each of its rows.
RESERVE, ROW = 165, 30


def draw(run: Run, frame: Frame) -> None:
    if not frame.is_folded:
        with frame.top:
            lineup.picker()
    with frame.stage.container(key="race-status", gap="xsmall"):
        experiments, name = race_link.experiments(), race_link.lineup_name()
    if not experiments:
        return
    show = race_runs.show(visitor(), experiments)
    reserve = RESERVE + ROW * len(experiments)
    with frame.stage:
        ended = player.draw(show, key="race-player", identity=experiments, reserve=reserve)
    if not frame.is_folded:
        with frame.rest:
            lineup.runs(experiments, [track.label for track in show.tracks])
            lineup.adder(experiments, run.data)
        with frame.tools:
            sharing.tool(experiments, is_race=True)
    results = None
    with frame.stage.container(key="card", border=True, gap="xsmall"):
        if ended:
            work = results_of(show, experiments, name, not state.is_hidden("diagnosis"))
            results = jobs.run_visibly(work, t("card.working"), ("standings", *experiments))
        if results:
            _ranking(results)
        else:
            st.markdown(
                t(f"compare.lineup.{name}.about" if name else "compare.own_race", count=len(experiments))
            )
            st.caption(t("compare.results.later"))
    with frame.aside:
        card.announce(Message("compare.results.title") if results else None)


def _ranking(results: Results) -> None:
    rows = [
        {
            t("compare.results.rank"): str(row.rank),
            t("compare.results.run"): lineup.keyed(row.index, row.label),
            t("compare.results.outcome"): f"{card.badge(row.badge)} {say(row.cause) if row.cause else ''}",
            t("compare.results.cost"): literal(format_number(row.cost)),
            t("compare.results.train"): say(row.train),
            t("compare.results.test"): say(row.test),
            say(results.arrival_title): say(row.arrival),
        }
        for row in results.rows
    ]
    st.markdown(" ".join(map(say, results.sentences)))
    st.table(rows, border="horizontal")
    st.caption(say(results.about))
