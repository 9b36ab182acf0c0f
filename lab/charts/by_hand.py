"""The worked step as a panel. static/sheet.js lays it out."""

from collections.abc import Sequence
from dataclasses import is_dataclass
from typing import Any

from engine import Message
from engine.work import Work
from engine.worked_step import WorkedStep, working

from ..by_hand.lines import DIGITS
from ..by_hand.sheet import Sheet
from ..player.panel import Drawing, Figure, Frames, Panel, Track
from .diagram_layout import DiagramLayout
from .names import parameter_name


class ByHandPanel(Panel):
    uses_focus = waits_for_pause = True

    def __init__(self, track: Track, language: str, weight: int = 0) -> None:
        """`weight` is the place of the one that is worked until the visitor chooses another."""
        super().__init__("by_hand", "by_hand.tab", language)
        self.run, self.weight = track.run, weight
        self._ready: list[WorkedStep] = []

    def prepare(self, frames: Sequence[Frames]) -> Work[None]:
        """Several frames at once are for playing, which is too fast to read."""
        if len(steps := frames[0].steps) == 1:
            self._ready[:] = [(yield from working(self.run, steps[0]))]

    def figure(self) -> Figure:
        places = DiagramLayout(self.run).places.tolist()
        return {
            "board": "sheet",
            "words": self.vocabulary("by_hand.word.*") | self.vocabulary("by_hand.section.*"),
            "weights": [[place, self._plain(parameter_name(self.run, place))] for place in places],
        }

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        captions = [self.words("by_hand.caption", digits=DIGITS)] * len(frames[0].steps)
        if not self._ready:
            return Drawing([], captions)
        place = self.weight if self.focus.weight is None else self.focus.weight
        sheet = Sheet(self.run, self._ready.pop(), place, self.focus.row or 0)
        content = {
            "weight": [sheet.place, parameter_name(self.run, sheet.place)],
            "row": sheet.row,
            "rows": [Message("chart.picture.training_row", number=number) for number in sheet.row_numbers],
            "sections": sheet.sections(),
        }
        return Drawing([], captions, content=self._plain(content))

    def _plain(self, part: Any) -> Any:
        if isinstance(part, Message):
            return part.sentence(self.language)
        if isinstance(part, dict) or is_dataclass(part):
            return {
                name: self._plain(value)
                for name, value in (part if isinstance(part, dict) else vars(part)).items()
            }
        return [self._plain(value) for value in part] if isinstance(part, list) else part
