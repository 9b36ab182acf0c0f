"""The show for a run beside its twin: one on raw data and one on normalized data, each on its own landscape."""

from collections.abc import Sequence

from engine import Experiment, Message, Run
from engine.landscape import Pair

from ..charts import landscape, style
from ..charts.cost import CostPanel
from ..charts.landscape_ground import grounds
from ..session import Session
from .panel import Track
from .show import Show, Slot


def show(session: Session, experiment: Experiment, twin: Experiment, pair: Pair, clickable: bool) -> Show:
    language, cache = session.language, session.cache_for(experiment.source)

    def build(runs: Sequence[Run]) -> Show:
        kinds = [Message(f"ui.choice.normalization.{run.settings.normalization}") for run in runs]
        tracks = [Track(run, kind.sentence(language)) for run, kind in zip(runs, kinds, strict=True)]
        slots = []
        for index, (ground, whose) in enumerate(zip(grounds(tracks, pair), ("yours", "twin"), strict=True)):
            rate = ground.run.settings.learning_rate
            title = Message(f"landscape.view.{whose}", normalization=kinds[index], rate=rate)
            views = landscape.views(ground, language, clickable)
            slots.append(Slot(title.sentence(language), views, 1.1, style.series_color(index)))
        raw_first = slots if runs[0].settings.normalization == "none" else slots[::-1]
        costs = [CostPanel(tracks, log, language) for log in (True, False)]
        cost = Slot(Message("chart.cost.race").sentence(language), costs)
        return Show(tracks, [[*raw_first, cost]], language, cache, build)

    both = [session.run(experiment), session.run(twin)]
    key = "landscapes", experiment, twin, pair, language, clickable
    return session.remembered(experiment.source, key, lambda: build(both), 1_000_000, both)
