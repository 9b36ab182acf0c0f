"""What the address has open, and what travels along to the next one.

The address owns the experiment and the race. A lesson's address holds the lesson instead, so the two wait in
the session until the visitor comes back, and in the parameter `back` in case the tab is reloaded.
"""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from engine import BuiltIn, Experiment, InputError
from engine.data.prepared import prepare
from engine.experiment import subject
from engine.races import LINEUPS
from engine.stored import links

from . import long_starts, presentation, threshold_link
from .presentation import Query
from .session import Session

PAGES = ("playground", "data", "compare", "lessons")
_BESIDE = ("race", threshold_link.PARAMETER)
# The settings that a table can refuse, as they are when off.
_TRANSFORMS: dict[str, Any] = {"derived": (), "log_target": False}
_MISFIT_START = (
    "settings.start_layers",
    "settings.start_shape",
    "settings.start_norms",
    "settings.no_such_weight",
)


def arrive(session: Session, page: str, query: Query) -> None:
    """Call this whenever the address may have changed."""
    session.page = page
    if page != "lessons":
        session.before_lessons = _work(session, query)
    elif "back" in query and not session.before_lessons:
        back = dict(parse_qsl(query["back"], keep_blank_values=True))
        session.before_lessons = _own(links.to_query(links.from_query(back)[0]) | back)


def way_back(session: Session) -> dict[str, str]:
    """What a lesson's address adds to its own parameters. To be short, it leaves out the starting values."""
    work = session.before_lessons
    start = {name: work[name] for name in ("v", "dataset") if name in work}
    usual = links.to_query(_parsed(tuple(start.items()))[0])
    back = start | {name: text for name, text in work.items() if usual.get(name) != text}
    is_default = back == start and start.get("dataset", BuiltIn().name) == BuiltIn().name
    return {} if is_default else {"back": urlencode(back)}


def experiment(session: Session, query: Query) -> Experiment:
    """The visitor's own experiment, which a lesson leaves alone."""
    return _fitted(session, _work(session, query))[0]


def problems(session: Session, query: Query) -> list[InputError]:
    """What in the address cannot be used. A lesson judges its columns and first weights against its own table."""
    if session.page == "lessons":
        return [*_parsed(tuple(query.items()))[1], *presentation.problems(query)]
    (opened, found), classes = _fitted(session, query), None
    if threshold_link.part_of(query):
        with suppress(InputError):
            classes = session.dataset(opened.source).classes
    return [*found, *threshold_link.problems(query, classes), *presentation.problems(query)]


def to_page(session: Session, query: Query, page: str) -> dict[str, str]:
    """The query of a link to another page."""
    return (way_back(session) if page == "lessons" else _work(session, query)) | presentation.part_of(query)


def to_experiment(session: Session, query: Query, target: Experiment) -> dict[str, str]:
    """The query of a link to `target`. Pinned runs come along if they are on its table."""
    work = _work(session, query)
    race = work.get("race")
    keeps_race = race in LINEUPS or experiment(session, query).source == target.source
    kept = {"race": race} if race and keeps_race else {}
    own = long_starts.shortened(session, links.to_query(target))
    return own | kept | _threshold_for(work, target) | presentation.part_of(query)


def with_experiment(query: Query, target: Experiment) -> dict[str, str]:
    """The same address, but for its experiment."""
    own = {*links.PARAMETERS, threshold_link.PARAMETER}
    others = {name: text for name, text in query.items() if name not in own}
    return links.to_query(target) | others | _threshold_for(query, target)


def _threshold_for(query: Query, target: Experiment) -> dict[str, str]:
    """A threshold lasts as long as the table, its target and the task do."""
    now, then = _parsed(tuple(query.items()))[0].source, target.source
    is_same = subject(now) == subject(then) and getattr(then, "task", None) != "regression"
    return threshold_link.part_of(query) if is_same else {}


def completed(session: Session, query: Query) -> dict[str, str] | None:
    """A typed link spelled out, so that a copy of it outlives any change of defaults. None if it stays as it is."""
    if "v" in query or problems(session, query):
        return None
    return with_experiment(query, experiment(session, query))


def what_is_open(query: Query) -> dict[str, str]:
    """The experiment and race, or the place in a lesson, without how it is shown."""
    if "lesson" in query:
        return {name: text for name, text in query.items() if name not in (*presentation.PARAMETERS, "back")}
    return _own(query)


def _work(session: Session, query: Query) -> dict[str, str]:
    return dict(session.before_lessons) if session.page == "lessons" else _own(query)


def _own(query: Query) -> dict[str, str]:
    return {name: text for name, text in query.items() if name in links.PARAMETERS or name in _BESIDE}


@lru_cache(64)
def _parsed(query: tuple[tuple[str, str], ...]) -> tuple[Experiment, list[InputError]]:
    return links.from_query(dict(query))


def _fitted(session: Session, query: Query) -> tuple[Experiment, list[InputError]]:
    """Some parameters can be judged only against the table. An upload's may not be here yet, so it keeps them."""
    query, lost = long_starts.spelled_out(session, query)
    found, faults = _parsed(tuple(query.items()))
    faults = [*lost, *faults]
    if not isinstance(source := found.source, BuiltIn):
        return found, faults
    fitting = replace(source, left_out=(), gaps=(), drop_repeats=False)
    for name in ("left_out", "gaps", "drop_repeats"):
        if value := getattr(source, name):
            try:
                session.dataset(tried := replace(fitting, **{name: value}))
                fitting = tried
            except InputError as problem:
                faults = [*faults, InputError("ui.link.ignored", name=name, problem=problem)]
    found = replace(found, source=fitting)
    for name, off in _TRANSFORMS.items():
        if value := getattr(found.settings, name):
            try:
                prepare(session.dataset(fitting), replace(found.settings, **_TRANSFORMS | {name: value}))
            except InputError as problem:
                faults = [*faults, InputError("ui.link.ignored", name=name, problem=problem)]
                found = found.changed(**{name: off})
    if found.settings != (drawn := found.settings.with_drawn_weights()):
        try:
            session.run(found)
        except InputError as problem:
            if problem.code in _MISFIT_START:
                faults = [*faults, InputError("ui.link.ignored", name="start", problem=problem)]
                found = replace(found, settings=drawn)
    return found, faults
