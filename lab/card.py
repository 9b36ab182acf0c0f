"""All that the card under the player says and offers, as plain data. Sentences may hold **bold** text."""

from dataclasses import dataclass
from functools import partial

from engine import BuiltIn, Diagnosis, Experiment, Message, Run
from engine.diagnosis import diagnosing
from engine.diagnosis.findings import Trace
from engine.thresholds import commonest_class, guessing_accuracy
from engine.work import Work

from .badges import Badge, badge_of
from .built_in_names import with_names
from .cache import Cache
from .session import Session
from .units import Unit

# Where one of two classes has this share of the rows, accuracy says little about the other.
LOPSIDED = 0.65


@dataclass(frozen=True)
class Button:
    """Pressing it opens `target` as a new entry in the browser's history, so Back undoes it."""

    label: Message
    icon: str
    target: Experiment


@dataclass(frozen=True)
class Finding:
    heading: Message
    evidence: Message
    quotes_a_row: bool


@dataclass(frozen=True)
class Card:
    badge: Badge
    sentences: list[Message]  # one paragraph, beside the badge
    findings: list[Finding]  # the causes, likeliest first
    fix: Button | None
    fix_message: Message | None  # what the fix changes and how it did, or why there is none
    fix_parts: list[Message]  # what each of several changes contributes
    trace: Trace | None
    invitation: Message | None  # what to try next, after a run without a fault

    @property
    def signpost(self) -> Message:
        """For where the card is out of sight."""
        return Message("card.see_why", word=self.badge.label) if self.findings else self.badge.label


@dataclass(frozen=True)
class Introduction:
    """The card until playback has ended."""

    sentences: list[Message]
    credit: Message | None


def diagnosis_of(session: Session, experiment: Experiment) -> Work[Diagnosis]:
    """Made once for everybody who runs this experiment."""
    return diagnosis_in(session.cache_for(experiment.source), experiment, session.run(experiment))


def diagnosis_in(cache: Cache, experiment: Experiment, run: Run) -> Work[Diagnosis]:
    return cache.remembering(("diagnosis", experiment), diagnosing(run))


def introduction(experiment: Experiment, has_controls: bool = True, has_ended: bool = False) -> Introduction:
    """It stays after the end where a link hides the diagnosis."""
    source = experiment.source
    invites = has_controls and isinstance(source, BuiltIn)
    hints = [] if has_ended else [Message("card.hint" if invites else "card.hint_hidden")]
    if not isinstance(source, BuiltIn):
        return Introduction(hints, None)
    return Introduction(
        [Message(f"datasets.{source.name}.teaches"), *hints], Message(f"datasets.{source.name}.credit")
    )


def card_of(
    experiment: Experiment,
    run: Run,
    diagnosis: Diagnosis,
    side_by_side: bool = False,
    has_controls: bool = True,
) -> Card:
    """`side_by_side` says that the chart above it compares runs, and so has the target's own units."""
    unit, mended = Unit.of(run, side_by_side), diagnosis.applied_to(experiment)
    named = partial(with_names, run.data)
    findings = [
        Finding(cause.heading, named(unit.applied_to(cause.message)), "row" in cause.values)
        for cause in diagnosis.causes
    ]
    invites = has_controls and not findings and isinstance(experiment.source, BuiltIn)
    return Card(
        badge_of(diagnosis),
        [unit.applied_to(diagnosis.summary), *map(named, _beside_guessing(run, diagnosis, unit))],
        findings,
        Button(named(_fix_label(diagnosis)), "build", mended) if mended else None,
        diagnosis.fix_message and named(diagnosis.fix_message),
        list(map(named, diagnosis.fix_parts)),
        diagnosis.trace,
        Message("card.hint_next") if invites and diagnosis.ending.is_healthy else None,
    )


def undo_button(experiment: Experiment, last_fix: tuple[Experiment, Experiment] | None) -> Button | None:
    """`last_fix` is the experiment that a fix was last applied to, and what it became."""
    if last_fix is None or last_fix[1] != experiment:
        return None
    return Button(Message("card.undo"), "undo", last_fix[0])


def _fix_label(diagnosis: Diagnosis) -> Message:
    if diagnosis.drop_columns and diagnosis.fix is None:
        return Message("card.drop", columns=diagnosis.drop_columns)
    return Message("card.apply")


def _beside_guessing(run: Run, diagnosis: Diagnosis, unit: Unit) -> list[Message]:
    """No number means much without what guessing would get."""
    ended, prepared = diagnosis.ending, run.prepared
    if ended.outcome == "diverged":
        return []
    by_cost = unit.applied_to(Message("outcome.guessing.cost", baseline=ended.baseline, unit=unit.name))
    if not run.data.classes:
        return [by_cost]
    rows, commonest = prepared.test or prepared.train, commonest_class(prepared)
    score, guessed = run.score(rows), guessing_accuracy(prepared, rows)
    code = "outcome.guessing.test" if prepared.test else "outcome.guessing.training"
    model = Message(
        f"outcome.guessing.{'model' if run.final_step == run.last_step else 'kept'}", step=run.final_step
    )
    said = [
        Message(
            code, model=model, share=score.quality, label=str(run.data.classes[commonest]), guessed=guessed
        )
    ]
    rare = rows.actual != commonest
    if len(run.data.classes) == 2 and LOPSIDED <= guessed < 1:
        found = float((score.answers[rare] != commonest).mean())
        said.append(Message("outcome.guessing.rare", share=found, label=str(run.data.classes[1 - commonest])))
    # The badge goes by the cost, while a few test rows can favour the model by luck.
    return [by_cost, *said] if ended.word == "guessing" else said
