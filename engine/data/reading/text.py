"""A text file does not say how it was saved. Its encoding and separator are told from its contents."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import BinaryIO, TextIO

import numpy as np

from ...messages import InputError
from .layout import COMMENT_STARTS, usual_width
from .numerals import kind_of_cell
from .options import MAX_SKIPPED_ROWS, SPACES, WIDE_SPACES

BLOCK = 2**18
LONGEST_LINE = 2**22
SAMPLE_ROWS = 200
SEPARATORS = (",", "\t", ";", "|", SPACES, WIDE_SPACES)
_OTHER_FORMATS = {
    "reading.picture": rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}"
    rb"|....ftyp(hei|avif|mif1)|(<\?xml[^>]*>)?\s*<svg",
    "reading.arff": rb"(?i)(\xef\xbb\xbf)?(?:%[^\n]*+|\s)*+@relation\s",
    "reading.other_format": rb"%PDF-",
    "reading.other_archive": rb"(?s)7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[ \0]",
}


def survey(file: BinaryIO) -> tuple[int, bytes]:
    """The number of lines, and the first block that is more than ASCII. It may be far down the file."""
    file.seek(0)
    feeds = returns = 0
    sample = last = b""
    while block := file.read(BLOCK):
        if b"\0" not in block:  # Ending on a whole line keeps characters whole, except in UTF-16.
            block += file.readline(LONGEST_LINE)
        feeds += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        returns += 0 if b"\n" in block else block.count(b"\r")
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block
        last = block
    return feeds + returns + (not last.rstrip(b"\0").endswith((b"\n", b"\r"))), sample


def count_separators(file: BinaryIO, separator: str) -> int:
    """Those outside quotation marks."""
    file.seek(0)
    count = quotes = 0
    while block := file.read(BLOCK):
        signs = np.frombuffer(block, np.uint8)
        stretches = np.diff(np.flatnonzero(signs == ord('"')), prepend=0, append=len(signs))
        outside = np.repeat((np.arange(len(stretches)) + quotes) % 2 == 0, stretches)
        count += int(np.count_nonzero((signs == ord(separator)) & outside))
        quotes += len(stretches) - 1
    return count


def refuse_other_formats(file: BinaryIO) -> None:
    file.seek(0)
    start = file.read(BLOCK)
    for code, signature in _OTHER_FORMATS.items():
        if re.match(signature, start):
            raise InputError(code)


@contextmanager
def decoded(file: BinaryIO, encoding: str) -> Iterator[TextIO]:
    """The file from its start, as text with one kind of line end."""
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding)
    except LookupError, ValueError:
        raise InputError("reading.unknown_encoding", encoding=encoding) from None
    try:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text
    except UnicodeError:
        raise InputError("reading.wrong_encoding", encoding=encoding) from None
    finally:
        text.detach()  # The caller's file stays open.


def first_lines(text: TextIO, skip: int) -> list[str]:
    """Enough lines to guess from, however long the comments above them are."""
    lines: list[str] = []
    size = rows = 0
    for line in islice(iter(partial(text.readline, LONGEST_LINE), ""), MAX_SKIPPED_ROWS + SAMPLE_ROWS):
        if len(line) == LONGEST_LINE:
            raise InputError("reading.long_line")
        lines.append(line)
        size += len(line)
        rows += len(lines) > skip and not (line.isspace() or line.startswith("#"))
        if rows == SAMPLE_ROWS or (size > BLOCK and rows > 7) or size > LONGEST_LINE:
            break
    whole = "".join(lines)
    if len(re.findall("[\0-\x08\x0e-\x19]", whole[:BLOCK])) > max(2, min(len(whole), BLOCK) / 20):
        raise InputError("reading.not_text")
    if re.match(r"(?i)\s*(<\?xml|<!doctype|<html|<table|\{\\rtf|[\[{\s]*\{\s*\"[^\"]*\"\s*:)", whole):
        raise InputError("reading.other_format")
    return [line.replace("\0", "") for line in lines]


def unpadded(text: str) -> str:
    return re.sub(r"(?m)(?<!,),++$", "", text)


def wide_spaces_to_tabs(text: str) -> str:
    return re.sub(r"[ \t]{2,}", "\t", re.sub(r"(?m)^[ \t]+|(?<![ \t])[ \t]+$", "", text))


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WIDE_SPACES:
        lines, separator = map(wide_spaces_to_tabs, lines), "\t"
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def records(lines: list[str], separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row's cells, and the line after it: a quoted cell may run over several."""
    numbered = enumerate(lines, 1)
    end = 0

    def rest() -> Iterator[str]:
        nonlocal end
        for number, line in numbered:
            end = number
            yield line

    for line in rest():
        # A stray quote in a comment must not swallow the lines below it.
        source = [line] if line.startswith("#") else chain([line], rest())
        yield [cell.strip() for cell in next(split(source, separator), [])], end


def declared_separator(lines: list[str]) -> str | None:
    """Excel obeys a first line such as `sep=;`."""
    match = re.fullmatch(r'(?i)"?sep=([\t !#-~])"?[,;\t]*\n?', lines[0]) if lines else None
    return match[1] if match else None


def guess_separator(lines: list[str]) -> str:
    """The right separator cuts most rows into the same number of cells, and leaves their numbers whole."""
    lines = [line for line in lines if not line.isspace()]
    lines = [line for line in lines if not line.startswith(COMMENT_STARTS)] or lines
    below = [kind_of_cell(line.strip()) for line in lines[1:]]
    if "number" in below and "word" not in below and not re.search("[,;]", lines[0]):
        named = kind_of_cell(lines[0].strip()) == "word"
        if named and any("," in line for line in lines):
            return ";"  # One column of numbers such as 12,5.
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__)


def _score(lines: list[str], separator: str) -> float:
    try:
        rows = list(split(lines, separator))
    except csv.Error:
        return 0
    width = usual_width(rows[len(rows) // 2 :])  # Titles are not in the lower half.
    if width < 2:
        return 0
    even = sum(len(row) == width for row in rows) / len(rows)
    cells = [cell.strip() for row in rows[-20:] for cell in row[:50]]
    numbers = sum(kind_of_cell(cell) == "number" for cell in cells) / len(cells)
    uncut = sum(bool(re.search('[\t;|]|^[^"]*"$', cell)) for cell in cells) / len(cells)
    name_counts = (width, width - 1) if separator == SPACES and width > 2 else (width,)
    named = any(len(row) in name_counts and "number" not in map(kind_of_cell, row[:50]) for row in rows[:5])
    score = even + numbers - uncut + 0.4 * named
    if separator in (SPACES, WIDE_SPACES):  # Spaces also stand between words, so they need better evidence.
        return score - 0.25 if even == 1 or (numbers and even > 0.5) else 0
    return max(score + (separator != ",") * 0.01, 0.01)
