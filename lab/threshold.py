"""What a threshold does to a two-class model's answers, on each kind of rows, as plain data."""

import math
from dataclasses import dataclass

import numpy as np

from engine import Message, Run
from engine.messages import formatted
from engine.thresholds import EVEN_ODDS, Confusion, Roc, commonest_class, guessing_accuracy
from engine.work import Work

from .built_in_names import Name

MEASURES = ("recall", "precision", "false_alarm_rate", "accuracy")


@dataclass(frozen=True)
class Threshold:
    sought: int  # the index of the class that counts as a yes
    value: float = EVEN_ODDS

    @classmethod
    def starting(cls, run: Run) -> Threshold:
        """The rarer class is usually the one that is looked for."""
        return cls(1 - commonest_class(run.prepared))

    @property
    def is_moved(self) -> bool:
        return self.value != EVEN_ODDS

    def answers(self, probabilities: np.ndarray) -> np.ndarray:
        """Class indexes for rows x 2 probabilities, and NaN where a dead model gives none."""
        own = probabilities[:, self.sought]
        return np.where(np.isnan(own), np.nan, np.where(own > self.value, self.sought, 1 - self.sought))

    def rule(self, run: Run) -> Message:
        return Message(
            "predict.threshold.rule", label=Name(run.data, run.data.classes[self.sought]), value=self.value
        )


@dataclass(frozen=True, eq=False)
class Judged:
    """One kind of rows, with the model's probability of the sought class for each."""

    kind: str  # train, validation or test
    probabilities: np.ndarray
    sought: np.ndarray
    roc: Roc | None
    guessing: float

    @property
    def name(self) -> Message:
        return Message(f"predict.threshold.rows.{self.kind}")

    def at(self, value: float) -> Confusion:
        return Confusion.at(value, self.probabilities, self.sought)


def judging_rows(run: Run, sought: int) -> Work[list[Judged]]:
    """For a trained run. All that follows from this is quick, whatever the threshold."""
    found, kinds = [], ("train", "validation", "test")
    for done, kind in enumerate(kinds):
        yield done / len(kinds)
        if rows := getattr(run.prepared, kind):
            probabilities, marks = run.probabilities(rows)[:, sought], rows.actual == sought
            guessing = guessing_accuracy(run.prepared, rows)
            found.append(Judged(kind, probabilities, marks, Roc.of(probabilities, marks), guessing))
    return found


def scores(run: Run, judged: list[Judged], threshold: Threshold, language: str) -> list[list[str]]:
    """A table with its header: a line for each measure, and a column for each kind of rows."""
    label, cases = (
        Name(run.data, run.data.classes[threshold.sought]),
        [rows.at(threshold.value) for rows in judged],
    )
    commonest = Name(run.data, run.data.classes[commonest_class(run.prepared)])

    def line(name: str, values: list[float], form: str = ".1%") -> list[str]:
        title = Message(f"predict.threshold.{name}", label=label, commonest=commonest).sentence(language)
        return [title, *("–" if math.isnan(value) else formatted(value, form) for value in values)]

    return [
        ["", *(rows.name.sentence(language) for rows in judged)],
        *(line(name, [getattr(case, name) for case in cases]) for name in MEASURES),
        line("guessing", [rows.guessing for rows in judged]),
        line("area", [rows.roc.area if rows.roc else math.nan for rows in judged], "fit"),
    ]


def outcome(run: Run, judged: list[Judged], threshold: Threshold) -> Message:
    """In plain counts, on the rows that may choose a threshold. Test rows never do."""
    rows = [rows for rows in judged if rows.kind != "test"][-1]
    case = rows.at(threshold.value)
    return Message(
        f"predict.threshold.counts.{rows.kind}",
        label=Name(run.data, run.data.classes[threshold.sought]),
        found=case.found,
        missed=case.missed,
        false_alarms=case.false_alarms,
    )
