"""The show for one run: its cost, its weights, and the pictures that suit its data."""

from engine import Experiment, Message, Run

from . import store
from .charts import landscape, pictures, tallies
from .charts.cost import CostPanel
from .charts.weights import WeightsPanel
from .player.panel import Panel, Track
from .player.show import Show, Slot
from .text import language


def single(experiment: Experiment, ghost: Experiment | None = None, clickable: bool = False) -> Show:
    """`ghost` is an earlier experiment on the same data, whose curve stays behind in grey.

    `clickable` is for a player that handles clicks on the landscape.
    """
    run, ghost_run, tongue = store.run(experiment), store.run(ghost) if ghost else None, language()
    cache = store.cache_for(experiment.source)

    def build() -> Show:
        tracks = [Track(run)]
        titles = [Message(f"chart.title.{name}").sentence(tongue) for name in ("cost", "weights", "model")]
        inside: list[Panel] = [WeightsPanel(tracks, 0, tongue, gradients) for gradients in (False, True)]
        slots = [
            Slot(titles[0], [CostPanel(tracks, log, tongue, ghost_run) for log in (True, False)], 1.15),
            Slot(titles[1], inside + landscape.panels(tracks, tongue, clickable), 0.95),
            Slot(titles[2], pictures_for(tracks[0], tongue), 1.05),
        ]
        return Show(tracks, [slots], tongue, cache)

    # A show keeps its run alive, so it counts as large as the run.
    key = "show", experiment, ghost, tongue, clickable
    return store.remembered(experiment.source, key, build, store.run_bytes(run) + 200_000)


def pictures_for(track: Track, tongue: str) -> list[Panel]:
    """The most telling picture comes first."""
    run: Run = track.run
    inputs, classes = len(run.prepared.transform.names), len(run.data.classes)
    kinds: list[type[pictures.Picture]] = []
    if inputs == 2 and classes:
        kinds.append(pictures.Regions)
    if inputs == 1 and classes <= 2:
        kinds.append(pictures.FittedLine)
    kinds.append(tallies.Confusion if classes else pictures.PredictedAgainstActual)
    if len(track.train) + len(track.test or ()) <= tallies.MOST_ROWS:
        kinds.append(tallies.RowByRow)
    return [kind(track, tongue) for kind in kinds]
