"""Each run of a race, named by what sets it apart."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from engine import Message, Run, Settings
from engine.wording import describe_setting, describe_value

from . import race
from .built_in_names import with_names

# A choice of one of these says by itself which setting it is.
_NAMED = ("normalization", "optimizer", "init", "schedule", "cost")
# These follow from a choice above, so they are named only between runs that made the same one.
_FOLLOWS = {"decay_steps": "schedule", "decay": "schedule", "momentum": "optimizer", "beta2": "optimizer"}


def labels(runs: Sequence[Run], language: str) -> list[str]:
    lineup = [run.settings for run in runs]
    names = sorted(
        (name for name in race.OWN if _tells_apart(name, runs)), key=lambda name: name not in _NAMED
    )
    return [
        ", ".join(
            with_names(runs[0].data, _words(name, settings, lineup)).sentence(language)
            for name in names or ["learning_rate"]
            if name not in _FOLLOWS or settings.matters(name, runs[0].data.task)
        )
        or _words("learning_rate", settings, lineup).sentence(language)
        for settings in lineup
    ]


def _tells_apart(name: str, runs: Sequence[Run]) -> bool:
    if name == "steps" and len({run.settings.steps / run.batches.per_epoch for run in runs}) == 1:
        return False
    leader = _FOLLOWS.get(name)
    return any(
        getattr(one, name) != getattr(other, name)
        and (not leader or getattr(one, leader) == getattr(other, leader))
        for one, other in combinations((run.settings for run in runs), 2)
    )


def _words(name: str, settings: Settings, lineup: Sequence[Settings]) -> Message:
    value = getattr(settings, name)
    if name in _NAMED or (name == "batch_size" and value is None):
        return describe_value(name, value)
    if name == "learning_rate":
        return Message("chart.cost.rate", rate=value)
    if name == "batch_size":
        return Message("compare.label.batch", size=value)
    if name == "hidden" and _differ_only_in("norm", "none", lineup):
        return Message(f"compare.label.norm.{value[0].norm}")
    if name == "hidden" and _differ_only_in("dropout", 0, lineup):
        return Message("compare.label.dropout", share=value[0].dropout)
    return describe_setting(name, value)


def _differ_only_in(field: str, off: object, lineup: Sequence[Settings]) -> bool:
    """Whether the runs have the same layers but for this field, which is alike in all of a run's layers."""
    without = {tuple(replace(layer, **{field: off}) for layer in one.hidden) for one in lineup}  # type: ignore[arg-type]
    return len(without) == 1 and all(
        len({getattr(layer, field) for layer in one.hidden}) == 1 for one in lineup
    )
