"""Lays out the Lessons page: any part of any lesson, on a student's screen or on the projector."""

from dataclasses import replace
from functools import partial
from string import ascii_uppercase
from typing import Any

from engine.work import finish

from .. import address
from ..controls.fields import labelled
from ..lessons import contents, controls, narration, progress, shows, snippets
from ..lessons.lesson import Challenge, Question
from ..lessons.narration import Narration, Verdict
from ..lessons.place import Place, edited, locate
from ..lessons.text import Prose
from ..player import events
from . import lesson_list, widgets
from .dialogs import dialog_button
from .lesson_list import go, link_to
from .nodes import Content, Node, node
from .paths import link
from .visit import Handler, Visit

# The pixels of the window that the player leaves to the rest of the page.
RESERVE, CONTROLS_RESERVE = 185, 65
_COLOURS = {"right": "green", "met": "green", "answer": "blue", "unmet": "orange"}


def page(visit: Visit) -> Content:
    place, problems = locate(visit.session, visit.query)
    warnings = [node("p.alert.orange", visit.say(labelled(problem))) for problem in problems]
    return node("div.messages", warnings), _part(visit, place) if place else lesson_list.page(visit)


def _part(visit: Visit, place: Place) -> Node:
    rows = controls.rows(visit.session, place.part, place.edits)
    settings = node("div.lesson-controls", widgets.rows(visit, rows, partial(_edit, visit, place)))
    # A challenge is about its controls, so there they stay in view.
    is_folded = visit.is_projector and not isinstance(place.part, Challenge)
    player = _player(visit, place, RESERVE + CONTROLS_RESERVE * bool(rows and not is_folded))
    below: Content = _sources(visit, place)
    if visit.is_projector:
        tucked = node(
            "details",
            node("summary", visit.say("lessons.button.more")),
            settings if is_folded else None,
            below,
        )
        below = node("div.more", tucked, node("span.note", visit.say("lessons.note.clicker")))
    return node(
        "div.lesson",
        _title_bar(visit, place),
        node("div.words", _words(visit, place), aria_live="polite"),
        node("div.live", None if is_folded else settings, player, below),
    )


def _title_bar(visit: Visit, place: Place) -> Node:
    tabs = [
        link_to(
            visit,
            "a",
            f"part.{tab.place.index}",
            tab.place,
            visit.say(tab.label),
            aria_current=tab.place.index == place.index and "step",
        )
        for tab in contents.tabs(visit.session, place.lesson)
    ]
    return node(
        "div.lesson-title",
        node("h1", contents.heading(visit.session, place.lesson)),
        node("nav", tabs, link_to(visit, "a.all", "all-lessons", None, visit.say("lessons.button.all"))),
    )


def _edit(visit: Visit, place: Place, control: str, value: Any) -> None:
    go(visit, edited(visit.session, place, control, value))
    visit.stage.cue(controls.cue_after(place.part, control))


def _player(visit: Visit, place: Place, reserve: int) -> Node:
    session, rate = visit.session, controls.rate_control(visit.session, place.part, place.edits)

    def new_rate(event: events.Event) -> None:
        chosen, cue = controls.new_rate(place.part, place.edits, event)
        _edit(visit, place, "learning_rate", chosen)
        visit.stage.cue(cue)

    def forward(_: object) -> None:
        if finish(narration.narrating(session, place, ended=True)).is_done:
            go(visit, narration.onward(session, place)[1])
        else:
            _disclose(visit, place)

    handlers: dict[str, Handler] = {
        "next": forward,
        "previous": lambda _: go(visit, narration.back(session, place)),
    }
    return visit.player(
        shows.show(session, place, visit.stage.ghost_of(session, place.experiment)),
        (place.key, place.experiment),
        None,
        handlers | ({"rate": new_rate} if rate else {}),
        rate=rate,
        reserve=reserve,
        # A lesson's own run waits for the prediction. A student's change replays at once.
        autoplay=bool(place.edits),
    )


def _disclose(visit: Visit, place: Place) -> None:
    go(visit, narration.disclosed(visit.session, place))
    if isinstance(place.part, Challenge):
        visit.stage.cue(events.REPLAY)


def _words(visit: Visit, place: Place) -> Content:
    session, ended = visit.session, visit.stage.has_ended
    prediction = progress.answer_to(session, place.lesson, place.part).prediction
    key = "narration", tuple(visit.query.items()), session.language, ended, prediction
    told = visit.result(key, narration.narrating(session, place, ended))
    if told is None:
        # While a run is being judged, the words from before its end stay.
        waiting = visit.progress("card.working")
        return (
            _narrated(visit, place, finish(narration.narrating(session, place, False)), waiting)
            if ended
            else waiting
        )
    return _narrated(visit, place, told, _verdict(visit, told.verdict) if told.verdict else None)


def _narrated(visit: Visit, place: Place, told: Narration, verdict: Node | None) -> Content:
    label, following = narration.onward(visit.session, place)
    is_due = visit.stage.has_ended and isinstance(place.part, Question)
    disclose = partial(_disclose, visit, place)
    return (
        None if place.revealed and visit.is_projector else node("div.intro", _prose(told.intro)),
        node("div.asking", _prose(told.asking)),
        _choices(visit, place, told) if told.choices else None,
        verdict,
        [node("p.note", visit.say(note)) for note in told.notes],
        node(
            "div.remedy",
            None
            if told.is_done
            else visit.button("disclose", narration.disclosing_label(place), disclose, "primary" * is_due),
            visit.button("onward", label, partial(go, visit, following), "primary" * told.is_done),
            visit.button(
                "reset", "lessons.button.reset", partial(go, visit, replace(place, edits={})), "quiet"
            )
            if place.edits
            else None,
        ),
    )


def _prose(prose: Prose) -> list[Node]:
    return [
        node("p", [node("strong", one.text) if one.bold else one.text for one in spans]) for spans in prose
    ]


def _choices(visit: Visit, place: Place, told: Narration) -> Node:
    if visit.is_projector:
        # For a show of hands. A radio button would keep the clicker's keys to itself.
        lettered = zip(ascii_uppercase, told.choices.values(), strict=False)
        return node(
            "div.choices",
            [node("p", node("span.badge.blue", letter), " ", text) for letter, text in lettered],
        )

    def predict(choice: str) -> None:
        if choice in told.choices:
            progress.predict(visit.session, place.lesson, place.part, choice)

    common = {
        "type": "radio",
        "name": "prediction",
        "data_on": visit.on("predict", predict),
        "disabled": told.is_final,
    }
    return node(
        "fieldset.choices",
        node("legend.note", visit.say("lessons.note.final" if told.is_final else "lessons.note.predict")),
        [
            node("label", node("input", value=name, checked=name == told.prediction, **common), text)
            for name, text in told.choices.items()
        ],
    )


def _verdict(visit: Visit, verdict: Verdict) -> Node:
    return node(
        f"div.verdict.{_COLOURS[verdict.kind]}",
        node("p.heading", visit.say(verdict.heading)),
        [node("p", visit.say(remark)) for remark in verdict.remarks],
        [node("p", "✓ " if check.is_met else "✗ ", visit.say(check.words)) for check in verdict.checks],
        _prose(verdict.prose),
    )


def _sources(visit: Visit, place: Place) -> Node:
    part, query = place.part, address.to_experiment(visit.session, visit.query, place.experiment)
    opening = visit.on("to-playground", lambda _: visit.go("playground", query))
    has_lab = isinstance(part, Question) and part.lab
    return node(
        "div.sources",
        dialog_button(visit, "code", "lessons.button.code", partial(_code, visit, place))
        if place.lesson.code
        else None,
        dialog_button(visit, "lab", "lessons.button.lab", partial(_lab, visit, place)) if has_lab else None,
        node(
            "a.button",
            visit.say("lessons.button.playground"),
            href=link("playground", query),
            data_on=opening,
        ),
        lesson_list.hand_in_button(visit),
    )


def _code(visit: Visit, place: Place) -> Content:
    return node("p", visit.say("lessons.note.code")), [
        (
            node("p", node("strong", visit.say(one.title)), " ", node("code.note", one.file)),
            node("formula", latex=one.formula),
            node("pre", one.code),
        )
        for one in map(snippets.snippet, place.lesson.code)
    ]


def _lab(visit: Visit, place: Place) -> Content:
    assert isinstance(place.part, Question)
    header, *rows = finish(narration.beside_the_lab(visit.session, place.part))
    lines = [
        node("tr", [node(kind, cell) for cell in row])
        for kind, some in (("th", [header]), ("td", rows))
        for row in some
    ]
    return node("p", visit.say("lessons.note.lab")), node("table", lines)
