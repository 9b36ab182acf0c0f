"""Reads and writes the URL, which owns the experiment. Every edit writes it once, so Back is undo.

What a URL means, and whether an edit is allowed, is decided in `lab`.
"""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

import lab.presentation
from engine import Experiment, InputError, Message, Run
from lab import address, edits
from lab.controls.fields import edited, labelled
from lab.session import MissingFile

from . import internals
from .text import literal, say
from .visitors import visitor


def query() -> dict[str, str]:
    sent = st.query_params.to_dict()
    if (current := visitor().trail.caught_up(sent, internals.is_history_step())) != sent:
        st.query_params.from_dict(current)
    return current


def write(parameters: Mapping[str, str | None]) -> None:
    """The one place that changes the URL. None removes a parameter."""
    if visitor().page == "lessons":
        parameters = {**parameters, **address.way_back(visitor())}
    given = {name: value for name, value in parameters.items() if value is not None}
    st.query_params.from_dict(visitor().heading_to(given))
    address.arrive(visitor(), visitor().page, query())


def experiment() -> Experiment:
    return address.experiment(visitor(), query())


def presentation() -> dict[str, str]:
    return lab.presentation.part_of(query())


def is_projector() -> bool:
    return lab.presentation.is_projector(query())


def is_hidden(control: str) -> bool:
    """Whether a teacher's link hides this control, or this setting, on this page."""
    return lab.presentation.hides(query(), control, visitor().page)


def query_for(target: Experiment, **extras: str) -> dict[str, str]:
    """The query of a link to any page, with this visitor's race, language and view."""
    link = address.to_experiment(visitor(), query(), target) | extras
    visitor().trail.offer(link)
    return link


def complete_link() -> None:
    if completed := address.completed(visitor(), query()):
        write(completed)


def set_parameters(**parameters: str | None) -> None:
    """Change parameters that are not part of the experiment."""
    write(query() | parameters)


def open_experiment(target: Experiment, **parameters: str | None) -> bool:
    """Make `target` the experiment. If it cannot run, say why and keep the current one."""
    return _make(lambda: edits.of_experiment(visitor(), target), parameters)


def edit(**changes: Any) -> bool:
    """Change settings."""
    return _make(lambda: edits.of_settings(visitor(), experiment(), **changes), {})


def use_control(name: str, value: Any) -> bool:
    """Give one of lab/controls' controls a new value."""
    return _make(lambda: edited(visitor(), experiment(), name, value), {})


def _make(attempt: Callable[[], edits.Edit], parameters: Mapping[str, str | None]) -> bool:
    try:
        made = attempt()
    except InputError as problem:
        refuse(problem)
        return False
    write({**address.with_experiment(query(), made.target), **parameters})
    for news in made.news:
        notify(news)
    return True


def current_run() -> Run | None:
    """The URL's run. If there is none, the page says why."""
    try:
        return visitor().run(experiment())
    except InputError as problem:
        (st.info if isinstance(problem, MissingFile) else st.error)(say(labelled(problem)))
        return None


def refuse(problem: Message) -> None:
    """From a callback: show this at the top of the page until the next action."""
    # It is a copy: an error's traceback would keep a refused file alive.
    st.session_state.setdefault("refusals", []).append(labelled(problem))


def notify(news: Message) -> None:
    st.session_state.setdefault("news", []).append(news)


def show_messages() -> None:
    for problem in st.session_state.pop("refusals", []):
        st.error(say(problem), icon=":material/error:")
    if task := lab.presentation.task(query()):
        st.info("  \n".join(map(literal, task.splitlines())), icon=":material/assignment:")
    for problem in address.problems(visitor(), query()):
        st.warning(say(labelled(problem)), icon=":material/link_off:")
    for news in st.session_state.pop("news", []):
        st.toast(say(news), duration="long")
