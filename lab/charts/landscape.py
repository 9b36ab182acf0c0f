"""The cost as a map: contour lines over a tint that deepens downhill, and each run's path across it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from engine import Message

from ..player.clock import Clock
from ..player.panel import Drawing, Figure, Frames, Mark, Panel, Track, chart_text
from ..player.wire import PerFrame
from . import style
from .landscape_ground import Ground, GroundPanel, grounds
from .landscape_path import drawable, pulled_in
from .landscape_relief import TINT, Relief, as_lists

CONTOURS = 12
SHADES = style.fade(TINT, 0.42 * np.linspace(1, 0, 256) ** 2)


def panels(tracks: Sequence[Track], language: str, clickable: bool = False) -> list[Panel]:
    """The tabs of one slot: the map and its 3-D view, or a map for each surface if the runs have several."""
    found = grounds(tracks)
    if len(found) == 1:
        return views(found[0], language, clickable)
    maps: list[Panel] = [Contours(ground, language, clickable) for ground in found]
    for panel, title in zip(maps, _titles(found, language), strict=True):
        panel.label = title
    return maps


def views(ground: Ground, language: str, clickable: bool = False) -> list[Panel]:
    flat = Contours(ground, language, clickable)
    return [flat, Relief(ground, flat.name, language)]


def _titles(found: list[Ground], language: str) -> list[str]:
    kinds = [ground.run.settings.normalization for ground in found]
    if len(set(kinds)) < len(kinds):
        return [ground.tracks[ground.members[0]].label for ground in found]
    return [Message(f"ui.choice.normalization.{kind}").sentence(language) for kind in kinds]


class Contours(GroundPanel):
    def __init__(self, ground: Ground, language: str, clickable: bool) -> None:
        super().__init__(ground, f"landscape{ground.members[0]}", "landscape.tab.flat", language)
        self.clickable = clickable and ground.run.model.size == 2

    @cached_property
    def heights(self) -> np.ndarray:
        """From 0 to 1. Lines at equal steps of cost would all crowd on the walls, and leave the floor bare."""
        land = self.ground.land
        with np.errstate(all="ignore"):
            above = (land.costs - land.lowest_cost) ** 0.35
        return above / (above.max(initial=0, where=np.isfinite(above)) or 1)

    def figure(self) -> Figure:
        land, notes = self.ground.land, self.ground.notes()
        lines = {
            "type": "contour",
            "x": land.across.tolist(),
            "y": land.up.tolist(),
            "z": as_lists(self.heights.round(4)),
            "customdata": as_lists(land.costs),
            "hovertemplate": self.words("landscape.hover", cost="%{customdata:.4g}") + "<extra></extra>",
            "contours": {"coloring": "none", "start": 1 / CONTOURS, "end": 0.999, "size": 1 / CONTOURS},
            "line": {"color": "rgba(138,147,160,0.6)", "width": 1},
            "showlegend": False,
        }
        across, up = (
            style.axis(
                name.sentence(self.language, lambda text: chart_text(text, 18)),
                range=values[[0, -1]].tolist(),
                constrain="domain",
                showgrid=False,
                showline=True,
                mirror=True,
                linecolor=style.GRID,
            )
            for name, values in zip(self.ground.axis_names(), (land.across, land.up), strict=True)
        )
        if self.clickable:
            notes.append(Message("landscape.note.click"))
        # Without equal scales, any valley could be stretched to look round.
        return style.figure([lines], xaxis=across, yaxis=up | {"scaleanchor": "x"}, **self.heading(notes))

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        ground, land, clock = self.ground, self.ground.land, Clock([own.track.run for own in frames])
        marks, captions = [self._tint()], [ground.verdict().sentence(self.language)] * len(frames[0].steps)
        for index, path in ground.paths.items():
            own, color = frames[index], style.path_color(index, len(frames))
            steps, points = path.through(own)
            line, here = drawable(land, points), own.parameters[:, path.pair].astype(np.float64)
            edge, outside = pulled_in(land, here, 1)
            edge = np.where(outside[:, None], pulled_in(land, here, 0.95)[0], np.nan)
            # A step gets a dot of its own while the dots can be told apart.
            strides = np.hypot(*np.diff(line, axis=0).T)
            apart = 1 + np.flatnonzero((strides > 0.015 * np.ptp(land.up)) & (np.diff(steps) == 1))
            at = clock.shown(own.track.run, steps)
            marks += [
                _at(line, color, kind="line", at=at, width=1.3),
                _at(line[apart], color, at=at[apart], size=3.5),
                _at(points[:1], "ink", symbol="diamond", size=7),
                _moving(here, "ink", size=12),
                _moving(here, color, size=9),
                _moving(edge, color, symbol="cross", size=11),
            ]
            if len(ground.members) == 1:
                marks.append(self._named(points[0], "start"))
                for frame in np.flatnonzero(outside):
                    gone = "left" if np.isfinite(here[frame]).all() else "lost"
                    captions[frame] = f"{captions[frame].splitlines()[0]}\n{self.words(f'landscape.{gone}')}"
        if land.bottom is not None and land.zoom == 1:
            name = "slice_bottom" if land.held_at else "bottom"
            marks += [_at(land.bottom[None], "ink", size=5), self._named(land.bottom, name)]
        broken = "" if np.isfinite(land.costs).any() else self.words("landscape.broken")
        return Drawing(marks, captions, [broken] * len(captions))

    def _tint(self) -> Mark:
        across, up = self.ground.land.across, self.ground.land.up
        half = (across[1] - across[0]) / 2
        return {
            "kind": "grid",
            "box": [across[0] - half, across[-1] + half, up[-1] + half, up[0] - half],
            "rows": len(up),
            "columns": len(across),
            "values": (255 * np.nan_to_num(self.heights[::-1], nan=1, posinf=1)).astype(np.uint8),
            "palette": SHADES,
            "smooth": True,
        }

    def _named(self, point: np.ndarray, name: str) -> Mark:
        """The name goes towards the nearer edge, where the path is least likely to be, if it fits there."""
        up = self.ground.land.up
        height = (point[1] - up[0]) / np.ptp(up)
        below = 0.11 < height < 0.5 or height > 0.89
        text = [self.words(f"landscape.{name}")]
        return _at(point[None], "ink", symbol="none", text=text, shift=[0, 14 if below else -14])


def _at(points: np.ndarray, color: str, **more: Any) -> Mark:
    return {"kind": "points", "x": points[:, 0], "y": points[:, 1], "color": color} | more


def _moving(points: np.ndarray, color: str, **more: Any) -> Mark:
    """One point a frame."""
    return _at(points, color, **more) | {"x": PerFrame(points[:, 0]), "y": PerFrame(points[:, 1])}
