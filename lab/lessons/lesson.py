"""What a lesson is made of, once its file has been read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine import Experiment

from ..files import UploadedFile
from .conditions import Condition
from .measures import Facts, Trial
from .text import Text

# Controls that set one thing in every hidden layer at once.
LAYER_PARTS = ("units", "activation", "norm", "dropout")
# What differs from a part's own run, by the name that a link has for it: a setting, "left_out" or "threshold".
type Edits = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Choice:
    name: str
    text: Text
    when: tuple[Condition, ...] | None  # None if it is never right, and empty if it is whenever no other is


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """One run, with the controls that matter for it."""

    name: str
    edition: str  # it changes with whatever decides a student's result, and not with the wording
    start: Trial
    controls: tuple[str, ...]
    picture: str | None = None  # the tab to open on, if not the usual one
    other: Trial | None = None  # a run to compare with, whose measures are named other_<measure>

    @property
    def experiment(self) -> Experiment:
        return self.start.experiment

    def trial(self, edits: Edits) -> Trial:
        changes, source, settings = dict(edits), self.experiment.source, self.experiment.settings
        threshold = changes.pop("threshold", self.start.threshold)
        if (left_out := changes.pop("left_out", source.left_out)) != source.left_out:
            # Given first weights do not fit other columns.
            source, settings = replace(source, left_out=left_out), settings.with_drawn_weights()
        return Trial(Experiment(source, settings.changed(**changes)), threshold, self.start.row)

    def value(self, name: str) -> Any:
        owners = {"left_out": self.experiment.source, "threshold": self.start}
        return getattr(owners.get(name, self.experiment.settings), name)

    def offers(self, edits: Edits) -> bool:
        """Whether the controls can make these edits. A typed link can change any setting."""
        offered, own = set(self.controls), self.experiment.settings.hidden
        if layers := edits.get("hidden"):
            alike = {name: getattr(layers[0], name) for name in LAYER_PARTS if name in offered}
            if len(layers) == len(own) and all(
                new == replace(old, **{name: getattr(new, name) for name in alike})
                and all(getattr(new, name) in (getattr(old, name), alike[name]) for name in alike)
                for old, new in zip(own, layers, strict=True)
            ):
                offered.add("hidden")
        return set(edits) <= offered


@dataclass(frozen=True, eq=False, kw_only=True)
class Question(Part):
    """Predict, play, then read why."""

    intro: Text
    question: Text
    choices: tuple[Choice, ...]
    answer: Text
    lab: str | None = None  # the published run that this one repeats

    @property
    def asking_names(self) -> set[str]:
        """The measures that are needed before the answer is shown."""
        return self.intro.blanks.union(self.question.blanks, *(one.text.blanks for one in self.choices))

    @property
    def deciding_names(self) -> set[str]:
        return {name for choice in self.choices for when in choice.when or () for name in when.names}

    @property
    def names(self) -> set[str]:
        return self.asking_names | self.deciding_names | self.answer.blanks

    def right_choice(self, facts: Facts) -> Choice | None:
        met = (one for one in self.choices if one.when and all(when.holds(facts) for when in one.when))
        return next(met, None) or next((one for one in self.choices if one.when == ()), None)


@dataclass(frozen=True, eq=False, kw_only=True)
class Challenge(Part):
    """Move the controls until the run meets every condition of the goal."""

    task: Text
    result: Text
    success: Text
    goal: tuple[Condition, ...]
    solution: Edits
    show_limit: bool = False

    @property
    def goal_names(self) -> set[str]:
        return {name for condition in self.goal for name in condition.names}

    @property
    def names(self) -> set[str]:
        return self.goal_names | self.task.blanks | self.result.blanks | self.success.blanks


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson:
    slug: str
    title: Text
    summary: Text
    parts: tuple[Question | Challenge, ...]
    week: int | None = None
    topic: Text | None = None  # of its week
    code: tuple[str, ...] = ()
    test_curve: bool = True  # False where it would only draw the eye from the point
    files: Mapping[str, UploadedFile] = field(default_factory=dict)  # its own table, by digest

    def key(self, part: Part) -> str:
        """A part's name in a student's progress."""
        return f"{self.slug}.{part.name}"
