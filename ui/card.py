"""The card under the player: how the run ended, why, and a fix that has been tried."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine import BuiltIn, Diagnosis, Experiment, Run
from engine.diagnosis import diagnosing, homemade_trials

from . import player, state
from .text import say, t
from .visitors import visitor

BADGES: dict[str, tuple[Any, str]] = {
    "converged": ("green", ":material/check_circle:"),
    "improving": ("blue", ":material/trending_down:"),
    "stalled": ("orange", ":material/pause_circle:"),
    "oscillating": ("orange", ":material/waves:"),
    "diverged": ("red", ":material/explosion:"),
}


def diagnosis_of(experiment: Experiment) -> Diagnosis | None:
    """Made once for everybody who runs this experiment. None if the visitor stopped it."""
    work = diagnosing(visitor().run(experiment))
    return visitor().computed(experiment.source, ("diagnosis", experiment), work, t("card.working"))


def introduce(experiment: Experiment) -> None:
    """The card until playback has ended."""
    if isinstance(source := experiment.source, BuiltIn):
        st.markdown(t(f"datasets.{source.name}.teaches"))
        st.markdown(t("card.hint_hidden" if "hide" in st.query_params else "card.hint"))
        st.caption(t(f"datasets.{source.name}.credit"))
    _undo_button(experiment)


def draw(experiment: Experiment, player_key: str) -> None:
    if (diagnosis := diagnosis_of(experiment)) is None:
        return
    color, icon = BADGES[diagnosis.outcome]
    badge = f":{color}-badge[{icon} {t(f'card.outcome.{diagnosis.outcome}')}]"
    st.markdown(f"{badge} {say(diagnosis.summary)}")
    causes = [f"**{say(cause.heading).rstrip('.')}.** {say(cause.message)}" for cause in diagnosis.causes]
    if causes:
        st.markdown(causes[0])
    elif isinstance(experiment.source, BuiltIn) and "hide" not in st.query_params:
        st.markdown(t("card.hint_next"))
    with st.container(horizontal=True, vertical_alignment="center"):
        if diagnosis.drop_columns:
            left_out = (*experiment.source.left_out, *diagnosis.drop_columns)
            without = Experiment(
                replace(experiment.source, left_out=left_out), experiment.settings.changed(start=None)
            )
            _remedy(t("card.drop", columns=diagnosis.drop_columns), experiment, without)
        elif diagnosis.fix:
            _remedy(t("card.apply"), experiment, replace(experiment, settings=diagnosis.fix))
        if diagnosis.fix_message:
            st.markdown(say(diagnosis.fix_message), width="stretch")
        if len(causes) > 1:
            with st.popover(t("card.other_causes", count=len(causes) - 1)), st.container(width=480):
                st.markdown("\n\n".join(causes[1:]))
        if trace := diagnosis.trace:
            with st.popover(t("card.trace")), st.container(width=480):
                st.markdown("\n".join(f"1. {say(message)}" for message in trace.messages))
                st.button(
                    t("card.go_to_step", step=trace.step),
                    on_click=player.seek,
                    args=(player_key, trace.step),
                )
        _undo_button(experiment)


def _remedy(label: str, failed: Experiment, mended: Experiment) -> None:
    def apply() -> None:
        if state.open_experiment(mended):
            st.session_state.fixed = failed, mended

    st.button(label, type="primary", icon=":material/build:", key="fix", on_click=apply)


def _undo_button(experiment: Experiment) -> None:
    failed, mended = st.session_state.get("fixed", (None, None))
    if mended == experiment:

        def undo() -> None:
            state.open_experiment(failed)

        st.button(t("card.undo"), icon=":material/undo:", key="undo", on_click=undo)


def homemade(experiment: Experiment, run: Run) -> None:
    """Our safe defaults hide a learner's bug, so this tries their table and rate without them."""
    st.markdown(t("card.homemade.about", rate=run.settings.learning_rate))
    work = homemade_trials(run.data, run.settings)
    trials = visitor().computed(experiment.source, ("homemade", experiment), work, t("card.homemade.working"))
    if trials is None:
        return
    if not any(trial.failed for trial in trials):
        st.success(t("card.homemade.none"))
    for trial in sorted(trials, key=lambda trial: not trial.failed):
        st.markdown(
            f"{':red[:material/cancel:]' if trial.failed else ':green[:material/check:]'} {say(trial.message)}"
        )
        if trial.failed:
            st.code(trial.repair, "python", wrap_lines=True)
