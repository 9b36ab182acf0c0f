"""A text file does not say which encoding it has, and a few bytes are valid in several.

One library call guesses. Where it may be wrong, a person can tell at a glance from the names.
"""

import codecs
import re
from contextlib import suppress
from itertools import islice

import chardet

from ...messages import InputError

# A few letters prove little: 몸무게 is also 个公霸, and café is also cafй. So the usual encodings weigh more.
WEIGHTS = {"cp1252": 5, "cp949": 3, "cp1251": 1, "cp932": 1, "gb18030": 1, "cp1250": 1}
# Signs such as µ and ³ belong to no language and score about this little. Then the weights alone decide.
_NO_EVIDENCE = 0.003
# The last three are never guessed: they would take more files from the others than they would win.
OFFERED = (*WEIGHTS, "cp950", "cp1253", "cp1254")
_WORDS_SHOWN = 6
_LINES_JUDGED = 500
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def guess_encoding(sample: bytes, expected: str | None) -> str:
    """`expected` is that of a file from the same source."""
    # Rows of digits would drown the few words. UTF-16 cannot be cut into lines yet.
    matches = chardet.detect_all(
        sample if sample.startswith(_UTF_16_MARKS) else _telling_lines(sample, _LINES_JUDGED),
        ignore_threshold=True,
        include_encodings=["utf-8", "utf-16", *WEIGHTS],
        compat_names=False,
        no_match_encoding="cp932",  # Text that is all katakana has too few different bytes for the library.
    )
    scores = {
        name: (match["confidence"] + _NO_EVIDENCE) * WEIGHTS.get(name, 1)
        for match in matches
        if (name := match["encoding"])
    }
    if not scores:
        raise InputError("reading.not_text")
    likeliest = max(scores, key=scores.__getitem__)
    if expected and not _is_unicode(expected) and not _is_unicode(likeliest) and _decoded(sample, expected):
        return expected
    return likeliest


def _telling_lines(sample: bytes, most: int) -> bytes:
    """Each starts with a line end, so that a first name such as BMI is not taken for a picture's signature."""
    lines = (b"\n" + line for line in sample.splitlines() if not line.isascii())
    return b"".join(islice(lines, most))


def likely_encodings(sample: bytes, used: str, separator: str) -> dict[str, tuple[str, ...]]:
    """For each encoding in which the text is valid and reads differently, the first cells that differ."""
    if sample.isascii() or _is_unicode(used):
        return {}
    lines = _telling_lines(sample, _WORDS_SHOWN)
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
