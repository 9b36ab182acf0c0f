"""A show is what one player plays: runs, and panels that picture them. It answers requests for frames."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from engine import Message, Run
from engine.checking import Checked
from engine.messages import sentences
from engine.runs.effort import effort_of
from engine.runs.run import training
from engine.settings import HIGHEST_RATE
from engine.work import Work

from ..cache import Cache
from .clock import Clock
from .pacing import Pacing
from .panel import Frames, Panel, Track
from .previews import preview
from .wire import pack

# About how much work one reply may take. A seek that needs more gets part of the way, and asks again.
REPLY_SECONDS = 0.1
# A run this cheap is trained whole before it plays, so that its axes need not move.
WHOLE_RUN_SECONDS = 0.04


@dataclass(frozen=True)
class FrameRequest(Checked):
    """The frame at `step`, or with a `count`, that many of the frames that follow it.

    With a `rate`, a preview of the run that has that rate from `step` on: see previews.py.
    """

    step: Annotated[int, Field(ge=0)] = 0
    count: Annotated[int, Field(ge=0, le=120)] = 0
    speed: Annotated[float, Field(ge=0.1, le=64)] = 1.0
    views: str = ""  # the panels on screen, separated by commas
    figures: str = ""  # those of them whose still figure the player lacks
    focus: Annotated[str, Field(max_length=60)] = ""  # what the visitor has picked: see Panel.focused_on
    rate: Annotated[float, Field(ge=0, le=HIGHEST_RATE)] = 0.0
    whole: bool = False  # a preview that goes as far as it may, and not only as far as is quick
    watching: bool = field(default=False, compare=False)  # False while it only fetches ahead

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> FrameRequest:
        return cls(**{known.name: query[known.name] for known in fields(cls) if known.name in query})


@dataclass(frozen=True)
class Slot:
    """A place in the player. With several panels, tabs choose between them."""

    title: str
    panels: Sequence[Panel]
    width: float = 1.0
    color: str | None = None  # a key beside the title
    is_tall: bool = (
        False  # it stands at full height, and the rows share the room beside it, which has width 1
    )


class Show:
    def __init__(
        self,
        tracks: Sequence[Track],
        rows: Sequence[Sequence[Slot]],
        language: str,
        cache: Cache,
        remake: Callable[[Sequence[Run]], Show] | None = None,
    ) -> None:
        """`remake` builds the same show for other runs. With it, the rate slider has previews."""
        self.remake = remake
        self.tracks, self.rows, self.language, self.cache = tracks, rows, language, cache
        self.runs = [track.run for track in tracks]
        self.panels = {panel.name: panel for row in rows for slot in row for panel in slot.panels}
        self.clock = Clock(self.runs)
        self.steps, self.effort = self.clock.steps, self.clock.effort
        self.key = secrets.token_hex(8)

    def scene(self) -> dict[str, Any]:
        """The player's layout and labels."""
        labels = [code for code in sentences("en") if code.startswith("player.button.")]
        return {
            "steps": self.steps,
            "previews": self.remake is not None,
            "labels": {code.rpartition(".")[2]: Message(code).sentence(self.language) for code in labels},
            "rows": [[_slot_scene(slot) for slot in row] for row in self.rows],
        }

    def known_reply(self, request: FrameRequest) -> bytes | None:
        reply: bytes | None = self.cache.get((self.key, request))
        return reply

    def reply(self, request: FrameRequest) -> Work[bytes]:
        if known := self.known_reply(request):
            return known
        if request.rate and self.remake:
            packed = pack((yield from preview(self, request)))
            return self.cache.put((self.key, request), packed, len(packed))
        panels = self.asked_for(request)
        if (request.step or request.count) and self.effort * self.steps < WHOLE_RUN_SECONDS:
            for run in self.runs:
                yield from training([run])
        gradients, frames, steps = any(panel.needs_gradients for panel in panels), [], None
        # Training may meet a blow-up, which changes what is worth showing. Then the steps are chosen again.
        while steps != (wanted := self._steps(request, panels, steps)):
            steps = wanted
            frames = yield from self.frames(steps, gradients)
        # A class on one lesson asks for the same frames at the same moment. The first to get here draws them.
        if known := self.known_reply(request):
            return known
        packed = pack((yield from self.batch(frames, panels, request)))
        is_final = request.count or steps[0] == request.step
        return self.cache.put((self.key, request), packed, len(packed)) if is_final else packed

    def asked_for(self, request: FrameRequest) -> list[Panel]:
        names = dict.fromkeys(request.views.split(","))
        return [self.panels[name].focused_on(request.focus) for name in names if name in self.panels]

    def _steps(self, request: FrameRequest, panels: Sequence[Panel], tried: list[int] | None) -> list[int]:
        pacing, reach = Pacing(self.runs, request.speed), max(1, int(REPLY_SECONDS / self.effort))
        if tried and not request.count:
            return [min(tried[0], pacing.end)]
        step = min(request.step, pacing.end)
        saved = min(self._saved_before(run, step) for run in self.runs)
        if not request.count:
            return [min(step, saved + reach)]
        pacing.stride = min(pacing.stride, reach)
        judging = sum(effort_of(track.run.model, len(track.train)) / 2 for track in self.tracks)
        each = pacing.stride * self.effort + judging + sum(panel.effort for panel in panels)
        return pacing.steps_after(step, min(request.count, max(1, int(REPLY_SECONDS / each)))) or [step]

    def _saved_before(self, run: Run, step: int) -> int:
        """The player's latest step, up to this one, that the run can show without any training."""
        own = self.clock.own(run, step)
        saved = run.checkpoints.before(own)[0]
        return step if saved == own else self.clock.shown(run, saved)

    def frames(self, steps: list[int], with_gradients: bool) -> Work[list[Frames]]:
        """Every track at these steps, training or replaying as needed. A shorter run stays at its last step."""
        found = []
        for track in self.tracks:
            run = track.run
            own = [self.clock.own(run, step) for step in steps]
            parameters, gradients = (yield from run.visiting(own)), []
            for step, at_step in zip(own, parameters, strict=True) if with_gradients else ():
                gradients.append(run.gradient_at(step, at_step))
                yield 1.0
            found.append(Frames(track, own, parameters, np.array(gradients), steps))
        return found

    def batch(
        self, frames: Sequence[Frames], panels: Sequence[Panel], request: FrameRequest
    ) -> Work[dict[str, Any]]:
        steps, views = frames[0].shown, {}
        for panel in panels:
            yield from panel.prepare(frames)
            views[panel.name] = vars(panel.draw(frames))
            if panel.name in request.figures.split(","):
                views[panel.name]["figure"] = panel.figure()
            yield 1.0
        pacing, lead = Pacing(self.runs, request.speed), self.runs[0]
        return {
            "steps": steps,
            "holds": [pacing.hold(step) for step in steps],
            "status": [self._status(step) for step in steps],
            "rates": np.broadcast_to(lead.settings.rates(np.array(frames[0].steps)), len(steps)).tolist(),
            # The opening picture gives nothing away.
            "end": pacing.end if steps[-1] else self.steps,
            "views": views,
        }

    def _status(self, step: int) -> str:
        per_epoch = self.clock.per_epoch
        if self.clock.by_epochs:
            epochs = {"epoch": step / per_epoch, "epochs": self.steps / per_epoch}
            return Message("player.epoch", **epochs).sentence(self.language)
        code = "player.step" if per_epoch == 1 else "player.step_and_epoch"
        return Message(code, step=step, steps=self.steps, epoch=step // per_epoch + 1).sentence(self.language)


def _slot_scene(slot: Slot) -> dict[str, Any]:
    views = [
        {"name": panel.name, "label": panel.label, "clickable": panel.clickable, "playsAs": panel.plays_as}
        for panel in slot.panels
    ]
    return {
        "title": slot.title,
        "width": slot.width,
        "color": slot.color,
        "tall": slot.is_tall,
        "views": views,
    }
