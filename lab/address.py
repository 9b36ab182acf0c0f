"""What the address has open, and what travels along to the next one.

The address owns the experiment and the race. A lesson's address holds the lesson instead, so the session keeps
the two until the visitor comes back.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from engine import BuiltIn, Experiment, InputError
from engine.data.prepared import prepare
from engine.races import LINEUPS

from . import links, presentation
from .presentation import Query
from .session import Session

PAGES = ("playground", "data", "compare", "lessons")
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


def experiment(session: Session, query: Query) -> Experiment:
    """The visitor's own experiment, which a lesson leaves alone."""
    return _fitted(session, _work(session, query))[0]


def problems(session: Session, query: Query) -> list[InputError]:
    """What in the address cannot be used. A lesson judges its columns and first weights against its own table."""
    found = _parsed(tuple(query.items()))[1] if session.page == "lessons" else _fitted(session, query)[1]
    return [*found, *presentation.problems(query)]


def to_page(session: Session, query: Query, page: str) -> dict[str, str]:
    """The query of a link to another page."""
    return ({} if page == "lessons" else _work(session, query)) | presentation.part_of(query)


def to_experiment(session: Session, query: Query, target: Experiment) -> dict[str, str]:
    """The query of a link to `target`. Pinned runs come along if they are on its table."""
    race = _work(session, query).get("race")
    keeps_race = race in LINEUPS or experiment(session, query).source == target.source
    kept = {"race": race} if race and keeps_race else {}
    return links.to_query(target) | kept | presentation.part_of(query)


def with_experiment(query: Query, target: Experiment) -> dict[str, str]:
    """The same address, but for its experiment."""
    return links.to_query(target) | {
        name: text for name, text in query.items() if name not in links.PARAMETERS
    }


def completed(session: Session, query: Query) -> dict[str, str] | None:
    """A typed link spelled out, so that a copy of it outlives any change of defaults. None if it stays as it is."""
    if "v" in query or problems(session, query):
        return None
    return with_experiment(query, experiment(session, query))


def _work(session: Session, query: Query) -> dict[str, str]:
    if session.page == "lessons":
        return dict(session.before_lessons)
    return {name: text for name, text in query.items() if name in links.PARAMETERS or name == "race"}


@lru_cache(64)
def _parsed(query: tuple[tuple[str, str], ...]) -> tuple[Experiment, list[InputError]]:
    return links.from_query(dict(query))


def _fitted(session: Session, query: Query) -> tuple[Experiment, list[InputError]]:
    """Some parameters can be judged only against the table. An upload's may not be here yet, so it keeps them."""
    found, faults = _parsed(tuple(query.items()))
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
