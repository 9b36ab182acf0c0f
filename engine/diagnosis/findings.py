"""What a diagnosis consists of. These are facts: the catalogue has the words."""

from dataclasses import dataclass
from typing import Any

from ..messages import Message
from ..settings import Settings
from .outcomes import Ending, Outcome


class Cause(str):
    """Equal to its code, such as "rate_too_high". `message` gives this run's evidence."""

    values: dict[str, Any]
    message: Message

    def __new__(cls, code: str, wording: str = "evidence", /, **values: Any) -> "Cause":
        cause = super().__new__(cls, code)
        cause.values, cause.message = values, Message(f"diagnosis.{code}.{wording}", **values)
        return cause

    @property
    def code(self) -> str:
        return str(self)

    @property
    def heading(self) -> Message:
        return Message(f"diagnosis.{self}.title")


@dataclass(frozen=True)
class Trace:
    """Where the first number that was not finite came from, and how it spread."""

    step: int
    layer: int  # counted from 1; the cost belongs to the last
    operation: str
    messages: list[Message]


@dataclass(frozen=True)
class Diagnosis:
    ending: Ending
    summary: Message
    causes: list[Cause]  # likeliest first; empty for a healthy run
    fix: Settings | None = None
    fix_message: Message | None = None
    drop_columns: tuple[str, ...] = ()  # where the remedy is in the data
    trace: Trace | None = None

    @property
    def outcome(self) -> Outcome:
        return self.ending.outcome
