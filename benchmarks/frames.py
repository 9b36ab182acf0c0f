"""What a frame costs the server, in process time and bytes, by the main picture: python -m benchmarks.frames"""

import time
from collections.abc import Callable

import numpy as np

from engine import Dataset, Dense, Experiment, Run, Settings
from engine.work import finish
from lab.cache import Cache
from lab.charts.by_hand import ByHandPanel
from lab.charts.cost import CostPanel
from lab.charts.diagram import DiagramPanel
from lab.charts.health import HealthPanel
from lab.charts.weights import WeightsPanel
from lab.player.panel import Panel, Track
from lab.player.show import FrameRequest, Show, Slot
from lab.player.single_run import pictures_for
from lab.player.wire import unpack

Kind = Callable[[Track, str], Panel]
MAIN: dict[str, Kind] = {
    "answers": lambda track, language: pictures_for(track, language)[0],
    "diagram": DiagramPanel,
    "health": HealthPanel,
}


def cases() -> dict[str, tuple[Dataset, Settings]]:
    x = np.random.default_rng(0).normal(size=(100_000, 50))
    layers = (Dense(32), Dense(16))
    built_in = {
        "spirals, 2-8-8-1": Experiment.starting("spirals"),
        "circles, 2-6-1": Experiment.starting("circles"),
        "iris, 4-8-3": Experiment.starting("iris").changed(hidden=(Dense(8),)),
        "digits, 64-32-16-10": Experiment.starting("digits").changed(hidden=layers),
    }
    large = Dataset.from_arrays(x, x[:, 0] * x[:, 1]), Settings(hidden=layers, steps=60, learning_rate=0.01)
    return {name: (one.source.load(), one.settings) for name, one in built_in.items()} | {
        "100,000 x 50": large
    }


def show_of(run: Run, main: Kind) -> Show:
    tracks = [Track(run)]
    panels = [main(tracks[0], "en"), CostPanel(tracks, True, "en"), WeightsPanel(tracks, 0, "en")]
    return Show(tracks, [[Slot("", [panel]) for panel in panels]], "en", Cache(10**8))


def played(show: Show) -> tuple[float, float]:
    """Seconds and bytes a frame, from the first step to the last, training included."""
    began, size, frames, step, end = time.process_time(), 0, 0, 0, show.steps
    while step < end:
        packed = finish(show.reply(FrameRequest(step, 90, views=",".join(show.panels))))
        batch = unpack(packed)
        size, frames, step, end = (
            size + len(packed),
            frames + len(batch["steps"]),
            batch["steps"][-1],
            batch["end"],
        )
    return (time.process_time() - began) / frames, size / frames


def paused(show: Show) -> float:
    """The seconds that one worked step takes."""
    finish(show.frames([11], False))
    began = time.process_time()
    finish(show.reply(FrameRequest(10, views="by_hand")))
    return time.process_time() - began


def main() -> None:
    print(f"| with cost and weights | {' | '.join(MAIN)} | a step by hand |\n|{' --- |' * (len(MAIN) + 2)}")
    for name, (data, settings) in cases().items():
        best = [min(played(show_of(Run(data, settings), kind)) for _ in range(3)) for kind in MAIN.values()]
        cells = " | ".join(f"{seconds * 1000:.2f} ms, {size / 1000:.1f} kB" for seconds, size in best)
        worked = min(paused(show_of(Run(data, settings), ByHandPanel)) for _ in range(3))
        print(f"| {name} | {cells} | {worked * 1000:.1f} ms |")


if __name__ == "__main__":
    main()
