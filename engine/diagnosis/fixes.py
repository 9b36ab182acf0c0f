"""A fix is the smallest change that did about as well as the best one tried, and that held up on the real run."""

from dataclasses import fields, replace
from typing import Any

from ..checking import choices
from ..messages import Message
from ..runs.run import Run, training
from ..settings import Settings
from ..work import Work
from .bench import CLOSE, Trial, measure
from .rates import below_limit

# A longer check than this covers only the start of the run, which is where a rate blows up.
CHECK_SECONDS = 1.5
MOST_CHECKS = 3


def choose_fix(run: Run, trials: list[Trial]) -> Work[Trial | None]:
    steady = [trial for trial in trials if trial.is_steady and trial.settings != run.settings]
    top = max((trial.held_out for trial in steady), default=0)
    good = [trial for trial in steady if trial.held_out >= top - CLOSE]

    def preference(trial: Trial) -> tuple[Any, ...]:
        poor = not trial.is_healthy or trial.fit < max(other.fit for other in good) - 2 * CLOSE
        slow = trial.left > min(other.left for other in good) + (0.1 if run.data.classes else 0.001)
        # Of equals, the calmest rate: a cost that is lower by a sliver is not worth living on the edge.
        return poor, len(changed_fields(run.settings, trial.settings)), slow, trial.settings.learning_rate

    steady_at_least = None
    for trial in sorted(good, key=preference)[:MOST_CHECKS]:
        settings = replace(
            trial.settings, learning_rate=below_limit(trial.settings.learning_rate, run.data, trial.settings)
        )
        affordable = max(20, int(CHECK_SECONDS / Run(run.data, settings).effort))
        check = Run(run.data, replace(settings, steps=min(settings.steps, affordable)))
        yield from training([check])
        checked = measure(check, settings)
        if checked.is_healthy or (checked.is_steady and affordable < settings.steps):
            return replace(trial, settings=settings)
        if checked.is_steady:
            steady_at_least = steady_at_least or replace(trial, settings=settings)
    return steady_at_least


def changed_fields(before: Settings, after: Settings) -> list[str]:
    """Clearing given first weights or rate changes only ever goes along with another change."""
    names = (field.name for field in fields(Settings) if field.name not in ("start", "rate_changes"))
    return [name for name in names if getattr(before, name) != getattr(after, name)]


def describe_fix(run: Run, fix: Trial) -> Message:
    changes = [
        describe_change(name, getattr(fix.settings, name))
        for name in changed_fields(run.settings, fix.settings)
    ]
    changes = changes or [
        Message(
            "diagnosis.change.start"
            if run.settings.start != fix.settings.start
            else "diagnosis.change.rate_changes"
        )
    ]
    measure_name = "accuracy" if run.data.classes else "fit"
    return Message(
        f"diagnosis.fix.{measure_name}_{'training' if fix.held_out_cost is None else 'held_out'}",
        changes=changes,
        score=fix.held_out,
    )


def describe_change(name: str, value: Any) -> Message:
    if value == ():
        value = Message("diagnosis.change.none")
    elif name == "rate_changes":
        value = [Message("diagnosis.change.rate_from", step=step, rate=rate) for step, rate in value]
    elif name == "hidden":
        value = [
            Message(
                "diagnosis.change.layer",
                units=layer.units,
                activation=Message(f"ui.choice.activation.{layer.activation}"),
            )
            for layer in value
        ]
    elif choices(Settings, name):
        value = Message(f"ui.choice.{name}.{value}")
    elif isinstance(value, bool):
        value = Message("diagnosis.change.on" if value else "diagnosis.change.off")
    elif value is None:
        value = Message("ui.all_rows")
    return Message("diagnosis.change.field", field=Message(f"ui.field.{name}"), value=value)
