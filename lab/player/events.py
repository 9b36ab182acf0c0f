"""What each event of the player does to the experiment, and what the player does next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from engine import Experiment, Settings
from engine.checking import checked
from engine.stored import limits

from .. import model_edits, presentation
from ..controls import rate

type Event = Mapping[str, Any]


@dataclass(frozen=True)
class Cue:
    """For the scene's "cue". Without one, a longer or forked run keeps its step, and another starts again."""

    play: bool | None = None
    step: int | None = None


PLAY, REPLAY = Cue(play=True), Cue(play=True, step=0)


@dataclass(frozen=True)
class Reaction:
    changes: dict[str, Any]  # for `Settings.changed`
    cue: Cue = Cue()


def _further(experiment: Experiment, _: Event) -> Reaction:
    return Reaction({"steps": min(2 * experiment.settings.steps, limits.MAX_STEPS)}, PLAY)


def _new_rate(experiment: Experiment, event: Event) -> Reaction:
    """`rate` is a number or typed text, from step `since` on. `seen` says that the whole run was previewed."""
    limits.check_field("learning_rate", chosen := checked(Settings, "learning_rate", event.get("rate")))
    changes = rate.changes(experiment.settings, chosen, since := event.get("since", 0))
    if since:
        return Reaction(changes, Cue(play=True, step=since))
    if event.get("seen"):
        # The picture stays as the visitor left it, and the verdict follows.
        return Reaction(changes, Cue(play=False, step=experiment.settings.steps))
    return Reaction(changes, Cue(play=event.get("dragged") or None, step=0))


def _start_at(_: Experiment, click: Event) -> Reaction:
    """On the landscape of a model with two parameters: its weight is across, and its bias up."""
    return Reaction({"start": [([[click.get("x")]], [click.get("y")])], "weight_edits": ()}, REPLAY)


def _set_weight(experiment: Experiment, event: Event) -> Reaction:
    """The player stays at that step, so that the edit's effect can be seen before training goes on."""
    return Reaction(model_edits.set_weight(experiment.settings, event), Cue(play=False, step=event["step"]))


def _resize(experiment: Experiment, event: Event) -> Reaction:
    return Reaction(model_edits.resize(experiment.settings, event))


def _switch_input(experiment: Experiment, event: Event) -> Reaction:
    return Reaction(model_edits.switch_input(experiment.settings, event))


# Each event with its reaction, which may raise InputError, and the setting that a link must not hide for it.
REACTIONS: dict[str, tuple[Callable[[Experiment, Event], Reaction], str | None]] = {
    "more": (_further, None),
    "rate": (_new_rate, "learning_rate"),
    "click": (_start_at, "start"),
    "weight": (_set_weight, "weight_edits"),
    "layers": (_resize, "hidden"),
    "derived": (_switch_input, "derived"),
}


def after_fix(failed: Experiment, fixed: Experiment) -> Cue:
    """A fix plays. One that only adds steps carries on from where the run ended."""
    return PLAY if failed.changed(steps=fixed.settings.steps) == fixed else REPLAY


def offered(link: presentation.Query) -> list[str]:
    """For the scene's "events"."""
    return [kind for kind, (_, name) in REACTIONS.items() if not (name and presentation.hides(link, name))]


def still_counts(event: Event, identity: str) -> bool:
    """An event may overtake the answer to the last one. That is no matter if it means the same for any run."""
    return event.get("identity") == identity or event["type"] in ("rate", "more", "suggest")


def reaction(experiment: Experiment, event: Event) -> Reaction:
    return REACTIONS[event["type"]][0](experiment, event)
