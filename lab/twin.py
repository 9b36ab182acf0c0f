"""A run's twin: the same experiment on raw data if it is normalized, and on normalized data if it is raw."""

from dataclasses import dataclass

from engine import Experiment, Message, Run
from engine.landscape import Pair
from engine.stability import is_exact, stable_rate

from .session import Session

# Shares of the stable limit. Close to it, a valley's zigzag dies away slowly. Well below it, a bowl takes
# enough steps to watch.
RAW_SHARE, NORMALIZED_SHARE = 0.95, 0.1


@dataclass(frozen=True)
class Twin:
    experiment: Experiment
    about: Message  # how its rate was chosen


def twin_of(session: Session, experiment: Experiment, same_rate: bool) -> Twin:
    """A rate that suits one normalization seldom suits another, so the twin gets its own where a limit is known."""
    is_raw = experiment.settings.normalization == "none"
    twin = experiment.changed(normalization="zscore" if is_raw else "none")
    data = session.dataset(twin.source)
    limit = None if same_rate else stable_rate(data, twin.settings)
    if not limit:
        return Twin(twin, Message("landscape.view.same"))
    share, code = (NORMALIZED_SHARE, "below") if is_raw else (RAW_SHARE, "near")
    kind = "limit" if is_exact(data, twin.settings) else "guide"
    rate = float(f"{share * limit:.3g}")
    about = Message(f"landscape.view.{code}_{kind}", share=share, limit=limit)
    return Twin(twin.changed(learning_rate=rate, rate_changes=()), about)


def read_pair(text: str, run: Run) -> Pair | None:
    try:
        first, second = map(int, text.split(","))
    except ValueError:
        return None
    return (first, second) if 0 <= min(first, second) < max(first, second) < run.model.size else None
