"""A panel is one chart of the player: a still Plotly figure, and marks that a canvas draws under it.

A mark is a dict. Its arrays are NumPy's, wrapped in PerFrame where they change from frame to frame.

any mark  axes: "2" for the figure's second pair of axes. name: for hover.
line      x, y, color, width, dash (a canvas pattern), dot (True marks its head), values (hover shows them for y),
          at (each point's step: the line is drawn only as far as the player has come).
points    x, y, color, symbol ("dot", "diamond", "cross", "none"), size, at (as for a line),
          text (strings) or numbers, with align ("left", "center", "right") and shift ([x, y] in pixels).
grid      box ([left, right, top, bottom] in the axes' units), rows, columns, values, palette (n x RGBA bytes),
          limit (values from -limit to limit span the palette; without it they are indexes into it), smooth,
          written (True writes the values where they fit), names (written in place of the values that index
          them), row_names and column_names (for hover). Cells that are not finite get a look of their own.

The colours "ink" and "paper" follow the theme.

A figure with a `board` is drawn without Plotly, by the module of that name, from the drawing's `content`.
"""

import fnmatch
import html
import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from engine import Message, Run
from engine.data.prepared import Rows
from engine.messages import sentences
from engine.runs.scores import Score, judge
from engine.work import Work

type Mark = dict[str, Any]
type Figure = dict[str, Any]

# While playing, a larger table is judged on a sample of this many rows.
JUDGED_ROWS = 4000
_PICKED = re.compile(r"\b(weight|unit|row):([0-9]{1,9})\b")


class Track:
    """A run in the player, with the rows that it is judged on."""

    def __init__(self, run: Run, label: str = "") -> None:
        self.run, self.label = run, label
        train, test = run.prepared.train, run.prepared.test
        self.train, self.test = train.sample(JUDGED_ROWS), test.sample(JUDGED_ROWS) if test else None

    def judge(self, parameters: np.ndarray, rows: Rows) -> list[Score]:
        return judge(self.run.model, self.run.prepared.transform, parameters, rows)


class Frames:
    """One track at each step of a batch."""

    def __init__(
        self, track: Track, steps: list[int], parameters: np.ndarray, gradients: np.ndarray, shown: list[int]
    ) -> None:
        self.track, self.steps = track, steps
        self.parameters, self.gradients = parameters, gradients  # frames x size; gradients only if asked for
        self.shown = shown  # the player's steps, which in a race need not be the run's own: see clock.py
        self._scores: dict[Rows, list[Score]] = {}

    def scores(self, rows: Rows) -> list[Score]:
        """For `track.train` or `track.test`. Panels share the work."""
        if rows not in self._scores:
            self._scores[rows] = self.track.judge(self.parameters, rows)
        return self._scores[rows]


@dataclass
class Drawing:
    marks: list[Mark]
    captions: list[str] | None = None  # one a frame, in plain text, under the chart
    notices: list[str] | None = None  # one a frame, over the chart; "" for none
    layout: dict[str, Any] = field(default_factory=dict)  # merged into the figure's layout
    traces: list[dict[str, Any]] = field(default_factory=list)  # Plotly traces added to the figure
    content: dict[str, Any] = field(default_factory=dict)  # for a board


@dataclass(frozen=True)
class Focus:
    """What the visitor has picked out, for any panel that can say more of it."""

    weight: int | None = None  # a place in the flat vector
    unit: int | None = None  # among those that the diagram shows
    row: int | None = None  # in the batch

    @classmethod
    def read(cls, text: str) -> Focus:
        """From "weight:17,row:2". Whatever else the text holds is ignored."""
        return cls(**{name: int(number) for name, number in _PICKED.findall(text)})


class Panel:
    """Panels are shared between visitors and run outside any page, so they never touch Streamlit."""

    needs_gradients = False
    clickable = False  # a click emits {"type": "click", "view", "axes", "x", "y"}
    plays_as: str | None = None  # for a view that is only shown paused: the view that stands in while playing
    waits_for_pause = False  # it has nothing to show while playing, and says so itself
    effort = 0.0  # seconds that a frame takes to draw, beyond judging it
    is_preview = False  # it is drawn once, under a dragged slider, so it must be quick and should hold still
    uses_focus, focus = False, Focus()

    def __init__(self, name: str, label: str, language: str) -> None:
        """`name` is unique in its show, and `label` is a catalogue code."""
        self.name, self.language = name, language
        self.label = self.words(label)

    def focused_on(self, text: str) -> Self:
        """For one visitor's request. The copy shares all that the panel keeps."""
        if self.uses_focus and (focus := Focus.read(text)) != self.focus:
            focused = copy(self)
            focused.focus = focus
            return focused
        return self

    def words(self, code: str, /, **values: Any) -> str:
        """Plain text: for captions, notices and marks."""
        return Message(code, **values).sentence(self.language)

    def vocabulary(self, pattern: str) -> dict[str, str]:
        """A board's own labels: every sentence whose code fits a pattern such as "network.word.*", by its end."""
        return {
            code.rpartition(".")[2]: self.words(code) for code in fnmatch.filter(sentences("en"), pattern)
        }

    def markup(self, code: str, /, **values: Any) -> str:
        """For the figure, where Plotly would read tags in a column's name."""
        return Message(code, **values).sentence(self.language, chart_text)

    def prepare(self, frames: Sequence[Frames]) -> Work[None]:
        """Anything slow that `figure` or `draw` will need. It is called before each batch."""
        yield 1.0

    def figure(self) -> Figure:
        """Plain dicts and lists in Plotly's schema. Building go.Figure objects would take longer than training."""
        raise NotImplementedError

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        """`frames` has one entry for each track of the show."""
        raise NotImplementedError


def chart_text(text: object, longest: int = 120) -> str:
    """A user's text, safe for a Plotly label."""
    shown = str(text) if len(str(text)) <= longest else f"{str(text)[: longest - 1]}…"
    return html.escape(shown, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")
