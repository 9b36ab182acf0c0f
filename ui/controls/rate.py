"""The learning rate: a log slider with the stable limit on it, a box to type in, and a suggestion."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

import engine
from engine import Experiment, InputError, Run, Settings
from engine.checking import checked
from engine.diagnosis import suggesting_rate
from engine.messages import format_number
from engine.settings import HIGHEST_RATE
from engine.stability import is_exact
from lab import limits
from lab.session import family

from .. import state
from ..text import t
from ..visitors import visitor
from .widgets import bound

STOPS = [float(f"{digit}e{power}") for power in range(-15, 3) for digit in (1, 2, 5)] + [HIGHEST_RATE]


def set_rate(rate: float) -> None:
    """A new rate is a new run from the start, so changes made on the way no longer apply."""
    state.edit(learning_rate=rate, rate_changes=())


def slider(
    experiment: Experiment, run: Run | None, apply: Callable[[float], Any] = set_rate, show_limit: bool = True
) -> None:
    rate = experiment.settings.learning_rate
    stops, limit = sorted({*STOPS, rate}), stable_limit(experiment, run) if run and show_limit else None
    label, style = t("ui.field.learning_rate"), ""
    if run and limit:
        exact = is_exact(run.data, run.settings)
        label = t("ui.rate.with_limit" if exact else "ui.rate.with_caution", limit=limit)
        place = np.interp(math.log(limit), np.log(stops), np.linspace(0, 100, len(stops)))
        style = f"--limit:{place:.1f}%;--danger:{'#d6246e' if exact else '#e69f00'}"
    with st.container(key="rate-slider", gap=None):
        bound(
            st.select_slider,
            label,
            "rate",
            rate,
            apply,
            options=stops,
            format_func=_written,
            help=t("ui.help.learning_rate"),
        )
        st.html(f"<style>.st-key-rate-slider{{{style}}}</style>")


def box(experiment: Experiment, apply: Callable[[float], Any] = set_rate) -> None:
    def typed(text: str) -> None:
        try:
            limits.check_rate(rate := checked(Settings, "learning_rate", text.strip()), STOPS[0])
            apply(rate)
        except InputError as problem:
            state.refuse(problem)

    bound(
        st.text_input,
        t("ui.rate.typed"),
        "typed-rate",
        _written(experiment.settings.learning_rate),
        typed,
        width=96,
        autocomplete="off",
    )


def suggestion(experiment: Experiment) -> float | None:
    """A rate that works, found by a sweep. None if the visitor stopped the search."""
    data, plain = visitor().dataset(experiment.source), experiment.changed(learning_rate=1.0, rate_changes=())
    return visitor().computed(
        experiment.source,
        ("suggestion", plain),
        suggesting_rate(data, plain.settings),
        t("ui.rate.searching"),
    )


def stable_limit(experiment: Experiment, run: Run) -> float | None:
    plain = family(experiment.changed(learning_rate=1.0))
    (limit,) = visitor().remembered(
        experiment.source, ("limit", plain), lambda: [engine.stable_rate(run.data, plain.settings)], 3000
    )
    return limit if limit and math.isfinite(limit) else None


def _written(rate: float) -> str:
    return format_number(rate, 6).replace(",", "")
