"""The show for one run: its cost, its weights, and the pictures that suit its data."""

from engine import Experiment, Message, Run

from ..charts import answer_tables, landscape, pictures
from ..charts.cost import CostPanel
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
    run, ghost_run, language = (
        session.run(experiment),
        session.run(ghost) if ghost else None,
        session.language,
    )
    cache = session.cache_for(experiment.source)

    def build() -> Show:
        tracks = [Track(run)]
        titles = [Message(f"chart.title.{name}").sentence(language) for name in ("cost", "weights", "model")]
        inside: list[Panel] = [WeightsPanel(tracks, 0, language, gradients) for gradients in (False, True)]
        slots = [
            Slot(titles[0], [CostPanel(tracks, log, language, ghost_run) for log in (True, False)], 1.15),
            Slot(titles[1], inside + landscape.panels(tracks, language, clickable), 0.95),
            Slot(titles[2], pictures_for(tracks[0], language), 1.05),
        ]
        return Show(tracks, [slots], language, cache)

    key = "show", experiment, ghost, language, clickable
    return session.remembered(experiment.source, key, build, 200_000, [run, ghost_run])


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
