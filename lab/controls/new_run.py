"""Adding a run to a race, on the Compare page: a copy of its last run, with some settings changed."""

from collections.abc import Sequence

from engine import Dataset, Experiment, InputError, Message, Settings

from .. import edits, presentation, race
from ..session import Session
from .fields import Control, Option, is_made_on_charts
from .groups import IN_THE_OPEN, matters


def subject(name: str | None, draft: Settings, data: Dataset, link: presentation.Query) -> Control | None:
    """The choice of a setting to change, whose own controls are `fields.rows_of`. None if the link hides all."""
    names = [
        name
        for name in dict.fromkeys([*IN_THE_OPEN[::-1], *race.OWN])
        if matters(name, draft, data) and not (presentation.hides(link, name) or is_made_on_charts(name))
    ]
    if not names:
        return None
    options = tuple(Option(name, Message(f"ui.field.{name}")) for name in names)
    current = name if name in names else names[0]
    return Control("subject", "choice", Message("controls.race.change"), current, options=options)


def added(session: Session, experiments: Sequence[Experiment], draft: Settings) -> list[Experiment]:
    """Raises InputError if the run cannot join."""
    if len(experiments) >= race.MOST_RUNS:
        raise InputError("controls.race.full", limit=race.MOST_RUNS)
    if (new := Experiment(experiments[0].source, draft)) in experiments:
        raise InputError("controls.race.already")
    return [*experiments, edits.of_experiment(session, new).target]
