"""Things that can be measured without a rerun. A symptom only names a suspect: an experiment convicts it."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import prepare
from ..runs import inspection
from ..runs.run import Run
from ..settings import Settings

SEEN_ROWS = 2000
# An outlier lies this many times as far from the median as nearly all the other values do.
OUTLIER_FACTOR = 12


@dataclass(frozen=True)
class Scales:
    """The sizes (root mean square) of the inputs as the model sees them. The bias's input always has size 1."""

    largest: str
    size: float
    others: float | None  # the median size of the other inputs
    smallest: str
    smallest_size: float

    @property
    def mismatch(self) -> float:
        return max(self.size, 1) / min(self.smallest_size, 1)


def input_scales(run: Run) -> Scales:
    x, transform = run.prepared.train.sample(SEEN_ROWS).x[:-1], run.prepared.transform
    sizes = np.sqrt(np.square(np.nan_to_num(x), dtype=np.float64).mean(axis=1))
    # A rare category is mostly zeros, which makes it look small. Its values are not.
    is_category = np.array([category is not None for _, category in transform.encoder.features])
    reach = np.where(is_category | (sizes == 0), 1, np.abs(x).max(axis=1))
    large, small = int(sizes.argmax()), int(reach.argmin())
    others = float(np.median(np.delete(sizes, large))) if len(sizes) > 1 else None
    return Scales(
        transform.names[large],
        float(sizes[large]),
        others or None,
        transform.names[small],
        float(reach[small]),
    )


@dataclass(frozen=True, eq=False)
class Outlier:
    column: str
    rows: np.ndarray  # positions in the dataset, the wildest first
    value: float
    median: float


def find_outlier(data: Dataset, settings: Settings) -> Outlier | None:
    """The wildest few training values in any column of numbers, the target's included."""
    positions, found, worst = prepare(data, settings).train.positions, None, float(OUTLIER_FACTOR)
    columns = [name for name in data.inputs if name not in data.categorical] + [data.target] * (
        not data.classes
    )
    for name in columns:
        values = data.frame[name].to_numpy(np.float64)[positions]
        seen = values[:: len(values) // SEEN_ROWS + 1]
        if len(seen := seen[~np.isnan(seen)]) < 10:
            continue
        median = np.median(seen)
        ordinary = np.sort(np.abs(seen - median))[-max(2, len(seen) // 25)]
        distances = np.nan_to_num(np.abs(values - median))
        if ordinary > 0 and distances.max() / ordinary > worst:
            wild = np.flatnonzero(distances > OUTLIER_FACTOR * ordinary)
            wild = wild[np.argsort(-distances[wild])][:50]
            worst, found = (
                distances.max() / ordinary,
                Outlier(name, positions[wild], values[wild[0]], float(median)),
            )
    return found


def hidden_outputs(run: Run, step: int) -> list[np.ndarray]:
    """units x rows for each hidden layer, on some training rows."""
    return inspection.hidden_outputs(run.model, run.parameters(step), run.prepared.train.sample(500).x)


def dead_units(run: Run) -> tuple[int, int, int] | None:
    """(layer, dead, units) for the ReLU layer with the largest share of units that never fire, if that is half."""
    counts = [
        (number, int(((outputs > 0).mean(axis=1) < 0.02).sum()), len(outputs))
        for number, (outputs, layer) in enumerate(
            zip(hidden_outputs(run, run.settings.steps), run.settings.hidden, strict=True), 1
        )
        if layer.activation == "relu" and np.isfinite(outputs).all()
    ]
    worst = max(counts, key=lambda count: count[1] / count[2], default=None)
    return worst if worst and 2 * worst[1] >= worst[2] else None


def twin_layer(run: Run) -> int | None:
    """The first hidden layer whose units all start alike. They get the same gradient, and so stay alike."""
    for number, layer in enumerate(run.model.layers(run.parameters(0))[:-1], 1):
        if (layer == layer[0]).all() and (len(layer) > 1 or not layer.any()):
            return number
    return None


def first_gradient_size(run: Run) -> tuple[float, float]:
    """The mean size of the first layer's gradient at the start, and that of the last layer's with its biases."""
    whole_batch = Run(run.data, replace(run.settings, l1=0, l2=0, batch_size=SEEN_ROWS, steps=1))
    (first, _), *_, last = whole_batch.gradients(0)
    return float(np.abs(first).mean()), float(np.abs(np.vstack(last)).mean())
