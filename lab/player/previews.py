"""While the rate slider is held, the player shows how the run would end at each stop.

A preview is the last frame of the same show, made anew for that rate. A quick run is previewed whole. Any other is
previewed first in brief, so that the answer comes at once, and then as far as is affordable.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from engine import Message, Run
from engine.runs.run import training
from engine.work import Work

from ..charts.landscape_ground import GroundPanel
from ..controls import rate
from .pacing import Pacing

if TYPE_CHECKING:
    from .show import FrameRequest, Show

# Seconds of training. Drawing comes on top.
BRIEF_SECONDS, LONGEST_SECONDS = 0.015, 0.4
# A run that takes little longer than a brief preview is not worth showing in two goes.
QUICK_SECONDS = 0.04


def preview(show: Show, request: FrameRequest) -> Work[dict[str, Any]]:
    """A batch of one frame, for `request.rate` from `request.step` on. It fits the figures that the player has."""
    assert show.remake
    lead, since = show.runs[0].settings, min(request.step, show.steps)
    brief, longest = (
        min(show.steps, since + max(1, int(seconds / show.effort)))
        for seconds in (BRIEF_SECONDS, LONGEST_SECONDS)
    )
    in_one_go = request.whole or (show.steps - since) * show.effort < QUICK_SECONDS
    reach, changes = longest if in_one_go else brief, rate.changes(lead, request.rate, since)
    runs = []
    for run in show.runs:
        # A twin that has a rate of its own keeps it.
        own = changes if run.settings.learning_rate == lead.learning_rate else {}
        runs.append(Run(run.data, replace(run.settings, steps=longest, **own), like=run))
        # Its curves need the weights of many steps. A fork would have to replay its beginning to keep them all.
        yield from training(runs[-1:], reach) if since else runs[-1].keeping(reach)
    tried, end = show.remake(runs), Pacing(runs, 1).end
    # The charts hold still, so that the eye can follow the curve and Plotly has nothing to redraw.
    for name, panel in tried.panels.items():
        panel.is_preview = True
        if isinstance(panel, GroundPanel) and isinstance(shown := show.panels[name], GroundPanel):
            panel.ground.take_from(shown.ground)
    panels = tried.asked_for(request)
    frames = yield from tried.frames([min(reach, end)], any(panel.needs_gradients for panel in panels))
    batch = yield from tried.batch(frames, panels, request)
    is_whole = reach == show.steps or end < reach
    status = Message(
        "player.preview.whole" if is_whole else "player.preview.start", step=reach, steps=show.steps
    )
    facts = {
        "rate": request.rate,
        "further": not is_whole and reach < longest,
        "affordable": is_whole or longest == show.steps,
    }
    return batch | {"status": [status.sentence(show.language)], "preview": facts}
