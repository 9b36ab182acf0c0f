"""The words beside the run: a question and its answer, or a challenge and its verdict."""

from functools import partial
from string import ascii_uppercase

import streamlit as st
from markupsafe import Markup

from lab.lessons import progress
from lab.lessons.narration import Narration, Verdict
from lab.lessons.place import Place
from lab.lessons.text import Prose, Span

from .. import card, state
from ..controls.widgets import bound
from ..text import literal, say, t
from ..visitors import visitor

_LOOKS = {
    "right": ("green", "check_circle"),
    "answer": ("blue", "lightbulb"),
    "met": ("green", "trophy"),
    "unmet": ("orange", "flag"),
}


def draw(place: Place, said: Narration) -> None:
    # On the projector, the answer needs the room.
    if not (said.verdict and state.is_projector()):
        _prose(said.intro)
    _prose(said.asking, "lesson-asking")
    if said.choices:
        _choices(place, said)
    if said.verdict:
        _verdict(said.verdict)
    if said.notes:
        st.info("\n\n".join(map(say, said.notes)))


def announce(verdict: Verdict | None) -> None:
    """A challenge is judged while the student looks at the charts, which on a phone lie under these words."""
    if verdict and verdict.kind in ("met", "unmet"):
        card.announce(verdict.heading, _LOOKS[verdict.kind][0], "lesson-words")
    else:
        card.announce(None, place="lesson-words")


def _prose(prose: Prose, kind: str = "") -> None:
    """As HTML with every character escaped, since a teacher's text must never meet a Markdown renderer."""

    def span(one: Span) -> Markup:
        return Markup("<strong>{}</strong>" if one.bold else "{}").format(one.text)

    paragraphs = Markup().join(Markup("<p>{}</p>").format(Markup().join(map(span, one))) for one in prose)
    if prose:
        st.html(str(Markup('<div class="lesson-prose {}">{}</div>').format(kind, paragraphs)))


def _choices(place: Place, said: Narration) -> None:
    choices = {name: literal(text) for name, text in said.choices.items()}
    if state.is_projector():
        # For a show of hands. A radio button would keep the clicker's keys to itself.
        for letter, text in zip(ascii_uppercase, choices.values(), strict=False):
            st.markdown(f":blue-background[**{letter}**] {text}")
        return
    bound(
        st.radio,
        t("lessons.note.final" if said.is_final else "lessons.note.predict"),
        f"prediction-{place.key}",
        said.prediction,
        partial(progress.predict, visitor(), place.lesson, place.part),
        options=list(choices),
        format_func=choices.get,
        disabled=said.is_final,
    )


def _verdict(verdict: Verdict) -> None:
    colour, icon = _LOOKS[verdict.kind]
    with st.container(key=f"lesson-verdict-{verdict.kind}", gap="xsmall"):
        st.markdown(f":{colour}[:material/{icon}: **{say(verdict.heading)}**]")
        for remark in verdict.remarks:
            st.markdown(say(remark))
        for check in verdict.checks:
            mark = ":green[:material/check:]" if check.is_met else ":red[:material/close:]"
            st.markdown(f"{mark} {say(check.words)}")
        _prose(verdict.prose)
