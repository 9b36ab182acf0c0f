"""The words beside the run, and the ways on from it, as plain data.

Prose and strings here may hold a teacher's text, and are shown as they are. Messages may hold **bold** words.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from engine import InputError, Message
from engine.data.builtin import LAB_RUNS
from engine.messages import format_number
from engine.runs.run import training
from engine.work import Work

from ..badges import label_of
from ..session import Session
from . import controls, progress, verdicts
from .lesson import Challenge, Question
from .place import Place, neighbour
from .text import Prose

PRINTED_DIGITS = 6


@dataclass(frozen=True)
class Verdict:
    kind: Literal["right", "answer", "met", "unmet"]
    heading: Message
    remarks: list[Message] = field(default_factory=list)
    checks: list[verdicts.Check] = field(default_factory=list)  # each condition of an unmet goal
    prose: Prose = field(default_factory=list)


@dataclass(frozen=True)
class Narration:
    """From top to bottom."""

    intro: Prose
    asking: Prose  # the question or the task
    # By name. Hand the chosen one to `progress.predict`. There are none once the answer is shown.
    choices: dict[str, str] = field(default_factory=dict)
    prediction: str | None = None
    is_final: bool = False  # the prediction can no longer be changed
    verdict: Verdict | None = None
    notes: list[Message] = field(default_factory=list)

    @property
    def is_done(self) -> bool:
        """Until then, a button offers `disclosed`, and a clicker's key leads there."""
        return self.verdict is not None and self.verdict.kind != "unmet"


def narrating(session: Session, place: Place, ended: bool) -> Work[Narration]:
    """`ended` says that the run has played to its end. What the student has seen and met goes into their progress."""
    if isinstance(place.part, Question):
        return _question(session, place, place.part, ended)
    return _challenge(session, place, place.part, ended)


def disclosed(session: Session, place: Place) -> Place:
    """The place with the question's answer, or with the challenge's solution, which should then play."""
    progress.see_answer(session, place.lesson, place.part)
    if isinstance(place.part, Challenge):
        return replace(place, edits={}).with_edits(place.part.solution)
    return replace(place, revealed=True)


def disclosing_label(place: Place) -> Message:
    return Message("lessons.button.solve" if isinstance(place.part, Challenge) else "lessons.button.reveal")


def onward(session: Session, place: Place) -> tuple[Message, Place | None]:
    """The button that leads on, and its place. None is the list of lessons."""
    following = neighbour(session, place, 1)
    name = "finish" if following is None else "next" if following.index else "next_lesson"
    return Message(f"lessons.button.{name}"), following


def back(session: Session, place: Place) -> Place:
    return replace(place, revealed=False) if place.revealed else neighbour(session, place, -1) or place


def beside_the_lab(session: Session, question: Question) -> Work[list[list[str]]]:
    """For a question with a `lab`: a table with its header, of each step that the lab printed."""
    yield from training([run := session.run(question.experiment)])
    header = [
        Message(f"lessons.lab.{name}").sentence(session.language) for name in ("step", "printed", "ours")
    ]
    printed = LAB_RUNS[question.lab or ""].printed_costs.items()
    rows = [(step, float("nan") if cost is None else cost, float(run.cost[step])) for step, cost in printed]
    return [header, *([format_number(value, PRINTED_DIGITS) for value in row] for row in rows)]


def _question(session: Session, place: Place, question: Question, ended: bool) -> Work[Narration]:
    """Its words are about the lesson's own run, so they stay true whatever the controls say."""
    language, names = session.language, question.names if place.revealed else question.asking_names
    facts = yield from verdicts.facts_of(session, question, {}, names)
    if place.revealed:
        progress.see_answer(session, place.lesson, question)
    elif ended:
        progress.see_run(session, place.lesson, question)
    answer = progress.answer_to(session, place.lesson, question)
    choices = {choice.name: choice.text.plain(language, facts) for choice in question.choices}
    prediction = answer.prediction if answer.prediction in choices else None
    notes = [Message("lessons.note.edited")] if place.edits else []
    if place.edits and ended:
        notes.append((yield from _summary(session, place)))
    said = Narration(
        question.intro.prose(language, facts), question.question.prose(language, facts), notes=notes
    )
    if not place.revealed or (right := question.right_choice(facts)) is None:
        return replace(said, choices=choices, prediction=prediction, is_final=answer.final)
    kind: Literal["right", "answer"] = "right" if prediction == right.name else "answer"
    heading = Message(f"lessons.note.{kind}", outcome=choices[right.name])
    remarks = (
        [Message("lessons.note.predicted", predicted=choices[prediction])]
        if prediction and kind != "right"
        else []
    )
    return replace(
        said, verdict=Verdict(kind, heading, remarks, prose=question.answer.prose(language, facts))
    )


def _summary(session: Session, place: Place) -> Work[Message]:
    names = ("outcome", "first_cost", "cost", "diverged_at")
    facts = yield from verdicts.facts_of(session, place.part, place.edits, names)
    if facts["diverged_at"] is not None:
        return Message("lessons.note.yours_diverged", step=facts["diverged_at"])
    word = label_of(facts["outcome"])
    return Message("lessons.note.yours", first_cost=facts["first_cost"], cost=facts["cost"], word=word)


def _challenge(session: Session, place: Place, challenge: Challenge, ended: bool) -> Work[Narration]:
    language, run = session.language, session.run(place.experiment)
    start = yield from verdicts.facts_of(session, challenge, {}, challenge.task.blanks)
    said = Narration([], challenge.task.prose(language, start))
    if not challenge.offers(place.edits):
        return replace(said, notes=[Message("lessons.note.other_settings")])
    try:
        verdicts.check_length(run)
    except InputError as problem:
        return replace(said, notes=[problem])
    if not ended:
        return replace(said, notes=[Message("lessons.note.unchecked")])
    names = challenge.goal_names | challenge.result.blanks | challenge.success.blanks | {"diverged_at"}
    facts = yield from verdicts.facts_of(session, challenge, place.edits, names)
    checks = verdicts.checks(challenge.goal, facts, bool(run.data.classes))
    is_met = all(check.is_met for check in checks)
    progress.attempt(session, place.lesson, challenge, place.written_edits(), is_met)
    if is_met:
        prose = [*challenge.result.prose(language, facts), *challenge.success.prose(language, facts)]
        remarks = controls.in_words(session, challenge, place.edits)
        return replace(said, verdict=Verdict("met", Message("lessons.note.met"), remarks, prose=prose))
    remarks = []
    if facts["diverged_at"] is not None:
        remarks.append(Message("lessons.note.yours_diverged", step=facts["diverged_at"]))
    return replace(said, verdict=Verdict("unmet", Message("lessons.note.unmet"), remarks, checks))
