"""Which derived inputs might help a linear model? Those that explain what least squares leaves unexplained."""

from itertools import combinations, product

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import Prepared
from ..derived import Derived, Kind
from ..work import Work

MOST_TERMS = 3
# Terms are made of only this many columns, the strongest, and of categories with at most this many values.
MOST_COLUMNS, MOST_LABELS = 10, 4
# A term must explain this share of the target's variance, by this many standard errors. The bar is high because
# the best of many terms always explains something.
USEFUL, FAR_FROM_CHANCE = 0.015, 4.0
# Twenty rows can never clear that bar. A term that explains this share of all that is left is no chance either.
NEARLY_ALL = 0.9
# Directions that are this much smaller than the largest are rounding.
NO_DIRECTION = 1e-5
ROWS_AN_INPUT = 3


def promising_terms(whole: Dataset, prepared: Prepared) -> Work[tuple[Derived, ...]]:
    """Chosen one at a time on `prepared.train`. The whole table only tells where a log exists."""
    rows, transform = prepared.train, prepared.transform
    x, y = rows.x.T.astype(np.float64), rows.y.T.astype(np.float64)
    if x.shape[1] * ROWS_AN_INPUT > len(x) or not (np.isfinite(x).all() and np.isfinite(y).all()):
        return ()
    y -= y.mean(axis=0)
    terms, chosen = (
        _terms(whole, transform.encoder.plain, transform.input_scaler.inverse(x[:, :-1]), y),
        list[Derived](),
    )
    basis = _directions(x)
    while len(chosen) < MOST_TERMS:
        errors, shares = y - basis @ (basis.T @ y), {}
        for term, columns in terms.items():
            new = _directions(columns, beyond=basis)
            pulls = new[:, :, None] * errors[:, None, :]
            explained = np.square(pulls.sum(axis=0))
            is_sure = (explained > FAR_FROM_CHANCE**2 * np.square(pulls).sum(axis=0)).any()
            if is_sure or explained.sum() > NEARLY_ALL * np.square(errors).sum():
                shares[term] = explained.sum() / np.square(y).sum()
            yield len(chosen) / MOST_TERMS
        if max(shares.values(), default=0) < USEFUL:
            break
        chosen.append(max(shares, key=shares.__getitem__))
        basis = np.hstack([basis, _directions(terms.pop(chosen[-1]), beyond=basis)])
    return tuple(chosen)


def _terms(
    whole: Dataset, plain: list[tuple[str, str | None]], raw: np.ndarray, y: np.ndarray
) -> dict[Derived, np.ndarray]:
    """Each term's values, as rows x its columns."""
    places: dict[str, list[int]] = {}
    for place, (name, _) in enumerate(plain):
        places.setdefault(name, []).append(place)
    columns = {name: raw[:, own] for name, own in places.items() if len(own) <= MOST_LABELS}
    strength = {
        name: np.square(_directions(values - values.mean(axis=0)).T @ y).sum()
        for name, values in columns.items()
    }
    names = [name for name in columns if name in sorted(strength, key=strength.__getitem__)[-MOST_COLUMNS:]]
    numbers = [name for name in names if name not in whole.labels]
    pairs = [*combinations(numbers, 2), *product(numbers, [name for name in names if name in whole.labels])]
    terms = [Derived("product", *pair) for pair in pairs]
    for name in numbers:
        has_log = not any((rows.columns[name] <= 0).any() for rows in (whole, whole.test) if rows)
        # Over less than a period, a sine adds nothing to the powers.
        kinds: dict[Kind, bool] = {
            "square": True,
            "cube": True,
            "log": has_log,
            "sin": np.ptp(columns[name]) > 2 * np.pi,
        }
        terms += [Derived(kind, name) for kind, fits in kinds.items() if fits]
    found = {term: term.values(*(columns[name] for name in term.columns)) for term in terms}
    return {term: values for term, values in found.items() if np.isfinite(values).all()}


def _directions(columns: np.ndarray, beyond: np.ndarray | None = None) -> np.ndarray:
    """An orthonormal basis of the columns, or of what they add to another basis."""
    columns = columns / np.maximum(np.abs(columns).max(axis=0), np.finfo(float).tiny)
    size = np.linalg.norm(columns)
    if beyond is not None:
        columns = columns - beyond @ (beyond.T @ columns)
    directions, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, sizes > NO_DIRECTION * size]
