"""Lays out the card under the player. lab/card.py decides what it says and offers."""

from functools import partial

import streamlit as st

from engine import Experiment, Message, Run
from engine.diagnosis import own_code_checks
from lab import card
from lab.badges import Badge
from lab.player.events import after_fix

from . import components, jobs, player, programs, state
from .controls.tools import tool
from .text import language, say, t
from .visitors import visitor


def badge(shown: Badge) -> str:
    """As Markdown."""
    return f":{shown.colour}-badge[:material/{shown.icon}: {say(shown.label)}]"


def introduce(experiment: Experiment, has_ended: bool) -> None:
    introduction = card.introduction(experiment, "hide" not in st.query_params, has_ended)
    with st.container(horizontal=True):
        with st.container(gap="xsmall"):
            for sentence in introduction.sentences:
                st.markdown(say(sentence))
            if introduction.credit:
                st.caption(say(introduction.credit))
        with st.container(key="verdict-actions", width="content"):
            _undo_button(experiment)


def draw(experiment: Experiment, player_key: str, side_by_side: bool = False) -> card.Card | None:
    """Returns None if the visitor stopped the diagnosis."""
    work = card.diagnosis_of(visitor(), experiment)
    if (diagnosis := jobs.run_visibly(work, t("card.working"), ("diagnosis", experiment))) is None:
        return None
    run = visitor().run(experiment)
    shown = card.card_of(experiment, run, diagnosis, side_by_side, "hide" not in st.query_params)
    causes = [f"**{say(one.heading).rstrip('.')}.** {say(one.evidence)}" for one in shown.findings]
    with st.container(horizontal=True):
        with st.container(gap="xsmall"):
            st.markdown(" ".join([badge(shown.badge), *map(say, shown.sentences)]))
            for words in (*causes[:1], *map(say, filter(None, [shown.invitation, shown.fix_message]))):
                st.markdown(words)
        with st.container(key="verdict-actions", width="content", gap="xxsmall"):
            if shown.fix:
                _fix_button(shown.fix, experiment, player_key)
                tool(
                    t("card.fix_in_code"),
                    "code",
                    "fix-in-code",
                    partial(programs.fix_in_code, experiment, shown),
                )
            _details(shown, causes[1:], player_key)
            _undo_button(experiment)
    return shown


def announce(word: Message | None, colour: str = "blue", place: str = "card") -> None:
    """For a screen reader, and on a phone as a way to the container whose key is `place`.

    Call it on every run, with or without a word.
    """
    data = {"word": word and word.sentence(language()), "colour": colour, "place": place}
    components.mount("verdict", "verdict-word", data)


def _details(shown: card.Card, other_causes: list[str], player_key: str) -> None:
    if other_causes:
        with (
            st.popover(t("card.other_causes", count=len(other_causes)), type="tertiary"),
            st.container(width=480),
        ):
            st.markdown("\n\n".join(other_causes))
    if trace := shown.trace:
        with st.popover(t("card.trace"), type="tertiary"), st.container(width=480):
            st.markdown("\n".join(f"1. {say(message)}" for message in trace.messages))
            st.button(
                t("card.go_to_step", step=trace.step), on_click=player.seek, args=(player_key, trace.step)
            )


def _fix_button(button: card.Button, failed: Experiment, player_key: str) -> None:
    def apply() -> None:
        if state.open_experiment(button.target):
            st.session_state.fixed = failed, button.target
            player.cue(player_key, after_fix(failed, button.target))

    st.button(say(button.label), type="primary", icon=f":material/{button.icon}:", key="fix", on_click=apply)


def _undo_button(experiment: Experiment) -> None:
    if button := card.undo_button(experiment, st.session_state.get("fixed")):

        def undo() -> None:
            state.open_experiment(button.target)

        st.button(say(button.label), icon=f":material/{button.icon}:", key="undo", on_click=undo)


def own_code(experiment: Experiment, run: Run) -> None:
    """Our safe defaults hide a learner's bug, so this tries their table and rate without them."""
    st.markdown(t("card.own_code.about", rate=run.settings.learning_rate))
    work = own_code_checks(run.data, run.settings)
    trials = visitor().computed(experiment.source, ("own_code", experiment), work, t("card.own_code.working"))
    if trials is None:
        return
    if not any(trial.failed for trial in trials):
        st.success(t("card.own_code.none"))
    for trial in sorted(trials, key=lambda trial: not trial.failed):
        st.markdown(
            f"{':red[:material/cancel:]' if trial.failed else ':green[:material/check:]'} {say(trial.message)}"
        )
        if trial.failed:
            st.code(trial.repair, "python", wrap_lines=True)
    programs.bring_in()
