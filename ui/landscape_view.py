"""The Playground's wider layout: the run beside its twin, one on raw data and one on normalized data.

`landscape=both` in the URL opens it, and `landscape=3,7` also names the two weights of a slice.
"""

from functools import partial

import streamlit as st

from engine import Experiment, Run
from engine.landscape import Pair, telling_pair
from lab.charts.landscape_ground import parameter_name
from lab.player import twin_runs
from lab.player.events import REPLAY
from lab.player.show import Show
from lab.twin import Twin, read_pair, twin_of

from . import player, state
from .controls.widgets import bound
from .text import language, say, t
from .visitors import visitor

USUAL = "both"
MOST_CHOICES = 1000


def is_open() -> bool:
    return "landscape" in st.query_params


def show(experiment: Experiment, clickable: bool) -> Show:
    pair = _pair(visitor().run(experiment))
    return twin_runs.show(visitor(), experiment, _twin(experiment).experiment, pair, clickable)


def button(player_key: str) -> None:
    def switch() -> None:
        state.set_parameters(landscape=None if is_open() else USUAL, twin_rate=None)
        if is_open():
            # Playing also brings the charts into view on a phone, where this button lies far under them.
            player.cue(player_key, REPLAY)

    if state.is_hidden("normalization"):
        return
    st.button(
        t("landscape.view.close" if is_open() else "landscape.view.open"),
        icon=":material/landscape:",
        type="tertiary",
        key="landscape",
        on_click=switch,
    )


def controls(experiment: Experiment, run: Run) -> None:
    """Under the player: what the twin is, and the choices about it."""
    asked = st.query_params["landscape"]
    if asked != USUAL and not read_pair(asked, run):
        st.warning(t("landscape.view.no_such_pair", value=asked), icon=":material/link_off:")
    with st.container(key="twin", horizontal=True, vertical_alignment="center"):
        st.markdown(say(_twin(experiment).about), width="stretch")
        if _same_rate() or _twin(experiment).about.code != "landscape.view.same":
            bound(st.toggle, t("landscape.view.same_rate"), "twin-rate", _same_rate(), _set_same_rate)
        if run.model.size > 2:
            with st.popover(t("landscape.view.choose")), st.container(width=320):
                _pair_choices(run, _pair(run))


def _pair_choices(run: Run, pair: Pair) -> None:
    def choose(side: int, index: int) -> None:
        # Choosing the other axis's weight swaps the two.
        other = pair[side] if index == pair[1 - side] else pair[1 - side]
        state.set_parameters(landscape=f"{other},{index}" if side else f"{index},{other}")

    indexes = sorted({*range(min(run.model.size, MOST_CHOICES)), *pair})
    names = {index: parameter_name(run, index).sentence(language()) for index in indexes}
    for side, name in enumerate(("across", "up")):
        label, apply = t(f"landscape.view.{name}"), partial(choose, side)
        # Options are sent as their labels, so other names need another widget.
        key = f"landscape-{name}-{hash(tuple(names.values()))}"
        bound(st.selectbox, label, key, pair[side], apply, options=indexes, format_func=names.get)
    if run.model.size > MOST_CHOICES:
        st.caption(t("landscape.view.cut", count=MOST_CHOICES))


def _pair(run: Run) -> Pair:
    chosen = read_pair(st.query_params["landscape"], run) if run.model.size > 2 else None
    return chosen or telling_pair(run)


def _same_rate() -> bool:
    return st.query_params.get("twin_rate") == "same"


def _set_same_rate(same: bool) -> None:
    state.set_parameters(twin_rate="same" if same else None)


def _twin(experiment: Experiment) -> Twin:
    make = partial(twin_of, visitor(), experiment, _same_rate())
    return visitor().remembered(experiment.source, ("twin", experiment, _same_rate()), make)
