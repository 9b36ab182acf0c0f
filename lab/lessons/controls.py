"""A part's few controls. They are the Playground's own, with three kinds more: see `rows`."""

from dataclasses import replace
from typing import Any

from engine import BuiltIn, Dataset, InputError, Message, Run, Settings
from engine.stored import limits, links
from engine.wording import as_is, describe_value

from ..built_in_names import Name
from ..controls import fields, rate
from ..controls.fields import Control, Option, Row
from ..player.events import REPLAY, Cue, Event, reaction
from ..session import Session
from .lesson import LAYER_PARTS, Challenge, Edits, Part

EDITABLE = (*links.SETTINGS, "left_out", "threshold")
THRESHOLDS = (0.01, 0.02, *(step / 20 for step in range(1, 20)), 0.98, 0.99)
MOST_COLUMNS = 200


def rows(session: Session, part: Part, edits: Edits) -> list[Row]:
    """All but the rate, which is in the player. Hand a control's name and new value to `place.edited`."""
    trial, found = part.trial(edits), list[Row]()
    settings = trial.experiment.settings
    for name in part.controls:
        if name == "left_out":
            found.append((_left_out(session, part, trial.experiment.source.left_out),))
        elif name == "threshold":
            options = tuple(Option(stop, as_is(stop)) for stop in sorted({*THRESHOLDS, trial.threshold}))
            found.append(
                (
                    Control(
                        name, "stops", Message("lessons.control.threshold"), trial.threshold, None, options
                    ),
                )
            )
        elif name in LAYER_PARTS:
            of_layers = [one for row in fields.rows_of("hidden", settings) for one in row]
            label = Message(f"lessons.control.{name}")
            found += [
                (replace(one, name=name, label=label),) for one in of_layers if one.name == f"hidden.0.{name}"
            ]
        elif name != "learning_rate":
            found += fields.rows_of(name, settings, session.dataset(trial.experiment.source))
    return found


def rate_control(session: Session, part: Part, edits: Edits) -> dict[str, Any] | None:
    """The scene's "rate", if the part offers it. Beside a question, the limit would give the answer away."""
    if "learning_rate" not in part.controls:
        return None
    shows_limit = isinstance(part, Challenge) and part.show_limit
    return rate.control(session, part.trial(edits).experiment, shows_limit, from_here=False, suggests=False)


def changes(part: Part, edits: Edits, control: str, value: Any) -> dict[str, Any]:
    """Raises InputError. Unlike the Playground's, a control brings along no setting that the part does not offer."""
    settings = part.trial(edits).experiment.settings
    if control in ("left_out", "threshold"):
        return {
            control: read_edit(
                control, value if isinstance(value, str) else links.write_field(control, value)
            )
        }
    if control in LAYER_PARTS:
        made = {"hidden": tuple(replace(layer, **{control: value}) for layer in settings.hidden)}
    else:
        brought = fields.changes(settings, control, value)
        made = {name: one for name, one in brought.items() if name in part.controls}
    for name, one in made.items():
        limits.check_field(name, one)
    return made


def cue_after(part: Part, control: str) -> Cue:
    """What the player does after a control has changed. An attempt at a challenge plays even if nothing has yet."""
    if not isinstance(part, Challenge):
        return Cue()
    # A threshold changes no step of the run.
    return Cue(play=False, step=part.experiment.settings.steps) if control == "threshold" else REPLAY


def new_rate(part: Part, edits: Edits, event: Event) -> tuple[float, Cue]:
    """The rate that the player's event asks for, and what the player does next. Raises InputError."""
    made = reaction(part.trial(edits).experiment, {**event, "since": 0})
    is_typed = made.cue.play is None
    return made.changes["learning_rate"], cue_after(part, "learning_rate") if is_typed else made.cue


def read_edit(name: str, text: str) -> Any:
    """One of EDITABLE, as a link writes it. Raises InputError."""
    if name != "threshold":
        return links.read_field(BuiltIn if name == "left_out" else Settings, name, text)
    try:
        if 0 < float(text) < 1:
            return float(text)
    except ValueError:
        pass
    raise InputError("lessons.bad_threshold", value=text)


def in_words(session: Session, part: Part, edits: Edits) -> list[Message]:
    """Each control's setting, for where the controls are out of sight."""
    trial, data, said = part.trial(edits), session.dataset(part.experiment.source), []
    settings = trial.experiment.settings
    for name in part.controls:
        value: Any
        if name == "left_out":
            value = _columns(data, trial.experiment.source.left_out)
        elif name == "threshold":
            value = trial.threshold
        elif name in LAYER_PARTS and settings.hidden:
            value = getattr(settings.hidden[0], name)
            value = Message(f"ui.choice.{name}.{value}") if isinstance(value, str) else value
        elif name == "derived" and settings.derived:
            value = [Name(data, term.name) for term in settings.derived]
        elif name in links.SETTINGS:
            value = describe_value(name, getattr(settings, name))
        else:
            continue
        label = Message(f"ui.field.{name}" if name in links.SETTINGS else f"lessons.control.{name}")
        said.append(Message("lessons.control.said", label=label, value=value))
    return said


def check_fit(part: Part, run: Run) -> None:
    """Raises InputError for a control that could do nothing to this run."""
    for name in part.controls:
        needs_layers = name in LAYER_PARTS and not run.settings.hidden
        if needs_layers or (name == "threshold" and len(run.data.classes) != 2):
            raise InputError("lessons.file.unfit", name=name)


def _left_out(session: Session, part: Part, chosen: tuple[str, ...]) -> Control:
    own = part.experiment.source
    columns = (data := session.dataset(own)).inputs[:MOST_COLUMNS]
    values = dict.fromkeys([own.left_out, *((*own.left_out, column) for column in columns), chosen])
    options = tuple(Option(value, _columns(data, value)) for value in values)
    return Control("left_out", "choice", Message("lessons.control.left_out"), chosen, None, options)


def _columns(data: Dataset, left_out: tuple[str, ...]) -> Message:
    return as_is([Name(data, name) for name in left_out]) if left_out else Message("lessons.control.keep_all")
