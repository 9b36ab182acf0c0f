"""The show for one run: a main picture that suits its model, with the cost and the weights always beside it."""

from collections.abc import Sequence

from engine import Experiment, Message, Run

from ..charts import answer_tables, landscape, pictures
from ..charts.by_hand import ByHandPanel
from ..charts.cost import CostPanel
from ..charts.diagram import DiagramPanel
from ..charts.health import HealthPanel
from ..charts.weights import WeightsPanel
from ..session import Session
from .panel import Panel, Track
from .show import Show, Slot


def show(
    session: Session, experiment: Experiment, ghost: Experiment | None = None, clickable: bool = False
) -> Show:
    """`ghost` is an earlier experiment on the same data, whose curve stays behind in grey.

    `clickable` is for a player that handles clicks on the landscape.
    """
    run, ghost_run = session.run(experiment), session.run(ghost) if ghost else None
    language, cache = session.language, session.cache_for(experiment.source)

    def build(runs: Sequence[Run]) -> Show:
        tracks = [Track(runs[0])]
        return Show(tracks, _rows(tracks, ghost_run, language, clickable), language, cache, build)

    key = "show", experiment, ghost, language, clickable
    return session.remembered(experiment.source, key, lambda: build([run]), 200_000, [run, ghost_run])


def _rows(tracks: list[Track], ghost: Run | None, language: str, clickable: bool) -> list[list[Slot]]:
    def slot(title: str, panels: Sequence[Panel], width: float = 1.0, is_tall: bool = False) -> Slot:
        return Slot(Message(title).sentence(language), panels, width, is_tall=is_tall)

    track = tracks[0]
    costs = [CostPanel(tracks, log, language, ghost) for log in (True, False)]
    weights = [WeightsPanel(tracks, 0, language, gradients) for gradients in (False, True)]
    answers, ground = pictures_for(track, language), landscape.panels(tracks, language, clickable)
    diagram, by_hand = DiagramPanel(track, language), ByHandPanel(track, language)
    if track.run.model.size == 2:
        # The ball on its landscape and the line through the rows are one thing seen twice, so both show.
        tall = [
            slot("player.title.descent", [*ground, diagram, by_hand], 1.25, True),
            slot("chart.title.cost", costs, 1, True),
        ]
        return [[*tall, slot("chart.title.model", answers)], [slot("chart.title.weights", weights)]]
    if track.run.settings.hidden:
        # A slice through two of a network's many weights says little, and looks like a bowl whatever the rest is.
        views = [diagram, *answers, HealthPanel(track, language), by_hand]
    else:
        views = [*answers, diagram, by_hand, *ground[:1]]  # The slice, without its 3-D view.
    main = slot("chart.title.model", views, 1.55)
    return [[main, slot("chart.title.cost", costs), slot("chart.title.weights", weights, 0.9)]]


def pictures_for(track: Track, language: str) -> list[Panel]:
    """The most telling picture comes first."""
    run: Run = track.run
    inputs, classes = len(run.prepared.transform.encoder.plain), len(run.data.classes)
    kinds: list[type[pictures.Picture]] = []
    if inputs == 2 and classes:
        kinds.append(pictures.Regions)
    if inputs == 1 and classes <= 2:
        kinds.append(pictures.FittedLine)
    kinds.append(answer_tables.Confusion if classes else pictures.PredictedAgainstActual)
    if len(track.train) + len(track.test or ()) <= answer_tables.MOST_ROWS:
        kinds.append(answer_tables.RowByRow)
    return [kind(track, language) for kind in kinds]
