"""Two ways to rein a gradient in. Penalties curb large weights, which fit noise. Clipping curbs large steps."""

import numpy as np


def penalized(gradient: np.ndarray, weights: np.ndarray, l1: float, l2: float) -> np.ndarray:
    """L2 shrinks every weight, and L1 drives the useless ones to zero. Biases are left alone."""
    if l1:
        gradient = gradient + l1 * np.sign(weights)
    if l2:
        gradient = gradient + l2 * weights
    return gradient


def length(gradient: np.ndarray) -> np.ndarray:
    return np.sqrt((gradient**2).sum(axis=-1, keepdims=True))


def clipped(gradient: np.ndarray, norm: np.ndarray, clip_norm: float) -> np.ndarray:
    """A gradient longer than `clip_norm` is shortened to that, and keeps its direction. (Pascanu et al., 2013)"""
    return gradient * np.minimum(clip_norm / (norm + 1e-6), 1)
