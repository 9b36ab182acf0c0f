"""A race in the player: the curves overlaid, the landscape, and each run's weights."""

from collections.abc import Sequence

from engine import Experiment, Message
from engine.wording import describe_setting

from .. import race
from ..charts import landscape, style
from ..charts.cost import CostPanel
from ..charts.weights import WeightsPanel
from ..session import Session
from .panel import Track
from .show import Show, Slot

_NAMED = ("normalization", "optimizer", "init")


def labels(experiments: Sequence[Experiment], language: str) -> list[str]:
    """Each run, named by what sets it apart."""
    lineup = [one.settings for one in experiments]
    differing = [name for name in race.OWN if len({getattr(one, name) for one in lineup}) > 1] or [
        "learning_rate"
    ]

    def words(name: str, value: object) -> str:
        if name in _NAMED:
            return Message(f"ui.choice.{name}.{value}").sentence(language)
        if name == "learning_rate":
            return Message("chart.cost.rate", rate=value).sentence(language)
        return describe_setting(name, value).sentence(language)

    differing.sort(key=lambda name: name not in _NAMED)
    return [", ".join(words(name, getattr(one, name)) for name in differing) for one in lineup]


def show(session: Session, experiments: Sequence[Experiment]) -> Show:
    source, language, runs = (
        experiments[0].source,
        session.language,
        [session.run(one) for one in experiments],
    )

    def build() -> Show:
        tracks = [Track(run, label) for run, label in zip(runs, labels(experiments, language), strict=True)]
        title = "chart.cost.race" if runs[0].data.classes else "chart.cost.race_units"
        cost, ground = (Message(code).sentence(language) for code in (title, "compare.landscape"))
        above = [
            Slot(cost, [CostPanel(tracks, log, language) for log in (True, False)], 1.7),
            Slot(ground, landscape.panels(tracks, language)),
        ]
        below = [
            Slot(track.label, [WeightsPanel(tracks, index, language)], color=style.series_color(index))
            for index, track in enumerate(tracks)
        ]
        return Show(tracks, [above, below], language, session.cache_for(source))

    return session.remembered(source, ("race", tuple(experiments), language), build, 200_000, runs)
