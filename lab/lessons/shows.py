"""A part's player: the cost and one picture, which leaves room for the words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine import Experiment, InputError, Message, Run

from ..charts import landscape
from ..charts.by_hand import ByHandPanel
from ..charts.cost import CostPanel
from ..charts.diagram import DiagramPanel
from ..charts.health import HealthPanel
from ..charts.probabilities import Probabilities
from ..charts.weights import WeightsPanel
from ..player import single_run
from ..player.panel import Panel, Track
from ..player.show import Show, Slot
from ..session import Session
from .lesson import Part

if TYPE_CHECKING:
    from .place import Place

# The first six are there whenever they suit the data. The others are added for a part that names them.
PICTURES = (
    *("regions", "line", "predicted", "confusion", "rows", "weights"),
    *("gradients", "landscape", "probabilities", "network", "health", "by_hand"),
)
# A part that names one of these is about it, and not about the cost.
_BEFORE_THE_COST = ("probabilities", "by_hand", "health")
SHOW_BYTES = 200_000


def show(session: Session, place: Place, ghost: Experiment | None = None) -> Show:
    """`ghost` is the run that was played before. It stays behind only beside a student's own change."""
    trial, language = place.part.trial(place.edits), session.language
    experiment, ghost = trial.experiment, ghost if place.edits else None
    run, ghost_run = session.run(experiment), session.run(ghost) if ghost else None
    cache, picture, test_curve = (
        session.cache_for(experiment.source),
        place.part.picture,
        place.lesson.test_curve,
    )

    def build(runs: Sequence[Run]) -> Show:
        tracks = [track := Track(runs[0])]
        if not test_curve:
            track.test = None
        costs = [CostPanel(tracks, log, language, ghost_run) for log in (True, False)]
        pictures = _pictures(track, language, picture, trial.threshold)
        titles = [Message(f"chart.title.{name}").sentence(language) for name in ("cost", "model")]
        width = 1.25 if picture in _BEFORE_THE_COST else 1.15
        slots = [Slot(titles[0], costs), Slot(titles[1], list(pictures.values()), width)]
        return Show(tracks, [slots], language, cache, build)

    # Two parts may have the same run, and each starts it from the beginning.
    key = "lesson show", place.key, trial, picture, test_curve, ghost, language
    return session.remembered(experiment.source, key, lambda: build([run]), SHOW_BYTES, [run, ghost_run])


def check_fit(part: Part, run: Run) -> None:
    if part.picture and part.picture not in _pictures(Track(run), "en", part.picture, part.start.threshold):
        raise InputError("lessons.file.unfit", name=part.picture)


def _pictures(track: Track, language: str, first: str | None, threshold: float) -> dict[str, Panel]:
    found = {panel.name: panel for panel in single_run.pictures_for(track, language)}
    found["weights"] = WeightsPanel([track], 0, language)
    if first == "gradients":
        found[first] = WeightsPanel([track], 0, language, True)
    elif first == "network":
        found[first] = DiagramPanel(track, language)
    elif first == "health" and track.run.settings.hidden:
        found[first] = HealthPanel(track, language)
    elif first == "by_hand":
        # The weight that the measures `weight` and `slope` are about.
        found[first] = ByHandPanel(track, language, weight=0)
    elif first == "landscape" and (views := landscape.panels([track], language)):
        found[first] = views[0]
    elif first == "probabilities" and len(track.run.data.classes) == 2:
        # The other pictures answer at even odds, and would contradict a moved threshold.
        found = {first: Probabilities(track, language, threshold), "weights": found["weights"]}
    return dict(sorted(found.items(), key=lambda entry: entry[0] != first))
