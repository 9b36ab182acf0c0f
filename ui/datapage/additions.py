"""Derived inputs, the log target, and a way to take back each remedy in the data."""

from functools import partial

import streamlit as st

from engine import Dataset, Derived, Experiment, Settings
from engine.experiment import Source
from lab.built_in_names import translated
from lab.datapage import additions, changing

from .. import state
from ..controls import fields
from ..controls.widgets import bound
from ..text import language, say, t
from . import file_changes

_edit = partial(file_changes.later, changing.change_settings)


def draw(experiment: Experiment, data: Dataset | None) -> None:
    """`data` is None if the link makes no run. What is in the way can still be taken out."""
    settings = experiment.settings
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if data and additions.numbers(data) and not state.is_hidden("derived"):
            with st.popover(t("datapage.derived.add"), icon=":material/add:"), st.container(width=340):
                _new_term(settings, data)
        if settings.log_target or (data and not data.classes):
            fields.field("log_target", settings, _edit)
    if settings.derived and not state.is_hidden("derived"):
        bound(
            st.multiselect,
            t("ui.field.derived"),
            f"derived-{hash(settings.derived)}",
            list(range(len(settings.derived))),
            lambda kept: _edit(derived=tuple(settings.derived[place] for place in kept)),
            options=range(len(settings.derived)),
            format_func=[
                translated(data, one.name, language()) if data else one.name for one in settings.derived
            ].__getitem__,
            wrap=True,
        )
    if not state.is_hidden("dataset"):
        _remedies(experiment.source)


def _new_term(settings: Settings, data: Dataset) -> None:
    st.caption(t("ui.help.derived"))
    kind = st.selectbox(
        t("datapage.derived.kind"), additions.KINDS, format_func=additions.formula, filter_mode=None
    )
    shown = partial(translated, data, language=language())
    column, times = (
        st.selectbox(t("datapage.derived.column"), additions.numbers(data), format_func=shown),
        None,
    )
    if kind == "product":
        times = st.selectbox(
            t("datapage.derived.times"),
            [name for name in data.inputs if name != column] or [column],
            format_func=shown,
        )
    term = Derived(kind, column, times)
    st.button(
        t("datapage.derived.use", name=shown(term.name)),
        key="add-derived",
        type="primary",
        disabled=any(map(term.is_same, settings.derived)),
        on_click=partial(_edit, derived=(*settings.derived, term)),
    )


def _remedies(source: Source) -> None:
    for place, remedy in enumerate(additions.remedies(source)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(say(remedy.sentence), width="content")
            undo = partial(file_changes.later, changing.change, **remedy.undoing)
            st.button(
                t("datapage.remedy.undo"), f"undo-remedy-{place}", icon=":material/undo:", on_click=undo
            )
