"""Made-up tables. We know the rule behind each one, so we can tell exactly how well a model has found it."""

import numpy as np

from .arrays import Columns

SEED = 7


def line() -> Columns:
    chance = np.random.default_rng(SEED)
    hours = chance.uniform(0, 10, 60).round(1)
    return {"hours": hours, "score": (5 * hours + 35 + chance.normal(0, 5, 60)).round()}


def plane() -> Columns:
    x0, x1 = np.random.default_rng(SEED).integers(0, 999_999, (2, 300))
    return {"x0": x0, "x1": x1, "y": 3 * x0 - 2 * x1 + 7}


def outlier() -> Columns:
    """Loans. Incomes are skewed, as real ones are, and one of them was typed with three zeros too many."""
    chance = np.random.default_rng(SEED)
    income, debt = chance.lognormal(np.log(50), 0.45, 200).round(1), chance.uniform(5, 60, 200).round(1)
    repaid = income - 0.5 * debt + chance.normal(0, 3, 200) > 34
    income[np.flatnonzero(repaid)[0]] *= 1000
    return {"income": income, "debt": debt, "repaid": np.where(repaid, "yes", "no")}


# Each shape turns positions from 0 to 1 along it into points (complex numbers x0 + i x1) and their classes.


def blobs(along: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    classes = np.arange(len(along)) % 3
    scatter = 0.12 * (chance.normal(size=len(along)) + 1j * chance.normal(size=len(along)))
    return 0.6 * np.exp(2j * np.pi * (classes / 3 + 0.25)) + scatter, classes


def circles(along: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    classes = np.arange(len(along)) % 2
    return np.where(classes, 0.4, 1.0) * np.exp(2j * np.pi * along), classes


def xor(along: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x0, x1 = chance.uniform(0.1, 1, (2, len(along))) * chance.choice([-1, 1], (2, len(along)))
    return x0 + 1j * x1, (x0 * x1 < 0).astype(int)


def moons(along: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    classes = np.arange(len(along)) % 2
    return np.where(classes, -1, 1) * (np.exp(1j * np.pi * along) - 0.5 - 0.25j), classes


def spirals(along: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    classes, radius = np.arange(len(along)) % 2, 0.15 + 1.85 * np.sqrt(along)
    return np.where(classes, -1, 1) * radius * np.exp(1.35j * np.pi * radius), classes


SHAPES = {"blobs": blobs, "circles": circles, "xor": xor, "moons": moons, "spirals": spirals}


def shape(name: str, size: int, noise: float, stretch: float) -> Columns:
    """`stretch` multiplies x0. The picture stays the same, but raw gradient descent finds it far harder."""
    chance = np.random.default_rng(SEED)
    points, classes = SHAPES[name](chance.uniform(0, 1, size), chance)
    jitter = noise * chance.normal(size=(2, size))
    return {"x0": (points.real + jitter[0]) * stretch, "x1": points.imag + jitter[1], "class": classes}
