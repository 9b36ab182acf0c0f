"""The site's folder. A list of its files lies in it, and nothing but those is ever replaced or removed."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from engine import InputError

MARKER = "descent-lab-site.json"
VERSION = 1


class _Marker(BaseModel):
    version: int
    files: list[str]


def own_files(folder: Path) -> set[str]:
    """What an earlier publication left. Raises InputError unless the folder is new, empty, or such a site."""
    existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not existing.is_dir():
        raise InputError("site.publish.not_a_folder", path=str(existing))
    if not folder.exists() or not any(folder.iterdir()):
        return set()
    with suppress(OSError, ValidationError):
        marker = _Marker.model_validate_json((folder / MARKER).read_bytes())
        if marker.version == VERSION and all(_is_inside(folder, name) for name in marker.files):
            return set(marker.files)
    raise InputError("site.publish.not_ours", path=str(folder))


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """What somebody has added since, such as CNAME or .git, stays."""
    earlier = own_files(folder)
    for name in files.keys() - earlier:
        if (folder / name).exists() or not _is_inside(folder, name):
            raise InputError("site.publish.in_the_way", path=str(folder / name))
    folder.mkdir(parents=True, exist_ok=True)
    # The list comes first, so that a folder left half written is still known as ours.
    _mark(folder, earlier | files.keys())
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # It still holds something.
                (folder / parent).rmdir()
    _mark(folder, files)


def _mark(folder: Path, names: Iterable[str]) -> None:
    listed = json.dumps({"version": VERSION, "files": sorted(names)}, indent=1)
    (folder / MARKER).write_text(listed, encoding="utf-8")


def _is_inside(folder: Path, name: str) -> bool:
    return folder.resolve() in (folder / name).resolve().parents
