"""The words beside the run: a question and its answer, or a challenge and its verdict."""

import math
from dataclasses import replace

import streamlit as st

from engine import Experiment, Message
from lab.lessons.facts import Facts, measuring
from lab.lessons.lesson import Challenge, Question, Stage

from .. import jobs, state
from ..controls.widgets import bound
from ..text import t
from ..visitors import visitor
from .place import Place, go


def facts_of(stage: Stage, experiment: Experiment, in_full: bool = True) -> Facts | None:
    """Measured once for everybody. None if the visitor stopped it."""
    measures = stage.measures if in_full else ()
    work = measuring(visitor().run(experiment), measures)
    return visitor().computed(experiment.source, ("facts", experiment, measures), work, t("card.working"))


def own_facts(stage: Stage) -> Facts | None:
    """All that a stage's words can name, from its own run: they stay true whatever the controls say."""
    found = facts_of(stage, stage.experiment)
    if found and isinstance(stage, Challenge):
        return found | stage.goal
    if found and isinstance(stage, Question) and stage.other:
        other = facts_of(stage, stage.other)
        return found | {f"other_{name}": value for name, value in other.items()} if other else None
    return found


def question(place: Place, stage: Question, facts: Facts, ended: bool) -> None:
    predictions, where = st.session_state.setdefault("predictions", {}), place.words("question")
    if not (place.revealed and state.is_projector()):
        st.markdown(t(place.words("intro"), **facts))
    st.markdown(f"**{t(where, **facts)}**")
    if place.revealed:
        with st.container(key="lesson-answer", gap="xsmall"):
            _verdict(stage.prediction.outcome(facts), predictions.get(where))
            st.markdown(t(place.words("answer"), **facts))
    else:
        choices = {choice: t(f"lessons.choice.{choice}") for choice in stage.prediction.choices}
        if state.is_projector():
            # For a show of hands. A radio button would keep the clicker's keys to itself.
            for letter, choice in zip("ABCD", choices.values(), strict=False):
                st.markdown(f":blue-background[**{letter}**] {choice}")
        else:
            bound(
                st.radio,
                t("lessons.note.predict"),
                where,
                predictions.get(where),
                lambda choice: predictions.update({where: choice}),
                options=list(choices),
                format_func=choices.get,
            )
    if place.edits:
        _own_settings(place, ended)


def _verdict(outcome: str, predicted: str | None) -> None:
    words = {"outcome": Message(f"lessons.choice.{outcome}")}
    if predicted == outcome:
        st.markdown(f":green[:material/check_circle: **{t('lessons.note.right', **words)}**]")
        return
    st.markdown(f":blue[:material/lightbulb: **{t('lessons.note.outcome', **words)}**]")
    if predicted:
        st.caption(t("lessons.note.predicted", predicted=Message(f"lessons.choice.{predicted}")))


def _own_settings(place: Place, ended: bool) -> None:
    note = t("lessons.note.edited")
    if ended and (facts := facts_of(place.stage, place.experiment, in_full=False)):
        note += f"\n\n{_summary(facts, 'lessons.note.yours')}"
    st.info(note)


def _summary(facts: Facts, code: str) -> str:
    blew_up = facts["diverged_at"] is not None or not math.isfinite(facts["cost"])
    step = facts["steps"] if facts["diverged_at"] is None else facts["diverged_at"]
    return t("lessons.note.yours_diverged", step=step) if blew_up else t(code, **facts)


def challenge(place: Place, stage: Challenge, facts: Facts, ended: bool) -> None:
    st.markdown(f"**{t(place.words('task'), **facts)}**")
    if not place.keeps_to_controls:
        st.info(t("lessons.note.other_settings"))
    elif not ended:
        st.markdown(t("lessons.note.unchecked"))
    elif measured := facts_of(stage, place.experiment):
        attempt = measured | stage.goal
        untested = place.stage.experiment.settings.test_fraction and not attempt["test_rows"]
        result = t("lessons.note.no_test_rows") if untested else _summary(attempt, place.words("result"))
        if stage.is_met(attempt):
            success = t(place.words("success"))
            st.success(f"**{t('lessons.note.met')}** {result}\n\n{success}", icon=":material/trophy:")
        else:
            st.warning(f"**{t('lessons.note.unmet')}** {result}")


def is_done(place: Place) -> bool:
    """Whether a question has its answer on screen, or a challenge is met by a run that has played.

    Callbacks ask this, so it shows no progress: an element drawn from a callback would remount the player.
    """
    stage = place.stage
    if not isinstance(stage, Challenge):
        return place.revealed
    work = measuring(visitor().run(place.experiment), stage.measures)
    return place.keeps_to_controls and bool(stage.is_met(jobs.run(work) | stage.goal))


def disclose(place: Place) -> None:
    """From a callback: show a question's answer, or a challenge's solution."""
    if isinstance(place.stage, Challenge):
        go(Place(place.lesson, place.index).edited(**place.stage.solution))
    else:
        go(replace(place, revealed=True))
