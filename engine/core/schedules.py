"""Large steps cover ground, and small ones settle. A schedule gives the share of the rate to use at step k.

Each has its own horizon, `decay_steps`, so more steps extend a run without changing its beginning.
"""

import numpy as np


def constant(k: np.ndarray, decay_steps: int, decay: float) -> np.ndarray:
    return np.ones_like(k)


def step(k: np.ndarray, decay_steps: int, decay: float) -> np.ndarray:
    return decay ** (k // decay_steps)


def exponential(k: np.ndarray, decay_steps: int, decay: float) -> np.ndarray:
    return decay ** (k / decay_steps)


def cosine(k: np.ndarray, decay_steps: int, decay: float) -> np.ndarray:
    """Half a wave, from 1 down to 0. (Loshchilov and Hutter, 2017)"""
    return (1 + np.cos(np.pi * np.minimum(k / decay_steps, 1))) / 2


def warm_up(k: np.ndarray, warmup: int) -> np.ndarray:
    """The first gradients can be huge, so the rate climbs to its full size over the first steps."""
    return np.minimum(1, (k + 1) / warmup)


SCHEDULES = {"constant": constant, "step": step, "exponential": exponential, "cosine": cosine}
