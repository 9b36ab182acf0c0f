"""A built dataset as bytes that NumPy alone reads back: an .npz of its arrays, and JSON for all the rest.

Nothing is pickled and nothing is compressed, so reading runs no code and takes no more room than the bytes.
"""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..messages import InputError, Message
from .dataset import Dataset
from .inputs import GAP

VERSION = 1


def write(data: Dataset) -> bytes:
    arrays: dict[str, Any] = {}
    described = {"version": VERSION, "rows": _describe(data, "rows", arrays)}
    if data.test:
        described["test"] = _describe(data.test, "test", arrays)
    file = io.BytesIO()
    np.savez(file, about=np.frombuffer(json.dumps(described, default=_plain).encode(), np.uint8), **arrays)
    return file.getvalue()


def read(content: bytes) -> Dataset:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > len(content):
                raise ValueError("compressed")
        with np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False) as arrays:
            described = json.loads(arrays["about"].tobytes())
            if described["version"] != VERSION:
                raise InputError("data.stored_version", value=str(described["version"]))
            test = _rebuild(described["test"], "test", arrays) if "test" in described else None
            data = _rebuild(described["rows"], "rows", arrays, test)
    except InputError:
        raise
    except AttributeError, EOFError, LookupError, MemoryError, TypeError, ValueError, zipfile.BadZipFile:
        raise InputError("data.stored_damaged") from None
    data.check_size()
    return data


def _describe(data: Dataset, part: str, arrays: dict[str, Any]) -> dict[str, Any]:
    # Arrays go by number, since a column's name may be any text.
    arrays |= {f"{part}.{index}": column for index, column in enumerate(data.columns.values())}
    arrays |= {f"{part}.actual": data.actual, f"{part}.row_numbers": data.row_numbers}
    names = ("inputs", "labels", "target", "classes", "notes", "unused", "gaps", "drops_repeats")
    return {name: getattr(data, name) for name in names}


def _rebuild(
    about: dict[str, Any], part: str, arrays: Mapping[str, Any], test: Dataset | None = None
) -> Dataset:
    labels = {name: tuple(found) for name, found in about["labels"].items()}
    data = Dataset(
        {
            name: arrays[f"{part}.{index}"].astype(
                np.int32 if name in labels else np.float64, casting="safe", copy=False
            )
            for index, name in enumerate(about["inputs"])
        },
        labels,
        arrays[f"{part}.row_numbers"],
        about["target"],
        arrays[f"{part}.actual"],
        tuple(about["classes"]),
        test,
        tuple(_note(note) for note in about["notes"]),
        tuple(about["unused"]),
        tuple((name, value) for name, value in about["gaps"]),
        about["drops_repeats"],
    )
    whole = all(column.shape == (len(data),) for column in (*data.columns.values(), data.actual))
    coded = all(
        GAP <= data.columns[name].min() <= data.columns[name].max() < len(labels[name]) for name in labels
    )
    classed = not data.classes or np.isin(data.actual, range(len(data.classes))).all()
    if not (whole and coded and classed):
        raise ValueError("inconsistent")
    return data


def _plain(value: Any) -> Any:
    if isinstance(value, Message):
        return {"code": value.code, "values": value.values}
    return value.item() if isinstance(value, np.generic) else str(value)


def _note(value: Any) -> Any:
    if isinstance(value, dict):
        return Message(value["code"], **{name: _note(inner) for name, inner in value["values"].items()})
    return [_note(inner) for inner in value] if isinstance(value, list) else value
