"""A widget for each control that lab/controls describes."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from engine import InputError, Settings
from lab.controls.fields import Control, Row, changes, rows_of

from .. import state
from ..text import language, plain, say
from .widgets import bound

type Edit = Callable[..., Any]
type Apply = Callable[[str, Any], Any]


def field(name: str, settings: Settings, edit: Edit = state.edit, **more: Any) -> None:
    """`edit` is called with the changes, as keywords."""

    def apply(control: str, value: Any) -> None:
        try:
            edit(**changes(settings, control, value))
        except InputError as problem:
            state.refuse(problem)

    if not state.is_hidden(name):
        lay_out(rows_of(name, settings), apply, **more)


def lay_out(rows: Sequence[Row], apply: Apply, **more: Any) -> None:
    """`apply` is called with a control's name and its new value."""
    for row in rows:
        if len(row) == 1:
            _widget(row[0], apply, more)
            continue
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            for control in row:
                _widget(control, apply, more)


def _widget(control: Control, apply: Apply, given: dict[str, Any]) -> None:
    label, key = say(control.label), control.name.replace(".", "-")
    more: dict[str, Any] = {"help": control.help and say(control.help), "disabled": control.disabled} | given
    if control.kind == "button":
        icon = "add" if control.name == "hidden.add" else "close"
        more |= {"icon": f":material/{icon}:", "type": "tertiary", "width": "content"}
        st.button(label, key=key, on_click=apply, args=(control.name, None), **more)
        return
    # Widgets get the options' labels, since None and typed text cannot stand among their values.
    values = {option.label.sentence(language()): option.value for option in control.options}
    labels = {value: text for text, value in values.items()}
    widget: Callable[..., Any] = st.toggle
    shown = labels.get(control.value, control.value)
    # The engine checks every range, and says what is wrong.
    if control.stride:
        widget = st.number_input
        more |= {"step": control.stride, "format": "%d" if isinstance(control.stride, int) else "%g"}
    elif control.kind == "number":
        widget, shown, values = st.text_input, "" if shown is None else f"{shown:.15g}", {"": None}
        more |= {"placeholder": control.unset and control.unset.sentence(language()), "autocomplete": "off"}
    elif control.kind == "choice":
        widget = st.selectbox
        more |= {"options": list(values)}
        more |= {"accept_new_options": True} if control.takes_others else {"filter_mode": None}
    elif control.kind == "stops":
        widget, more = st.select_slider, more | {"options": list(values)}
    elif control.kind == "several":
        widget, shown = st.multiselect, [labels[one] for one in control.value]
        more |= {
            "options": list(values),
            "placeholder": plain("controls.nothing_chosen"),
            "select_all": False,
        }

    def chosen(picked: Any) -> None:
        several = isinstance(picked, list)
        apply(control.name, [values[text] for text in picked] if several else values.get(picked, picked))

    bound(widget, label, key, shown, chosen, **more)
