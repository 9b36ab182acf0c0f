"""Lays out the Playground: a rail of settings, the player, and the card."""

from dataclasses import replace
from functools import partial
from typing import Any

from engine import Experiment, InputError, Message, Run, Upload
from engine.stored import links
from engine.wording import as_is

from .. import address, edits, sharing
from ..controls import datasets, fields, rate
from ..controls.fields import Option
from ..controls.groups import Group, folded_label, groups
from ..player import events, single_run
from ..session import family
from . import card_view, widgets
from .dialogs import dialog_button, share_button
from .nodes import Content, Node, node
from .visit import Handler, Visit

# The pixels of the window that the player leaves to the header and the card.
RESERVE, PROJECTOR_RESERVE = 205, 265


def page(visit: Visit) -> Content:
    if completed := address.completed(visit.session, visit.query):
        visit.arrive(visit.page, completed)
        visit.history = visit.history or "replace"
    experiment = visit.experiment
    try:
        run = visit.session.run(experiment)
    except InputError as problem:
        why = node("div.stage", node("p.alert.orange", visit.say(fields.labelled(problem))))
        return node("div.playground", _rail(visit, experiment, None), why)
    player = _player(visit, experiment)
    is_folded = visit.is_projector and not visit.is_rail_open
    return (
        node("p.alert.orange", visit.say("site.no_twin")) if "landscape" in visit.query else None,
        node(
            "div.playground.folded" if is_folded else "div.playground",
            node("div.rail", _fold(visit, experiment)) if is_folded else _rail(visit, experiment, run),
            player,
            _card(visit, experiment),
        ),
    )


def _rail(visit: Visit, experiment: Experiment, run: Run | None) -> Node:
    def use(name: str, value: Any) -> None:
        visit.make(fields.edited(visit.session, experiment, name, value))

    normalization = (
        [] if visit.hides("normalization") else fields.rows_of("normalization", experiment.settings)
    )
    return node(
        "div.rail",
        _fold(visit, experiment) if visit.is_projector else None,
        node("div.open", _picker(visit, experiment), widgets.rows(visit, normalization, use)),
        [_group(visit, group, use) for group in groups(experiment, run, visit.query)],
        None if run is None else _tools(visit, experiment),
    )


def _fold(visit: Visit, experiment: Experiment) -> Node:
    toggle = partial(setattr, visit, "is_rail_open", not visit.is_rail_open)
    return visit.button("fold", folded_label(experiment), toggle, "quiet.fold")


def _picker(visit: Visit, experiment: Experiment) -> list[Node]:
    """The teacher's tables come first."""
    if visit.hides("dataset"):
        return []
    listed = {table.path: table for table in visit.session.contents.tables if table.is_listed}
    control, source = datasets.control(experiment), experiment.source
    own = [Option(path, as_is(one.source.file)) for path, one in listed.items()]
    if isinstance(source, Upload):
        alike = (
            path
            for path, one in listed.items()
            if (one.source.digest, one.source.file) == (source.digest, source.file)
        )
        control = replace(control, value=next(alike, links.UPLOAD))
        if control.value == links.UPLOAD:
            own.insert(0, Option(links.UPLOAD, Message("ui.upload.listed", file=source.file)))

    def pick(_: str, name: str) -> None:
        visit.open(listed[name].experiment if name in listed else datasets.chosen(name, experiment))

    return widgets.rows(visit, [(replace(control, options=(*own, *control.options)),)], pick)


def _group(visit: Visit, group: Group, use: widgets.Apply) -> Node:
    summary = node("span.note", " · ".join(map(visit.plain, group.summary)))
    head = node("summary", node("strong", visit.say(group.title)), summary)
    return node("details.group", head, widgets.rows(visit, group.rows, use), data_key=group.name)


def _tools(visit: Visit, experiment: Experiment) -> Node:
    return node(
        "div.tools",
        share_button(visit, sharing.query_of([experiment])),
        dialog_button(
            visit, "own_code", "card.own_code.button", partial(card_view.own_code, visit, experiment)
        ),
    )


def _player(visit: Visit, experiment: Experiment) -> Node:
    handlers: dict[str, Handler] = dict.fromkeys(events.offered(visit.query), partial(_react, visit))
    if suggests := not visit.hides("suggest"):
        handlers["suggest"] = lambda _: setattr(visit, "is_suggesting", True)
    ghost = visit.stage.ghost_of(visit.session, experiment)
    return visit.player(
        single_run.show(visit.session, experiment, ghost, "click" in handlers),
        experiment,
        family(experiment),
        handlers,
        rate=rate.control(visit.session, experiment, suggests=suggests) if "rate" in handlers else None,
        reserve=PROJECTOR_RESERVE if visit.is_projector else RESERVE,
    )


def _react(visit: Visit, event: events.Event) -> None:
    reaction = events.reaction(visit.experiment, event)
    visit.make(edits.of_settings(visit.session, visit.experiment, **reaction.changes))
    visit.stage.cue(reaction.cue)


def _card(visit: Visit, experiment: Experiment) -> Content:
    if visit.dialog == "own_code":
        # One long work at a time.
        return card_view.frame()
    if visit.is_suggesting:
        visit.result(
            ("rate", experiment), rate.suggestion(visit.session, experiment), partial(_take_suggestion, visit)
        )
        return card_view.frame(visit.progress("ui.rate.searching"))
    if visit.stage.has_ended and not visit.hides("diagnosis"):
        return card_view.verdict(visit, experiment)
    return card_view.introduction(visit, experiment)


def _take_suggestion(visit: Visit, found: float) -> None:
    visit.is_suggesting = False
    _react(visit, {"type": "rate", "rate": found})
    visit.news.append(Message("ui.rate.suggested", rate=found))
