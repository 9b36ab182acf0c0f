"""The Playground's wider layout: the run beside its twin, one on raw data and one on normalized data.

`landscape=both` in the URL opens it, and `landscape=3,7` also names the two weights of a slice.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from engine import Experiment, Message, Run
from engine.landscape import Pair, telling_pair
from engine.stability import is_exact, stable_rate

from . import state, store
from .charts import landscape, style
from .charts.cost import CostPanel
from .charts.landscape_ground import grounds, parameter_name
from .controls.widgets import bound
from .player.panel import Track
from .player.show import Show, Slot
from .text import language, plain, say, t

USUAL = "both"
# Shares of the stable limit. Close to it, a valley's zigzag dies away slowly. Well below it, a bowl takes
# enough steps to watch.
RAW_SHARE, NORMALIZED_SHARE = 0.95, 0.1
MOST_CHOICES = 1000


@dataclass(frozen=True)
class Twin:
    experiment: Experiment
    about: Message  # how its rate was chosen


def is_open() -> bool:
    return "landscape" in st.query_params


def twin_of(experiment: Experiment, same_rate: bool) -> Twin:
    """A rate that suits one normalization seldom suits another, so the twin gets its own where a limit is known."""
    is_raw = experiment.settings.normalization == "none"
    twin = experiment.changed(normalization="zscore" if is_raw else "none")
    data = store.dataset(twin.source)
    limit = None if same_rate else stable_rate(data, twin.settings)
    if not limit:
        return Twin(twin, Message("landscape.view.same"))
    share, code = (NORMALIZED_SHARE, "below") if is_raw else (RAW_SHARE, "near")
    kind = "limit" if is_exact(data, twin.settings) else "guide"
    rate = float(f"{share * limit:.3g}")
    about = Message(f"landscape.view.{code}_{kind}", share=share, limit=limit)
    return Twin(twin.changed(learning_rate=rate, rate_changes=()), about)


def read_pair(text: str, run: Run) -> Pair | None:
    try:
        first, second = map(int, text.split(","))
    except ValueError:
        return None
    return (first, second) if 0 <= min(first, second) < max(first, second) < run.model.size else None


def show(experiment: Experiment, clickable: bool) -> Show:
    twin, tongue = _twin(experiment).experiment, language()
    runs = [store.run(experiment), store.run(twin)]
    pair = _pair(runs[0])

    def build() -> Show:
        kinds = [Message(f"ui.choice.normalization.{run.settings.normalization}") for run in runs]
        tracks = [Track(run, kind.sentence(tongue)) for run, kind in zip(runs, kinds, strict=True)]
        slots = []
        for index, (ground, whose) in enumerate(zip(grounds(tracks, pair), ("yours", "twin"), strict=True)):
            rate = ground.run.settings.learning_rate
            title = plain(f"landscape.view.{whose}", normalization=kinds[index], rate=rate)
            views = landscape.views(ground, tongue, clickable)
            slots.append(Slot(title, views, 1.25, style.series_color(index)))
        raw_first = slots if experiment.settings.normalization == "none" else slots[::-1]
        cost = Slot(plain("chart.title.cost"), [CostPanel(tracks, log, tongue) for log in (True, False)])
        return Show(tracks, [[*raw_first, cost]], tongue, store.cache_for(experiment.source))

    key, size = ("landscapes", experiment, twin, pair, tongue, clickable), sum(map(store.run_bytes, runs))
    return store.remembered(experiment.source, key, build, size + 1_000_000)


def start_at(click: dict[str, Any]) -> None:
    """A model with two parameters has its weight across and its bias up."""
    state.edit(start=[([[click.get("x")]], [click.get("y")])])


def button() -> None:
    if state.is_hidden("normalization"):
        return
    st.button(
        t("landscape.view.close" if is_open() else "landscape.view.open"),
        icon=":material/landscape:",
        type="tertiary",
        key="landscape",
        on_click=state.set_parameters,
        kwargs={"landscape": None if is_open() else USUAL, "twin_rate": None},
    )


def controls(experiment: Experiment, run: Run) -> None:
    """Under the player: what the twin is, and the choices about it."""
    asked = st.query_params["landscape"]
    if asked != USUAL and not read_pair(asked, run):
        st.warning(t("landscape.view.no_such_pair", value=asked), icon=":material/link_off:")
    with st.container(horizontal=True, vertical_alignment="center"):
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
    make = partial(twin_of, experiment, _same_rate())
    return store.remembered(experiment.source, ("twin", experiment, _same_rate()), make)
