"""What a diagnosis consists of. These are facts: the catalogue has the words."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..data.remedies import DataChange
from ..experiment import Experiment
from ..messages import Message
from ..printing import diagnosis_html, diagnosis_text
from ..settings import Settings
from .outcomes import Ending, Outcome


class Cause(str):
    """Equal to its code, such as "rate_too_high". `message` gives this run's evidence."""

    values: dict[str, Any]
    message: Message

    def __new__(cls, code: str, wording: str = "evidence", /, **values: Any) -> Cause:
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


@dataclass(frozen=True, repr=False)
class Diagnosis:
    ending: Ending
    summary: Message
    causes: list[Cause]  # likeliest first; empty for a healthy run
    trace: Trace | None = None
    fix: Settings | None = None  # None also where the remedy is in the data alone
    data_fix: DataChange | None = None
    fix_message: Message | None = None  # what the fix changes and how it did, or why there is none
    fix_parts: list[Message] = field(default_factory=list)  # what each of several changes contributes
    # For a model that was brought in: its framework, and the lines that the fix takes out (-) and puts in (+).
    framework: str = ""
    in_code: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return diagnosis_text(self)

    def _repr_html_(self) -> str:
        return diagnosis_html(self)

    @property
    def outcome(self) -> Outcome:
        return self.ending.outcome

    @property
    def drop_columns(self) -> tuple[str, ...]:
        return self.data_fix.left_out if self.data_fix else ()

    def applied_to(self, experiment: Experiment) -> Experiment | None:
        """The experiment with the whole fix, in its data and its settings. None if there is no fix."""
        if self.data_fix:
            experiment = replace(experiment, source=self.data_fix.applied_to(experiment.source))  # type: ignore[type-var]
        elif self.fix is None:
            return None
        return replace(experiment, settings=self.fix or experiment.settings)
