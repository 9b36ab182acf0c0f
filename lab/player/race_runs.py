"""A race in the player: the curves overlaid, and the paths across the landscape."""

from collections.abc import Sequence

from engine import Experiment, Message

from ..charts import landscape
from ..charts.cost import CostPanel
from ..race_labels import labels
from ..session import Session
from .panel import Track
from .show import Show, Slot


def show(session: Session, experiments: Sequence[Experiment]) -> Show:
    source, language, runs = (
        experiments[0].source,
        session.language,
        [session.run(one) for one in experiments],
    )

    def build() -> Show:
        tracks = [Track(run, label) for run, label in zip(runs, labels(runs, language), strict=True)]
        cost, ground = (
            Message("chart.cost.race").sentence(language),
            Message("compare.landscape").sentence(language),
        )
        costs = [CostPanel(tracks, log, language) for log in (True, False)]
        slots = [Slot(cost, costs), Slot(ground, landscape.panels(tracks, language))]
        return Show(tracks, [slots], language, session.cache_for(source))

    return session.remembered(source, ("race", tuple(experiments), language), build, 200_000, runs)
