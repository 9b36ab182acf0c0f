"""A show as one batch of frames, small enough to travel in a file. Its player has no server to ask for more."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from engine.runs.effort import effort_of
from engine.runs.run import training
from engine.work import Work, part

from ..charts.answer_tables import Confusion
from ..charts.cost import CostPanel
from ..charts.diagram import DiagramPanel
from ..charts.health import HealthPanel
from ..charts.landscape_ground import GroundPanel
from ..charts.weights import WeightsPanel
from ..player.pacing import Pacing
from ..player.panel import Panel
from ..player.show import FrameRequest, Show
from ..player.wire import pack

FEWEST_FRAMES, MOST_FRAMES = 12, 200
FRAME_BYTES = 4 * 2**20
DRAWING_SECONDS = 3
LONGEST_HOLD = 0.4
# Named one by one, so that a new kind of panel stays out of a private report until somebody has looked at it.
WITHOUT_ROWS = (CostPanel, WeightsPanel, Confusion, GroundPanel, HealthPanel)


@dataclass(frozen=True)
class Recording:
    scene: dict[str, Any]
    packed: bytes
    steps: list[int]


def recording(whole: Show, with_rows: bool) -> Work[Recording]:
    show = _recorded(whole, with_rows)
    for index, run in enumerate(show.runs):
        yield from part(training([run]), 0.4 * index / len(show.runs), 0.4 * (index + 1) / len(show.runs))
    count = yield from part(_affordable_frames(show), 0.4, 0.5)
    steps = chosen_steps(show, count)
    batch = yield from part(_batch(show, steps), 0.5, 1)
    scene = show.scene() | {"identity": "report", "family": "report", "events": [], "reserve": 0, "scale": 1}
    return Recording(scene, pack(batch | {"holds": _holds(show, steps)}), steps)


def _recordable(panel: Panel, with_rows: bool) -> list[Panel]:
    """A view that is only shown paused is drawn for one frame, so it cannot be recorded."""
    if panel.plays_as or panel.waits_for_pause:
        return []
    if with_rows or isinstance(panel, WITHOUT_ROWS):
        return [panel]
    return [panel.without_rows()] if isinstance(panel, DiagramPanel) else []


def _recorded(show: Show, with_rows: bool) -> Show:
    rows = [
        [
            replace(slot, panels=[kept for one in slot.panels for kept in _recordable(one, with_rows)])
            for slot in row
        ]
        for row in show.rows
    ]
    rows = [[slot for slot in row if slot.panels] for row in rows]
    return Show(show.tracks, [row for row in rows if row], show.language, show.cache)


def chosen_steps(show: Show, count: int) -> list[int]:
    """Evenly spaced, but closer at the start, where most happens, and with every step of each blow-up."""
    pacing = Pacing(show.runs, 1)
    pacing.stride = math.ceil(pacing.end / count)
    early = [2**power for power in range(pacing.stride.bit_length())]
    blow_ups = [show.clock.shown(run, step) for run in show.runs for step in Pacing([run], 1).slow]
    steps = {0, *early, *blow_ups, *pacing.steps_after(0, count + len(pacing.slow))}
    return sorted(step for step in steps if step <= pacing.end)


def _affordable_frames(show: Show) -> Work[int]:
    """What one more frame adds to the file is measured, by drawing the last step once and then twice."""
    end, sizes = Pacing(show.runs, 1).end, []
    for steps in ([end], [end, end]):
        sizes.append(len(pack((yield from _batch(show, steps)))))
    # Frames hold all weights and gradients in memory, even those that are not drawn.
    held = sum(run.model.size * run.model.dtype.itemsize for run in show.runs) // 10
    judging = sum(effort_of(track.run.model, len(track.train)) for track in show.tracks)
    seconds = judging + sum(panel.effort for panel in show.panels.values())
    fitting = min(FRAME_BYTES // max(1, sizes[1] - sizes[0], held), int(DRAWING_SECONDS / seconds))
    return min(MOST_FRAMES, max(FEWEST_FRAMES, fitting))


def _batch(show: Show, steps: list[int]) -> Work[dict[str, Any]]:
    names, panels = ",".join(show.panels), list(show.panels.values())
    frames = yield from show.frames(steps, any(panel.needs_gradients for panel in panels))
    return (yield from show.batch(frames, panels, FrameRequest(views=names, figures=names)))


def _holds(show: Show, steps: list[int]) -> list[float]:
    """With fewer frames, each stays longer, so that the recording keeps the live player's pace."""
    live = Pacing(show.runs, 1)
    return [0.0] + [
        max(live.hold(step), min(LONGEST_HOLD, live.seconds * (step - before) / live.stride))
        for before, step in pairwise(steps)
    ]
