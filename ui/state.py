"""The URL owns the experiment. Widgets are drawn from it, and every edit writes it once, so Back is undo."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import streamlit as st

from engine import BuiltIn, Experiment, InputError, Message, Run
from engine.experiment import Source
from lab import limits, links
from lab.session import MissingFile, Session

from .text import LANGUAGES, literal, say
from .visitors import SHARED, visitor

# Parameters that say how to show things, rather than what to run. They follow the visitor from page to page.
PRESENTATION = ("lang", "view", "hide", "assignment")
MAX_ASSIGNMENT = 500
# What a teacher's link can hide.
HIDEABLE = ("dataset", "normalization", "learning_rate", "suggest", "hidden", "settings", "diagnosis")


def experiment() -> Experiment:
    return _parse(tuple(st.query_params.to_dict().items()))[0]


def link_problems() -> list[InputError]:
    return _parse(tuple(st.query_params.to_dict().items()))[1]


@lru_cache(256)
def _parse(query: tuple[tuple[str, str], ...]) -> tuple[Experiment, list[InputError]]:
    given = dict(query)
    found, problems = links.from_query(given)
    return _fitted(found, problems), problems + _presentation_problems(given)


def _fitted(found: Experiment, problems: list[InputError]) -> Experiment:
    """Two parameters can be judged only against the table. An upload's may not be here yet, so it keeps them."""
    source, session = found.source, Session(shared=SHARED)
    if not isinstance(source, BuiltIn):
        return found
    if source.left_out:
        try:
            session.dataset(source)
        except InputError as problem:
            problems.append(InputError("ui.link.ignored", name="left_out", problem=problem))
            found = replace(found, source=replace(source, left_out=()))
    if found.settings.start is not None:
        try:
            session.run(found)
        except InputError as problem:
            if problem.code in ("settings.start_layers", "settings.start_shape"):
                problems.append(InputError("ui.link.ignored", name="start", problem=problem))
                found = found.changed(start=None)
    return found


def _presentation_problems(query: Mapping[str, str]) -> list[InputError]:
    given = [("lang", query.get("lang", "")[:2].lower(), tuple(LANGUAGES))]
    given += [("view", query.get("view", ""), ("projector",))]
    given += [("hide", control, HIDEABLE) for control in query.get("hide", "").split(",")[: len(HIDEABLE)]]
    problems = [
        InputError("settings.not_a_choice", name=name, value=value, choices=known)
        for name, value, known in given
        if value and value not in known
    ]
    if len(query.get("assignment", "")) > MAX_ASSIGNMENT:
        problems.append(InputError("ui.link.long_assignment", limit=MAX_ASSIGNMENT))
    return problems


def presentation() -> dict[str, str]:
    return {name: st.query_params[name] for name in PRESENTATION if name in st.query_params}


def query_for(target: Experiment, **extras: str) -> dict[str, str]:
    """The query of a link to any page, with this visitor's language and view."""
    return links.to_query(target) | presentation() | extras


def write(query: Mapping[str, str | None]) -> None:
    """The one place that changes the URL. None removes a parameter."""
    st.query_params.from_dict({name: value for name, value in query.items() if value is not None})


def complete_link() -> None:
    """Spell out a typed link, so that what is copied from the address bar outlives any change of defaults."""
    if "v" not in st.query_params and not link_problems():
        write(links.to_query(experiment()) | _other_parameters())


def _other_parameters() -> dict[str, str]:
    return {name: value for name, value in st.query_params.items() if name not in links.PARAMETERS}


def set_parameters(**parameters: str | None) -> None:
    """Change parameters that are not part of the experiment."""
    write(st.query_params.to_dict() | parameters)


def open_experiment(target: Experiment, **parameters: str | None) -> bool:
    """Make `target` the experiment. If it cannot run, say why and keep the current one."""
    try:
        for name in links.SETTINGS:
            limits.check_field(name, getattr(target.settings, name))
        visitor().run(target)
    except MissingFile:
        pass
    except InputError as problem:
        refuse(problem)
        return False
    write(links.to_query(target) | _other_parameters() | parameters)
    return True


def edit(**changes: Any) -> bool:
    """Change settings."""
    current = experiment()
    try:
        target = current.changed(**changes)
    except InputError as problem:
        refuse(problem)
        return False
    return _open_and_tell(current, target, "start" in changes)


def edit_source(**changes: Any) -> bool:
    """Change the data's parameters or columns. Explicit first weights may no longer fit, so they go."""
    current = experiment()
    try:
        source: Source = replace(current.source, **changes)
    except InputError as problem:
        refuse(problem)
        return False
    return _open_and_tell(current, Experiment(source, replace(current.settings, start=None)), False)


def _open_and_tell(current: Experiment, target: Experiment, start_was_chosen: bool) -> bool:
    opened = open_experiment(target)
    if opened and current.settings.start and not target.settings.start and not start_was_chosen:
        notify(Message("ui.start.cleared"))
    return opened


def current_run() -> Run | None:
    """The URL's run. If there is none, the page says why."""
    try:
        return visitor().run(experiment())
    except InputError as problem:
        (st.info if isinstance(problem, MissingFile) else st.error)(say(problem))
        return None


def refuse(problem: Message) -> None:
    """From a callback: show this at the top of the page until the next action."""
    st.session_state.setdefault("refusals", []).append(problem)


def notify(news: Message) -> None:
    st.session_state.setdefault("news", []).append(news)


def show_messages() -> None:
    for problem in st.session_state.pop("refusals", []):
        st.error(say(problem), icon=":material/error:")
    if assignment := st.query_params.get("assignment", "")[:MAX_ASSIGNMENT]:
        st.info(literal(assignment), icon=":material/assignment:")
    for problem in link_problems():
        st.warning(say(problem), icon=":material/link_off:")
    for news in st.session_state.pop("news", []):
        st.toast(say(news), duration="long")


def is_projector() -> bool:
    return st.query_params.get("view") == "projector"


def is_hidden(control: str) -> bool:
    """Whether a teacher's link hides this control."""
    return control in st.query_params.get("hide", "").split(",")
