"""A widget for each setting, with its line of help."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine import Dense, Settings
from engine.checking import choices
from engine.settings import about
from lab import limits

from .. import state
from ..text import plain, t
from .widgets import bound

Edit = Callable[..., Any]

_BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 1024)


def field(name: str, settings: Settings, edit: Edit = state.edit, **more: Any) -> None:
    """For every setting but the rate, which has a file of its own. `edit` is called as edit(name=value)."""
    if state.is_hidden(name):
        return
    if name == "hidden":
        layers(settings, edit)
        return
    if name == "batch_size":
        _batch_size(settings.batch_size, edit, **more)
        return
    widget: Callable[..., Any] = st.toggle
    if options := choices(Settings, name):
        widget = st.selectbox
        more |= {"options": options, "format_func": _namer(name), "filter_mode": None}
    elif stride := about(name).stride:
        # The engine checks every range, and says what is wrong.
        widget = st.number_input
        more |= {"step": stride} if isinstance(stride, int) else {"step": stride, "format": "%g"}
    label, help_line = t(f"ui.field.{name}"), t(f"ui.help.{name}")
    bound(
        widget,
        label,
        name,
        getattr(settings, name),
        lambda value: edit(**{name: value}),
        help=help_line,
        **more,
    )


def _batch_size(size: int | None, edit: Edit, **more: Any) -> None:
    every_row = plain("ui.unset.batch_size")
    sizes = [every_row, *map(str, sorted({*_BATCH_SIZES, size or 1}))]
    bound(
        st.selectbox,
        t("ui.field.batch_size"),
        "batch_size",
        str(size or every_row),
        lambda chosen: edit(batch_size=None if chosen == every_row else chosen),
        options=sizes,
        accept_new_options=True,
        help=t("ui.help.batch_size"),
        **more,
    )


def layers(settings: Settings, edit: Edit = state.edit) -> None:
    hidden = settings.hidden

    def put(index: int, *replacement: Dense) -> None:
        edit(hidden=(*hidden[:index], *replacement, *hidden[index + 1 :]))

    def row(index: int, layer: Dense) -> None:
        bound(
            st.number_input,
            t("ui.layers.units", number=index + 1),
            f"units{index}",
            layer.units,
            lambda units: put(index, replace(layer, units=units)),
            min_value=1,
            max_value=limits.MAX_UNITS,
            width=150,
        )
        bound(
            st.selectbox,
            t("ui.field.activation"),
            f"activation{index}",
            layer.activation,
            lambda activation: put(index, replace(layer, activation=activation)),
            options=choices(Dense, "activation"),
            format_func=_namer("activation"),
            filter_mode=None,
            help=t("ui.help.activation"),
            width=150,
        )
        st.button(t("ui.layers.remove"), key=f"remove{index}", on_click=put, args=(index,))

    st.caption(t("ui.help.hidden"))
    for index, layer in enumerate(hidden):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            row(index, layer)
    added = hidden[-1] if hidden else Dense(8, "tanh")
    st.button(
        t("ui.layers.add"),
        icon=":material/add:",
        key="add-layer",
        on_click=put,
        args=(len(hidden), added),
        disabled=len(hidden) >= limits.MAX_LAYERS,
    )


def _namer(name: str) -> Callable[[str], str]:
    owner = Dense if name == "activation" else Settings
    return {value: plain(f"ui.choice.{name}.{value}") for value in choices(owner, name)}.__getitem__
