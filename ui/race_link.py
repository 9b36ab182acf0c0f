"""The race in the URL, and the button that pins a run to it."""

from dataclasses import replace

import streamlit as st

from engine import Experiment, InputError, Message
from engine.races import LINEUPS
from lab import race

from . import state
from .text import t
from .visitors import visitor


def lineup_name() -> str | None:
    return race.lineup_name(state.query())


def experiments() -> list[Experiment]:
    """The URL's race. A part that cannot run is named on the page, and the rest still race."""
    base, problems = state.experiment(), list[InputError]()
    if name := lineup_name():
        plain = base.changed(rate_changes=())
        work = LINEUPS[name](visitor().dataset(base.source), plain.settings)
        lineup = visitor().computed(base.source, ("lineup", name, plain), work, t("ui.rate.searching")) or []
    else:
        lineup = race.listed(state.query(), base.settings, problems) or [base.settings]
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
    def pin() -> None:
        try:
            pinned = race.with_pinned(state.query(), experiment.settings)
        except InputError as problem:
            state.refuse(problem)
            return
        state.set_parameters(race=race.write(pinned))
        state.notify(Message("compare.pinned", count=len(pinned)))

    is_in = experiment.settings in race.listed(state.query(), experiment.settings, [])
    label = t("compare.is_pinned" if is_in else "compare.pin")
    st.button(label, icon=":material/keep:", type="tertiary", key="pin", on_click=pin, disabled=is_in)
