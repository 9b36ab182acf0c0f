"""Which inputs, units and weights the network diagram shows. A large layer shows its first few, and folds the rest."""

from dataclasses import dataclass

import numpy as np

from engine import Derived, Run

from ..model_edits import usual_inputs

MOST_UNITS = 10
FOLDED_UNITS = 7


@dataclass(frozen=True)
class Tile:
    column: int  # 0 for the inputs
    unit: int | None  # its place in its layer. None for a derived input that is off
    term: Derived | None = None


@dataclass(frozen=True)
class Wire:
    place: int  # in the flat vector
    source: int | None  # a tile's index. None for a bias
    target: int


class DiagramLayout:
    def __init__(self, run: Run) -> None:
        model = run.model
        self.counts = [size if size <= MOST_UNITS else FOLDED_UNITS for size in model.sizes]
        self.inputs = _inputs(run, self.counts[0])
        self.tiles = self.inputs + [
            Tile(column, unit) for column, count in enumerate(self.counts) if column for unit in range(count)
        ]
        columns = [
            [(index, tile.unit) for index, tile in enumerate(self.tiles) if tile.column == column]
            for column in range(len(self.counts))
        ]
        self.wires = [
            Wire(int(places[unit, origin]), source, target)
            for column, places in enumerate(model.layers(np.arange(model.size)))
            for target, unit in columns[column + 1]
            for source, origin in (*columns[column], (None, -1))
            if origin is not None
        ]
        self.places = np.array([wire.place for wire in self.wires])


def _inputs(run: Run, count: int) -> list[Tile]:
    """The usual derived inputs keep their places, whether they are on or off."""
    encoder = run.prepared.transform.encoder
    plain = [Tile(0, unit) for unit in range(len(encoder.plain))]
    derived = [Tile(0, unit, term) for unit, (term, _) in enumerate(encoder.recipes, len(plain))]
    if len(plain) <= 2 and not encoder.categories:
        usual = [
            next((tile for tile in derived if tile.term and tile.term.is_same(term)), Tile(0, None, term))
            for term in usual_inputs(list(encoder.fillers))
        ]
        if len(offered := plain + usual + [tile for tile in derived if tile not in usual]) <= MOST_UNITS:
            return offered
    # Somebody chose the derived ones, so they are the last to be folded away.
    derived = derived[: max(count - len(plain), count // 2)]
    return plain[: count - len(derived)] + derived
