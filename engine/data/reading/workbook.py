"""A sheet is turned into text, so that one set of rules finds the table in both.

That happens in a process of its own. The workbook library takes memory for a sheet's whole rectangle at once,
and ends its process if it gets none: one cell in a far corner would otherwise stop the server.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from ...messages import InputError
from ..limits import MAX_SHEET_CELLS
from .archives import DAMAGE, ZIP, check_unpacked_size

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SECONDS = 120
_PADDED = r"-?[1-9][0-9]{0,2}\.[0-9]{2}[1-9]0"


def is_workbook(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(4) in (ZIP, _OLD_EXCEL)


def sheet_as_text(file: BinaryIO, sheet: str | None) -> tuple[BinaryIO, str, tuple[str, ...]]:
    """The sheet as comma-separated UTF-8, its name, and the names of all sheets."""
    file.seek(0)
    content = file.read()
    memory = min(2**28 + 30 * _unpacked_size(content), 2**31)
    merges = _has_merged_cells(content)
    request = json.dumps(
        {"sheet": sheet, "memory": memory, "cells": MAX_SHEET_CELLS, "merges": merges}
    ).encode()
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_process.py"))]
    try:
        done = subprocess.run(command, input=request + b"\n" + content, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError("reading.sheet_too_large", limit=MAX_SHEET_CELLS) from None
    if done.returncode:
        if re.search(b"memory allocation|MemoryError|limit exceeded", done.stderr):
            raise InputError("reading.sheet_too_large", limit=MAX_SHEET_CELLS)
        raise InputError(
            "reading.locked_workbook" if b"PasswordError" in done.stderr else "reading.bad_workbook"
        )
    first_line, _, text = done.stdout.partition(b"\n")
    chosen, sheets = json.loads(first_line)
    if chosen not in sheets:
        raise InputError("reading.no_sheet", sheet=chosen, sheets=sheets)
    return io.BytesIO(text), chosen, tuple(sheets)


def as_stored(written: pd.DataFrame) -> pd.DataFrame:
    """Without the 0 that sheet_process.py adds to a number such as 1.234."""
    return written.apply(lambda cells: cells.mask(cells.str.fullmatch(_PADDED), cells.str[:-1]))


def _has_merged_cells(content: bytes) -> bool:
    """The library cannot list those of an ods file, and parses an xlsx sheet twice to look for any."""
    if not content.startswith(ZIP):
        return True
    with suppress(*DAMAGE), zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        return any(name.endswith(".bin") or b"mergeCell " in archive.read(name) for name in sheets)
    return False


def _unpacked_size(content: bytes) -> int:
    if not content.startswith(ZIP):
        return len(content)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise InputError("reading.bad_workbook") from None
    check_unpacked_size(size)
    return size
