"""A race: several runs on the same data, split, first weights and batches. The `race` parameter lists them."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from engine import Experiment, InputError, Message, Settings
from engine.races import LINEUPS

from . import links, state, store
from .text import t

MOST_RUNS = 6
DEFAULT_LINEUP = "rates"
# These come from the link's own experiment, and so are the same for every run.
SHARED = ("seed", "test_fraction", "shuffle_split", "batch_size", "start")
OWN = tuple(name for name in links.SETTINGS if name not in SHARED)


def query(experiments: Sequence[Experiment]) -> dict[str, str]:
    """The whole query of a link to this race."""
    base = next((one for one in experiments if one.settings.start), experiments[0])
    return links.to_query(base) | {"race": write([one.settings for one in experiments])}


def write(lineup: Sequence[Settings]) -> str:
    """The first run in full, so that it does not follow later edits. The others, by how they differ from it."""
    first = lineup[0]
    return "|".join(
        ";".join(
            f"{name}={links.write_field(name, getattr(settings, name))}"
            for name in OWN
            if index == 0 or name == "learning_rate" or getattr(settings, name) != getattr(first, name)
        )
        for index, settings in enumerate(lineup)
    )


def read(text: str, base: Settings, problems: list[InputError]) -> list[Settings]:
    entries = [
        dict(pair.partition("=")[::2] for pair in entry.split(";")) for entry in text.split("|", MOST_RUNS)
    ]
    if len(entries) > MOST_RUNS:
        problems.append(InputError("compare.too_many", limit=MOST_RUNS))
    lineup = []
    for entry in entries[:MOST_RUNS]:
        if unknown := [name for name in entry if name not in OWN]:
            problems.append(InputError("compare.not_a_field", names=unknown, choices=OWN))
        own = {name: value for name, value in (entries[0] | entry).items() if name in OWN}
        lineup.append(links.read_settings(base, own, problems))
    return lineup


def lineup_name() -> str | None:
    """The ready-made line-up that the URL asks for, or None if it lists runs of its own."""
    text = st.query_params.get("race") or DEFAULT_LINEUP
    return text if text in LINEUPS else None


def experiments() -> list[Experiment]:
    """The URL's race. A part that cannot run is named on the page, and the rest still race."""
    base, problems = state.experiment(), list[InputError]()
    if name := lineup_name():
        plain = base.changed(rate_changes=())
        work = LINEUPS[name](store.dataset(base.source), plain.settings)
        lineup = store.computed(base.source, ("lineup", name, plain), work, t("ui.rate.searching")) or []
    else:
        lineup = read(st.query_params["race"], base.settings, problems)
    runnable = []
    for settings in lineup:
        try:
            store.run(entry := replace(base, settings=settings))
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
