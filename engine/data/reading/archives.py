"""Tables are often handed out packed. A tiny archive can stand for a huge file, so unpacking is bounded."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any, BinaryIO

from ...messages import InputError
from ..limits import MAX_UNPACKED_BYTES

ZIP = b"PK\x03\x04"
_OPENERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh[1-9]1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
_TABLE_ENDINGS = {".csv", ".tsv", ".data", ".xlsx", ".xls", ".ods", ".parquet", ".jsonl", ".arff"}
_OTHER_ENDINGS = {".txt", ".dat", ".tab", ".json", ".test"}  # As often a description as a table.


def unpacked(file: BinaryIO, chosen: str | None) -> tuple[BinaryIO, str | None, tuple[str, ...]]:
    """The file inside, or the file itself. Where a zip file holds several: its name, and all of theirs."""
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    try:
        if start.startswith(ZIP):
            return _from_zip(file, chosen)
        for signature, opener in _OPENERS.items():
            if re.match(signature, start):
                return _bounded(opener(file)), None, ()
    except InputError:
        raise
    except DAMAGE:
        raise InputError("reading.bad_archive") from None
    return file, None, ()


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError("reading.unpacked_too_large", limit=MAX_UNPACKED_BYTES // 2**20)


def _from_zip(file: BinaryIO, chosen: str | None) -> tuple[BinaryIO, str | None, tuple[str, ...]]:
    with zipfile.ZipFile(file) as archive:
        if _OFFICE_PARTS.intersection(archive.namelist()):
            return file, None, ()
        paths = {name: PurePosixPath(name.lower()) for name in archive.namelist()}
        names = tuple(
            name
            for name, path in paths.items()
            if path.suffix in _TABLE_ENDINGS | _OTHER_ENDINGS and not path.name.startswith(".")
        )
        if not names:
            raise InputError("reading.no_table_inside")
        if len(names) == 1:
            chosen = names[0]  # A chosen sheet is then one of the workbook inside.
        elif chosen is None:
            chosen = max(
                names,
                key=lambda name: (
                    paths[name].suffix in _TABLE_ENDINGS,
                    "train" in paths[name].name,
                    archive.getinfo(name).file_size,
                ),
            )
        elif chosen not in names:
            raise InputError("reading.no_sheet", sheet=chosen, sheets=names)
        check_unpacked_size(archive.getinfo(chosen).file_size)
        inside = _bounded(archive.open(chosen))
    return (inside, chosen, names) if len(names) > 1 else (inside, None, ())


def _bounded(packed: IO[bytes]) -> BinaryIO:
    inside = io.BytesIO()
    with packed:
        while block := packed.read(2**20):
            inside.write(block)
            check_unpacked_size(inside.tell())
    return inside
