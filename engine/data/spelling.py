"""People type one thing in several ways: Yes, yes and "YES ". Counted apart, each would be learned apart."""

import unicodedata
from collections.abc import Collection, Sequence

import numpy as np


def folded(text: str) -> str:
    """The same for spellings that differ only in case or spacing.

    In a code of one letter the case is the meaning, as in the genotypes AA, Aa and aa, so it stays.
    """
    bare = "".join(unicodedata.normalize("NFC", text).split())
    lower = bare.casefold()
    return lower if len(set(lower)) > 1 else bare


def respelled(
    codes: np.ndarray, labels: Sequence[str], known: Collection[str] = ()
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Categories as codes into sorted labels (-1 for a gap), each in its `known` or else commonest spelling."""
    chosen = {folded(label): label for label in known}
    keys = list(map(folded, labels))
    if len(set(keys)) == len(keys) and all(
        chosen.get(k, label) == label for k, label in zip(keys, labels, strict=True)
    ):
        return codes, tuple(labels)
    counts = np.bincount(codes[codes >= 0], minlength=len(labels))
    for code in np.argsort(-counts, kind="stable").tolist():
        chosen.setdefault(keys[code], labels[code])
    places = {label: place for place, label in enumerate(sorted({chosen[key] for key in keys}))}
    return np.array([*(places[chosen[key]] for key in keys), -1], codes.dtype)[codes], tuple(places)
