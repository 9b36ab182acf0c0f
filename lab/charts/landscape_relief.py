"""The cost as a surface to turn around, with its true heights. It is too slow to play, so it is shown paused."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.landscape import SHAPE, Landscape

from ..player.panel import Drawing, Figure, Frames, chart_text
from . import style
from .landscape_ground import Ground, GroundPanel
from .landscape_path import pulled_in

TINT = "#8d6bd1"


class Relief(GroundPanel):
    def __init__(self, ground: Ground, flat_view: str, language: str) -> None:
        super().__init__(ground, f"{flat_view}-3d", "landscape.tab.relief", language)
        self.plays_as = flat_view

    def figure(self) -> Figure:
        land = self.ground.land
        surface = {
            "type": "surface",
            "x": land.across.tolist(),
            "y": land.up.tolist(),
            "z": as_lists(land.costs),
            "colorscale": [[0, TINT], [0.25, "#c3b2e8"], [1, "#ece7f7"]],
            "opacity": 0.8,
            "showscale": False,
            "hovertemplate": self.words("landscape.hover", cost="%{z:.4g}") + "<extra></extra>",
        }
        titles = [
            name.sentence(self.language, lambda text: chart_text(text, 12))
            for name in self.ground.axis_names()
        ]
        look = {"gridcolor": style.GREY, "nticks": 4, "tickfont": {"size": 10}, "exponentformat": "e"}
        scene: dict[str, Any] = {
            f"{axis}axis": look | {"title": {"text": title, "font": {"size": 11}}, "showspikes": False}
            for axis, title in zip("xyz", (*titles, self.markup("chart.title.cost")), strict=True)
        }
        scene["aspectratio"] = dict(zip("xyz", (*SHAPE.tolist(), 0.7), strict=True))
        scene["camera"] = {"eye": {"x": 0.65, "y": -1.95, "z": 1.2}, "center": {"x": 0, "y": 0, "z": -0.2}}
        heading = self.heading(self.ground.notes())
        heading["margin"] |= {"l": 0, "r": 0, "b": 0}
        return style.figure([surface], scene=scene, **heading)

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        land, traces = self.ground.land, []
        for index, path in self.ground.paths.items():
            points = path.through(frames[index])[1]
            inside = ~pulled_in(land, points, 1)[1]
            heights = np.full(len(points), np.nan)
            heights[inside] = _heights(land, points[inside])
            x, y, z = as_lists(np.where(inside, [*points.T, heights], np.nan))
            color = style.path_color(index, len(frames))
            look = {"type": "scatter3d", "hoverinfo": "skip", "showlegend": False}
            traces += [
                look | {"x": x, "y": y, "z": z, "mode": "lines", "line": {"color": color, "width": 5}},
                look | {"x": x[-1:], "y": y[-1:], "z": z[-1:], "marker": {"color": color, "size": 5}},
            ]
        return Drawing([], [self.words("landscape.turn")] * len(frames[0].steps), traces=traces)


def _heights(land: Landscape, points: np.ndarray) -> np.ndarray:
    """Just above the surface as it is drawn, which is straight between its measured points."""
    with np.errstate(all="ignore"):
        along_rows = np.array([np.interp(points[:, 0], land.across, row) for row in land.costs])
        heights = [np.interp(y, land.up, line) for y, line in zip(points[:, 1], along_rows.T, strict=True)]
        return np.array(heights) + 0.01 * (np.fmax.reduce(land.costs, axis=None) - land.lowest_cost)


def as_lists(values: np.ndarray) -> list[Any]:
    """JSON has no NaN or infinity. Plotly leaves a gap for None."""
    lists: list[Any] = np.where(np.isfinite(values), values.astype(object), np.array(None)).tolist()
    return lists
