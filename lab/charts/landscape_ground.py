"""One surface and the runs on it: what its flat view and its 3-D view share. It is measured when first shown."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from engine import Message
from engine.landscape import Landscape, Pair, surveying, telling_pair
from engine.work import Work

from ..player.panel import Frames, Panel, Track
from .landscape_path import Path
from .names import parameter_name

ROUND, NARROW = 1.5, 10


class Ground:
    land: Landscape

    def __init__(self, tracks: Sequence[Track], members: list[int], pair: Pair | None) -> None:
        """`members` are the indexes of the tracks that run on this surface."""
        self.tracks, self.members, self.run = tracks, members, tracks[members[0]].run
        self._chosen = pair
        self._source: Ground | None = None

    @cached_property
    def pair(self) -> Pair:
        return self._source.pair if self._source else self._chosen or telling_pair(self.run)

    @cached_property
    def paths(self) -> dict[int, Path]:
        return {index: Path(self.tracks[index].run, self.pair) for index in self.members}

    def prepare(self, frames: Sequence[Frames]) -> Work[None]:
        if not hasattr(self, "land"):
            source = self._source or self
            yield from source._survey()
            self.land = source.land
        for index, path in self.paths.items():
            yield from path.extend(frames[index])

    def take_from(self, other: Ground) -> None:
        """Run on the other's surface as it is drawn, so that the map holds still while the path changes."""
        self._source = other

    def _survey(self) -> Work[None]:
        if not hasattr(self, "land"):
            self.land = yield from surveying([path.run for path in self.paths.values()], self.pair)

    def axis_names(self) -> list[Message]:
        return [parameter_name(self.run, index) for index in self.pair]

    def notes(self) -> list[Message]:
        """What the surface is, and what it leaves out."""
        land, rows = self.land, len(self.run.prepared.train)
        notes = []
        if land.held_at:
            index, step = self.members[land.held_at[0]], land.held_at[1]
            others = self.run.model.linear_size - sum(
                place < self.run.model.linear_size for place in self.pair
            )
            notes.append(Message("landscape.note.slice", count=others, step=step))
            if self.run.model.norm_kinds:
                notes.append(Message("landscape.note.norms"))
            if len(self.members) > 1:
                notes.append(Message("landscape.note.slice_of", run=self.tracks[index].label))
        if land.rows < rows:
            notes.append(Message("landscape.note.sample", rows=land.rows, total=rows))
        notes = notes or [Message("landscape.note.exact")]
        if land.zoom > 1:
            notes.append(Message("landscape.note.zoom", times=land.zoom))
        if any(path.run.settings.l1 or path.run.settings.l2 for path in self.paths.values()):
            notes.append(Message("landscape.note.penalty"))
        return notes

    def verdict(self) -> Message:
        number = self.land.condition
        if number is None:
            is_faceted = self.run.model.cost.curvature is None and not self.run.model.hidden
            return Message("landscape.shape.facets" if is_faceted else "landscape.shape.none")
        shape = "round" if number < ROUND else "oval" if number < NARROW else "narrow"
        return Message(f"landscape.shape.{shape}", number=number)


class GroundPanel(Panel):
    def __init__(self, ground: Ground, name: str, label: str, language: str) -> None:
        super().__init__(name, label, language)
        self.ground = ground

    def prepare(self, frames: Sequence[Frames]) -> Work[None]:
        return self.ground.prepare(frames)

    def heading(self, notes: list[Message]) -> dict[str, Any]:
        """The part of a layout that writes the notes above the chart."""
        text = "<br>".join(self.markup(note.code, **note.values) for note in notes)
        place = {"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"}
        return {
            "title": place
            | {"text": text, "font": {"size": 12}, "pad": {"l": 2, "t": 14 if len(notes) > 1 else 4}},
            "margin": {"l": 52, "r": 8, "t": 8 + 16 * len(notes), "b": 38},
        }


def grounds(tracks: Sequence[Track], pair: Pair | None = None) -> list[Ground]:
    """Runs share a surface if the same weights give them the same cost, whatever their rates or optimizers."""
    groups: dict[object, list[int]] = {}
    for index, track in enumerate(tracks):
        data, settings = track.run.data, track.run.settings
        target_is_scaled = settings.scale_target and not data.classes and settings.normalization != "none"
        rows = track.run.prepared.train.positions.tobytes() if len(tracks) > 1 else None
        transforms = settings.derived, track.run.prepared.transform.log_target
        model = track.run.model
        # The textbook cross-entropy is the same surface as the stable one.
        cost = settings.class_weights if data.classes else settings.cost
        layers = model.hidden, model.outputs, tuple(model.norm_kinds)
        key = id(data), rows, settings.normalization, target_is_scaled, cost, *layers, *transforms
        groups.setdefault(key, []).append(index)
    return [Ground(tracks, members, pair) for members in groups.values()]
