"""Where a run has been on a plane of two parameters. A million steps leave about two thousand points."""

import numpy as np

from engine import Run
from engine.landscape import Landscape, Pair
from engine.work import Work

from ..player.panel import Frames

EVERY_STEP_UNTIL = 256
# In frames. A point further off than this is only a direction.
FAR = 50


def kept_steps(last: int) -> list[int]:
    """Every early step, then ever fewer. They come in neighbouring pairs, so that a zigzag keeps its width."""
    steps, step = [], 0
    while step <= last:
        steps += [step, step + 1]
        # Powers of two, like the spacing of checkpoints, so that late steps need next to no replay.
        step += 2 if step < EVERY_STEP_UNTIL else 2 ** (step.bit_length() - 7)
    return [step for step in steps if step <= last]


class Path:
    def __init__(self, run: Run, pair: Pair) -> None:
        self.run, self.pair, self.known = run, list(pair), dict[int, np.ndarray]()

    def extend(self, frames: Frames) -> Work[None]:
        """Take what the frames have, and replay the rest."""
        given, kept = self._given(frames), kept_steps(frames.steps[-1])
        self.known |= {step: given[step] for step in kept if step in given}
        for step in kept:
            if step not in self.known:
                self.known[step] = (yield from self.run.visiting([step]))[0, self.pair]

    def through(self, frames: Frames) -> tuple[np.ndarray, np.ndarray]:
        """The steps up to the last frame, and their points x 2."""
        known = self.known.copy() | self._given(frames)
        steps = sorted(step for step in known if step <= frames.steps[-1])
        return np.array(steps), np.array([known[step] for step in steps], np.float64)

    def _given(self, frames: Frames) -> dict[int, np.ndarray]:
        return dict(zip(frames.steps, frames.parameters[:, self.pair], strict=True))


def pulled_in(land: Landscape, points: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray]:
    """The points, none further than `limit` half-frames from the center, and which of them were further."""
    low, high = np.array([land.across[[0, -1]], land.up[[0, -1]]]).T
    center = (low + high) / 2
    with np.errstate(all="ignore"):
        reach = (np.abs(points - center) / (high - center)).max(axis=1) / limit
        return center + (points - center) / np.maximum(reach, 1)[:, None], ~(reach <= 1)


def drawable(land: Landscape, points: np.ndarray) -> np.ndarray:
    """An overshoot runs off the frame in its true direction. Once it is far away, the line breaks off."""
    near, far = pulled_in(land, points, FAR)
    near[far & np.r_[True, far[:-1]] & np.r_[far[1:], True]] = np.nan
    return near
