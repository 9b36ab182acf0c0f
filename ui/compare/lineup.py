"""A race in the player: the curves overlaid, the landscape, and each run's weights."""

from collections.abc import Sequence

from engine import Experiment, Message
from engine.diagnosis.fixes import describe_change

from .. import race, store
from ..charts import landscape, style
from ..charts.cost import CostPanel
from ..charts.weights import WeightsPanel
from ..player.panel import Track
from ..player.show import Show, Slot
from ..text import language, plain

_NAMED = ("normalization", "optimizer", "init")


def labels(experiments: Sequence[Experiment]) -> list[str]:
    """Each run, named by what sets it apart."""
    lineup = [one.settings for one in experiments]
    differing = [name for name in race.OWN if len({getattr(one, name) for one in lineup}) > 1] or [
        "learning_rate"
    ]

    def words(name: str, value: object) -> str:
        if name in _NAMED:
            return plain(f"ui.choice.{name}.{value}")
        if name == "learning_rate":
            return plain("chart.cost.rate", rate=value)
        return describe_change(name, value).sentence(language())

    differing.sort(key=lambda name: name not in _NAMED)
    return [", ".join(words(name, getattr(one, name)) for name in differing) for one in lineup]


def show(experiments: Sequence[Experiment]) -> Show:
    source, tongue, runs = experiments[0].source, language(), [store.run(one) for one in experiments]

    def build() -> Show:
        tracks = [Track(run, label) for run, label in zip(runs, labels(experiments), strict=True)]
        title = "chart.cost.race" if runs[0].data.classes else "chart.cost.race_units"
        cost, ground = (Message(code).sentence(tongue) for code in (title, "compare.landscape"))
        above = [
            Slot(cost, [CostPanel(tracks, log, tongue) for log in (True, False)], 1.7),
            Slot(ground, landscape.panels(tracks, tongue)),
        ]
        below = [
            Slot(track.label, [WeightsPanel(tracks, index, tongue)], color=style.series_color(index))
            for index, track in enumerate(tracks)
        ]
        return Show(tracks, [above, below], tongue, store.cache_for(source))

    size = sum(map(store.run_bytes, runs)) + 200_000
    return store.remembered(source, ("race", tuple(experiments), tongue), build, size)
