"""What a lesson is made of. Its words are in the catalogue, under `lessons.<slug>.<stage's name>`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine import Experiment

from ..player.panel import Panel
from .facts import Facts, Measure
from .predictions import Prediction


@dataclass(frozen=True, eq=False)
class Stage:
    """One run, with the controls that matter for it: names of settings, or "left_out"."""

    name: str
    experiment: Experiment
    controls: tuple[str, ...]
    measures: tuple[Measure, ...] = field(default=(), kw_only=True)
    picture: type[Panel] | None = field(
        default=None, kw_only=True
    )  # the tab to open on, if not the usual one

    def with_edits(self, edits: Mapping[str, Any]) -> Experiment:
        changes, source = dict(edits), self.experiment.source
        if (left_out := changes.pop("left_out", source.left_out)) != source.left_out:
            # Given first weights do not fit other columns.
            source, changes["start"] = replace(source, left_out=left_out), None
        return Experiment(source, self.experiment.settings.changed(**changes))

    def value(self, name: str) -> Any:
        return getattr(self.experiment.source if name == "left_out" else self.experiment.settings, name)


@dataclass(frozen=True, eq=False)
class Question(Stage):
    """Predict, play, then read why. Its words are `intro`, `question` and `answer`."""

    prediction: Prediction
    other: Experiment | None = None  # a run to compare with, whose facts are named other_<fact>
    lab: str | None = None  # the published run that this one repeats


@dataclass(frozen=True, eq=False)
class Challenge(Stage):
    """Move the controls until the run meets a goal. Its words are `task`, `result` and `success`."""

    goal: Facts  # the numbers that the task names
    is_met: Callable[[Facts], bool]  # is given the goal and the facts of the student's run
    solution: Mapping[str, Any]
    shows_limit: bool = False


@dataclass(frozen=True, eq=False)
class Lesson:
    slug: str
    stages: tuple[Stage, ...]
    code: tuple[Any, ...]  # the engine's functions and classes whose source shows the idea
    in_lecture: bool = True
    shows_test_rows: bool = True  # False where their curve would only draw the eye from the point

    def words(self, stage: Stage, key: str) -> str:
        """A catalogue code."""
        return f"lessons.{self.slug}.{stage.name}.{key}"
