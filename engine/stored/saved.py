"""A run or a race with its data, as one ZIP file. Users keep these files: docs/formats.md is a promise.

It holds settings and the uploaded bytes, never results or code. Opening it trains the same run again.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field, StrictInt

from ..data.limits import MAX_FILE_BYTES
from ..experiment import Experiment, digest_of, needed
from ..messages import InputError
from ..work import Work
from . import links

VERSION = 1
SUFFIX = ".descentlab"
MANIFEST = "descent-lab.json"
MAX_RUNS = 6
MAX_MANIFEST_BYTES = 8 * 2**20
# zipfile lists every entry before it reads any, so their marks are counted first. Data may hold some by chance.
MAX_ENTRY_MARKS = 10_000
SLICE_BYTES = 2**18


@dataclass(frozen=True)
class Saved:
    experiments: Sequence[Experiment]
    files: Mapping[str, bytes]  # by digest
    threshold: str | None = None  # as in a link


class _Versioned(BaseModel):
    version: Annotated[StrictInt, Field(ge=1)]


class _Manifest(_Versioned):
    runs: Annotated[list[dict[str, str]], Field(min_length=1, max_length=MAX_RUNS)]
    threshold: str | None = None


def is_saved(name: str, content: bytes) -> bool:
    """By its name, or else by the name of its first entry, which a ZIP file has at byte 30."""
    return name.lower().endswith(SUFFIX) or (
        content.startswith(b"PK") and content.startswith(MANIFEST.encode(), 30)
    )


def packing(saved: Saved) -> Work[bytes]:
    manifest = {"version": VERSION, "runs": [links.to_query(one) for one in saved.experiments]}
    manifest |= {"threshold": saved.threshold} if saved.threshold else {}
    entries = {MANIFEST: json.dumps(manifest, indent=1, ensure_ascii=False).encode()}
    entries |= {f"data/{digest}": content for digest, content in saved.files.items()}
    return zipping(entries)


def zipping(entries: Mapping[str, bytes]) -> Work[bytes]:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in entries.items():
            with archive.open(name, "w") as entry:
                for start in range(0, len(content), SLICE_BYTES):
                    entry.write(content[start : start + SLICE_BYTES])
                    yield start / len(content)
    return packed.getvalue()


def unpack(content: bytes) -> Saved:
    """Raises InputError for a file that is damaged, too large, or from a newer release."""
    if content.count(b"PK\x01\x02") > MAX_ENTRY_MARKS:
        raise InputError("sharing.saved.damaged")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = _manifest(_entry(archive, MANIFEST, MAX_MANIFEST_BYTES))
            experiments = _experiments(manifest)
            names = needed(experiments[0].source)
            files = {digest: _entry(archive, f"data/{digest}", MAX_FILE_BYTES) for digest in names}
    except InputError:
        raise
    # zipfile has no one error for a broken file: these are its answers to a bad offset, name, flag or stream.
    except zipfile.BadZipFile, zlib.error, EOFError, KeyError, OverflowError, RuntimeError, ValueError:
        raise InputError("sharing.saved.damaged") from None
    for digest, data in files.items():
        if digest_of(data) != digest:
            raise InputError("sharing.saved.other_data", file=names[digest])
    return Saved(experiments, files, manifest.threshold)


def _entry(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    info = archive.getinfo(name)
    if info.file_size > most_bytes:
        raise InputError("sharing.saved.too_large", limit=most_bytes // 2**20)
    # Only these two methods stop at the size asked for, should the stated size be a lie.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("sharing.saved.damaged")
    with archive.open(info) as entry:
        return entry.read(info.file_size)


def _manifest(text: bytes) -> _Manifest:
    if (version := _Versioned.model_validate_json(text).version) > VERSION:
        raise InputError("sharing.saved.newer", version=version, known=VERSION)
    return _Manifest.model_validate_json(text)


def _experiments(manifest: _Manifest) -> list[Experiment]:
    experiments = []
    for query in manifest.runs:
        experiment, problems = links.from_query(query)
        # A link carries on without a bad field. A saved file promises the same run, so it does not.
        if problems:
            raise InputError(
                "sharing.saved.bad_setting", problem=problems[0].values.get("problem", problems[0])
            )
        if "dataset" not in query:
            raise InputError("sharing.saved.damaged")
        experiments.append(experiment)
    if len({experiment.source for experiment in experiments}) > 1:
        raise InputError("sharing.saved.damaged")
    return experiments
