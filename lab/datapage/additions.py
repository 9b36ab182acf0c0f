"""What has been added to a table or done to it since it was read: derived inputs, and remedies in the data."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from engine import Dataset, Derived, Message, Settings
from engine.data.inputs import as_label
from engine.derived import POWERS, Kind
from engine.experiment import Source

# The usual ones first.
KINDS: tuple[Kind, ...] = tuple(sorted(get_args(Kind), key=lambda kind: POWERS.get(kind, 0) > 3))


@dataclass(frozen=True)
class Remedy:
    sentence: Message
    undoing: dict[str, Any]  # the change to the source that takes it back


def remedies(source: Source) -> list[Remedy]:
    found = [
        Remedy(
            Message("datapage.remedy.gap", column=column, value=as_label(value)),
            {"gaps": tuple(gap for gap in source.gaps if gap != (column, value))},
        )
        for column, value in source.gaps
    ]
    return found + [Remedy(Message("datapage.remedy.repeats"), {"drop_repeats": False})] * source.drop_repeats


def formula(kind: Kind) -> str:
    return Derived(kind, "a", "b" if kind == "product" else None).name


def numbers(data: Dataset) -> list[str]:
    """The inputs that something can be derived from."""
    return [name for name in data.inputs if name not in data.labels]


def fitted(settings: Settings, data: Dataset) -> tuple[Settings, list[Message]]:
    """Without the derived inputs that this table can no longer give."""
    usable = numbers(data)
    kept = tuple(
        term for term in settings.derived if {*term.columns} <= {*data.inputs} and {*term.columns} & {*usable}
    )
    gone = [term.name for term in settings.derived if term not in kept]
    return replace(settings, derived=kept), [Message("datapage.derived.dropped", names=gone)] * bool(gone)


def renamed(settings: Settings, names: dict[str, str]) -> Settings:
    terms = (
        Derived(term.kind, *(names.get(name, name) for name in term.columns)) for term in settings.derived
    )
    return replace(settings, derived=tuple(terms))
