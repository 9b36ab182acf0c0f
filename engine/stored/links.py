"""An experiment as query parameters, and back. Users keep these links: docs/formats.md is a promise."""

import json
from collections.abc import Mapping
from dataclasses import asdict, fields, is_dataclass, replace
from typing import Any, get_args, get_origin
from urllib.parse import unquote

from pydantic_core import from_json

from ..checking import checked, declared_type
from ..data.builtin import BuiltIn
from ..experiment import Experiment, Source, Upload
from ..messages import InputError
from ..settings import Settings, about
from . import limits

VERSION = 2
# What a link with a version means by leaving out a setting that came after the first: off.
_LATER = {one.name: getattr(Settings, one.name) for one in fields(Settings) if about(one.name).since > 1}
UPLOAD = "upload"
SETTINGS = tuple(field.name for field in fields(Settings))
_UPLOAD_FIELDS = tuple(field.name for field in fields(Upload))
_SHAPE_FIELDS = ("size", "noise", "stretch")
_REMEDY_FIELDS = ("left_out", "gaps", "drop_repeats")
_LISTS = tuple(name for name in SETTINGS if about(name).link == "list")
# A column's name may hold any of the marks that lists and races are cut at.
_ESCAPES = str.maketrans({mark: f"%{ord(mark):02X}" for mark in "%,:;|"})
PARAMETERS = frozenset({"v", "dataset", *SETTINGS, *_UPLOAD_FIELDS, *_SHAPE_FIELDS})


def to_query(experiment: Experiment) -> dict[str, str]:
    """No later change of a starting value can alter the link: it leaves out only what is off."""
    source = experiment.source
    query = {"v": str(VERSION), "dataset": source.name if isinstance(source, BuiltIn) else UPLOAD}
    for owner, names in (
        (source, _source_fields(source)),
        (experiment.settings, written_settings(experiment.settings)),
    ):
        query |= {name: write_field(name, getattr(owner, name)) for name in names}
    return query


def written_settings(settings: Settings) -> tuple[str, ...]:
    return tuple(name for name in SETTINGS if name not in _LATER or getattr(settings, name) != _LATER[name])


def from_query(query: Mapping[str, str]) -> tuple[Experiment, list[InputError]]:
    """A bad parameter is reported and keeps its starting value. The rest still load."""
    problems: list[InputError] = []
    if query.get("v", str(VERSION)) not in map(str, range(1, VERSION + 1)):
        problems.append(InputError("ui.link.version", value=query["v"]))
    source: Source = BuiltIn()
    if query.get("dataset") == UPLOAD:
        source = Upload("", "")
    elif "dataset" in query:
        try:
            source = BuiltIn(query["dataset"])
        except InputError as problem:
            problems.append(problem)
    source = replace(source, **_read_fields(type(source), _source_fields(source), query, problems))
    starting = source.settings if isinstance(source, BuiltIn) else Settings()
    if "v" in query:
        starting = replace(starting, **_LATER)
    return Experiment(source, read_settings(starting, query, problems)), problems


def read_settings(base: Settings, query: Mapping[str, str], problems: list[InputError]) -> Settings:
    return base.changed(**_read_fields(Settings, SETTINGS, query, problems))


def write_field(name: str, value: Any) -> str:
    if name in _LISTS:
        entries = ([str(part).translate(_ESCAPES) for part in _parts(entry)] for entry in value)
        return ",".join(map(":".join, entries)) or "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    return (
        json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        if isinstance(value, tuple | dict)
        else str(value)
    )


def _parts(entry: Any) -> list[Any]:
    """An entry's values in order, less the defaults after the first two."""
    if isinstance(entry, tuple):
        return list(entry)
    known = list(fields(entry))
    while len(known) > 2 and getattr(entry, known[-1].name) == known[-1].default:
        known.pop()
    return [getattr(entry, one.name) for one in known]


def read_field(owner: type, name: str, text: str) -> Any:
    kind, is_empty = declared_type(owner, name), text.lower() in ("", "none")
    kinds = get_args(kind) if type(None) in get_args(kind) else (kind,)
    value: Any = text
    try:
        if is_empty and len(kinds) > 1:
            value = None
        elif name in _LISTS:
            value = [] if is_empty else [_entry(get_args(kind)[0], entry) for entry in text.split(",")]
        elif get_origin(kinds[0]) is tuple or is_dataclass(kinds[0]):
            # Unlike json.loads, it refuses half of a surrogate pair, which no page could show.
            value = from_json(text)
    except ValueError:
        raise InputError("settings.malformed", name=name, value=text) from None
    value = checked(owner, name, value)
    limits.check_field(name, value)
    return value


def _entry(kind: Any, text: str) -> Any:
    parts = [unquote(part) for part in text.split(":")]
    if not is_dataclass(kind):
        return parts
    return dict(zip([one.name for one in fields(kind)][: len(parts)], parts, strict=True))


def _source_fields(source: Source) -> tuple[str, ...]:
    if isinstance(source, Upload):
        return _UPLOAD_FIELDS
    return (*_SHAPE_FIELDS, *_REMEDY_FIELDS) if source.is_shape else _REMEDY_FIELDS


def _read_fields(
    owner: type, names: tuple[str, ...], query: Mapping[str, str], problems: list[InputError]
) -> dict[str, Any]:
    found = {}
    for name in names:
        if name in query:
            try:
                found[name] = read_field(owner, name, query[name])
            except InputError as problem:
                problems.append(InputError("ui.link.ignored", name=name, problem=problem))
    return found
