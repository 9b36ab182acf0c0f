"""The ghost is the run that a player last played. Its curve stays behind in grey, to show what a change did."""

from typing import Any

from engine import Experiment, InputError

from ..session import Session


def after(
    session: Session,
    shown: Experiment | None,
    ghost: Experiment | None,
    experiment: Experiment,
    has_played: bool,
) -> Experiment | None:
    """The ghost of `experiment`, in a player that had `shown` and `ghost`. `has_played` is about `shown`."""
    if shown is None or shown == experiment:
        return ghost
    if has_played and shown.changed(steps=experiment.settings.steps) != experiment:
        ghost = shown
    return ghost if ghost and ghost != experiment and _predict_alike(session, ghost, experiment) else None


def _predict_alike(session: Session, one: Experiment, other: Experiment) -> bool:
    def subject(experiment: Experiment) -> tuple[Any, ...]:
        source, data = experiment.source, session.run(experiment).data
        return getattr(source, "digest", None) or getattr(source, "name", None), data.target, data.classes

    try:
        return subject(one) == subject(other)
    except InputError:
        return False
