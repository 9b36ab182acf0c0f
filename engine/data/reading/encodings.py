"""A text file does not say which encoding it has, and a few bytes are valid in several.

One library call guesses. Where it may be wrong, a person can tell at a glance from the names.
"""

import codecs
import re
from contextlib import suppress

from charset_normalizer import from_bytes

from ...messages import InputError

USUAL = ("utf_8", "utf_16", "cp949", "cp1252")
# José is also valid as Josй. So these are taken only where the text is a mess in cp1252.
RARER = ("cp1251", "cp932", "gb18030")
_MESS = 0.1
# The last four are never guessed: they would take more files from the others than they would win.
OFFERED = ("cp1252", "cp949", "cp1251", "cp932", "gb18030", "cp1250", "cp950", "cp1253", "cp1254")
_WORDS_SHOWN = 6


def guess_encoding(sample: bytes, expected: str | None) -> str:
    """`expected` is that of a file from the same source."""
    # A table is full of signs that would count as a mess in prose, so they never rule an encoding out.
    matches = from_bytes(sample, cp_isolation=[*USUAL, *RARER], threshold=10, preemptive_behaviour=False)
    western = any("cp1252" in match.could_be_from_charset and match.chaos < _MESS for match in matches)
    found = [
        name for match in matches for name in match.could_be_from_charset if name in USUAL or not western
    ]
    # The likeliest comes first, but bytes are hardly ever valid UTF-8 or UTF-16 with its mark by chance.
    for certain in ("utf_8", "utf_16"):
        if certain in found:
            return certain.replace("_", "-")
    if expected and not _is_unicode(expected) and _decoded(sample, expected):
        return expected
    if not found:
        raise InputError("reading.not_text")
    return found[0]


def likely_encodings(sample: bytes, used: str, separator: str) -> dict[str, tuple[str, ...]]:
    """For each encoding in which the text is valid and reads differently, the first cells that differ."""
    if sample.isascii() or _is_unicode(used):
        return {}
    lines = b"\n".join([line for line in sample.splitlines() if not line.isascii()][:_WORDS_SHOWN])
    readings: dict[tuple[str, ...], str] = {}
    for encoding in (used, "utf-8", *OFFERED):
        if _decoded(sample, encoding):
            cells = re.split(f"[\n{re.escape(separator)}]", _decoded(lines, encoding))
            words = dict.fromkeys(cell.strip('" ') for cell in cells if not cell.isascii())
            readings.setdefault(tuple(words)[:_WORDS_SHOWN], encoding)
    return {encoding: words for words, encoding in readings.items()} if len(readings) > 1 else {}


def _is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith("utf")


def _decoded(content: bytes, encoding: str) -> str:
    with suppress(UnicodeError):
        return content.decode(encoding)
    return ""
