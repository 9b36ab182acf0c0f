"""The race in the URL, and the button that pins a run to it."""

from dataclasses import replace

import streamlit as st

from engine import Experiment, InputError, Message
from engine.races import LINEUPS
from lab.race import DEFAULT_LINEUP, MOST_RUNS, read, write

from . import state
from .text import t
from .visitors import visitor


def lineup_name() -> str | None:
    """The ready-made line-up that the URL asks for, or None if it lists runs of its own."""
    text = st.query_params.get("race") or DEFAULT_LINEUP
    return text if text in LINEUPS else None


def experiments() -> list[Experiment]:
    """The URL's race. A part that cannot run is named on the page, and the rest still race."""
    base, problems = state.experiment(), list[InputError]()
    if name := lineup_name():
        plain = base.changed(rate_changes=())
        work = LINEUPS[name](visitor().dataset(base.source), plain.settings)
        lineup = visitor().computed(base.source, ("lineup", name, plain), work, t("ui.rate.searching")) or []
    else:
        lineup = read(st.query_params["race"], base.settings, problems)
    runnable = []
    for settings in lineup:
        try:
            visitor().run(entry := replace(base, settings=settings))
            runnable.append(entry)
        except InputError as problem:
            problems.append(problem)
    for sentence in dict.fromkeys(t("compare.ignored", problem=problem) for problem in problems):
        st.warning(sentence, icon=":material/link_off:")
    return runnable


def pin_button(experiment: Experiment) -> None:
    pinned = [] if lineup_name() else read(st.query_params["race"], experiment.settings, [])

    def pin() -> None:
        if len(pinned) >= MOST_RUNS:
            state.refuse(Message("compare.full", limit=MOST_RUNS))
            return
        state.set_parameters(race=write([*pinned, experiment.settings]))
        state.notify(Message("compare.pinned", count=len(pinned) + 1))

    is_in = experiment.settings in pinned
    label = t("compare.is_pinned" if is_in else "compare.pin")
    st.button(label, icon=":material/keep:", type="tertiary", key="pin", on_click=pin, disabled=is_in)
