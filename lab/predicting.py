"""What Predict says: whether the model can be trusted, and its answers for a typed row or for many."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import engine
from engine import Message, Run
from engine.diagnosis.outcomes import judging
from engine.messages import format_number
from engine.work import Work

from .built_in_names import Name, with_names
from .threshold import Threshold

MOST_TYPED_INPUTS = 100
MOST_PROBABILITIES_SHOWN = 5
DIGITS = 6


@dataclass(frozen=True)
class Trust:
    """Which weights answer, or why their answers are worthless."""

    sentence: Message
    is_sound: bool


@dataclass(frozen=True)
class TypedInput:
    """It starts at the training rows' typical value."""

    name: str
    start: float | str
    categories: list[str]


@dataclass(frozen=True)
class Answer:
    heading: Message
    value: str | Message
    notes: list[Message]


def trust_in(run: Run) -> Work[Trust]:
    ended = yield from judging(run)
    if not np.isfinite(run.parameters()).all():
        return Trust(Message("predict.dead"), False)
    if run.settings.patience:  # The best step lies before any blow-up.
        return Trust(Message("predict.about_best", step=run.final_step), True)
    if ended.outcome == "diverged":
        return Trust(Message("predict.blown_up"), False)
    return Trust(Message("predict.about", steps=run.settings.steps), True)


def typed_inputs(run: Run) -> list[TypedInput]:
    """Empty if there are too many to type."""
    encoder = run.prepared.transform.encoder
    if len(encoder.fillers) > MOST_TYPED_INPUTS:
        return []
    return [
        TypedInput(
            name,
            usual if isinstance(usual, str) else float(f"{usual:.10g}"),
            encoder.categories.get(name, []),
        )
        for name, usual in encoder.fillers.items()
    ]


def answer_for(run: Run, values: Mapping[str, Any], threshold: Threshold | None = None) -> Answer:
    """Raises InputError for a value that the model cannot take."""
    encoder = run.prepared.transform.encoder
    row = encoder.rows({name: [value] for name, value in values.items()}, [])
    [answer], [shares] = answered(run, row, threshold)
    gaps = [name for name in row.inputs if row.missing(name)[0]]
    notes = [Message("data.filled.with", count=1, column=name, value=encoder.fillers[name]) for name in gaps]
    if run.data.classes and answer is not None:
        each = [
            Message("predict.probability", label=Name(run.data, run.data.classes[index]), share=shares[index])
            for index in np.argsort(-shares)[:MOST_PROBABILITIES_SHOWN]
        ]
        notes.insert(0, Message("predict.probabilities", each=each))
    heading = Message("predict.answer", target=Name(run.data, run.data.target))
    return Answer(heading, Message("predict.none") if answer is None else shown(run, answer), notes)


def answered(run: Run, rows: Any, threshold: Threshold | None) -> tuple[list[Any], np.ndarray]:
    """For rows as `Run.predict` takes them: each one's answer, None from a dead model, and rows x probabilities."""
    if not run.data.classes:
        values = run.predict(rows).tolist()
        return [None if math.isnan(value) else value for value in values], np.empty((len(values), 0))
    probabilities = run.probabilities(rows)
    if threshold and threshold.is_moved:
        return run.prepared.transform.labelled(threshold.answers(probabilities)).tolist(), probabilities
    return run.predict(rows).tolist(), probabilities


def shown(run: Run, answer: Any) -> str:
    return str(answer) if run.data.classes or isinstance(answer, str) else format_number(answer, DIGITS)


def equation_of(run: Run) -> tuple[Message, list[str], Message | None]:
    """What leads into it, its lines, and how to read them."""
    if not (lines := engine.equation(run)):
        return Message("predict.equation.none"), [], None
    classes = run.data.classes
    kind = "number" if not classes else "two_classes" if len(lines) == 1 else "classes"
    lead = Message(f"predict.equation.{kind}", labels=[str(label) for label in classes[1:]])
    return (
        with_names(run.data, lead),
        lines,
        Message("predict.equation.categories") if run.data.categorical else None,
    )
