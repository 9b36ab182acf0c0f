"""The sentence that says how a run ended."""

import numpy as np

from ..messages import Message
from ..runs.run import Run
from .outcomes import Ending


def summary(run: Run, ended: Ending) -> Message:
    facts = {
        "first": float(run.cost[0]),
        "cost": ended.cost,
        "baseline": ended.baseline,
        "step": run.diverged_at,
    }
    wording: str = ended.outcome
    if ended.outcome == "diverged":
        step = run.diverged_at
        wording = "growing" if step is None else "nan" if np.isnan(run.cost[step]) else "infinite"
    elif ended.outcome == "oscillating":
        late = run.cost[-max(2, len(run.cost) // 4) :]
        facts |= {"low": float(late.min()), "high": float(late.max())}
    elif ended.outcome == "stalled" and ended.gap is not None and not run.data.classes:
        wording, facts["best"] = "stalled_short", max(0.0, ended.cost - ended.gap)
    return Message(f"outcome.summary.{wording}", **facts)
