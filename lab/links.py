"""An experiment as query parameters, and back. Users keep these links: docs/formats.md is a promise."""

import json
from collections.abc import Mapping
from dataclasses import asdict, fields, is_dataclass, replace
from typing import Any

from pydantic_core import from_json

from engine import BuiltIn, Experiment, InputError, Settings, Upload
from engine.checking import checked
from engine.experiment import Source

from . import limits

VERSION = 1
UPLOAD = "upload"
SETTINGS = tuple(field.name for field in fields(Settings))
_UPLOAD_FIELDS = tuple(field.name for field in fields(Upload))
_SHAPE_FIELDS = ("size", "noise", "stretch")
_REMEDY_FIELDS = ("left_out", "gaps", "drop_repeats")
_JSON_FIELDS = ("start", "target", "left_out", "categorical", "gaps", "reading")
_PAIR_FIELDS = ("hidden", "rate_changes")
_OPTIONAL_FIELDS = ("start", "batch_size", "task")
PARAMETERS = frozenset({"v", "dataset", *SETTINGS, *_UPLOAD_FIELDS, *_SHAPE_FIELDS})


def to_query(experiment: Experiment) -> dict[str, str]:
    """Every field is written, so that a later change of default cannot alter the link."""
    source = experiment.source
    query = {"v": str(VERSION), "dataset": source.name if isinstance(source, BuiltIn) else UPLOAD}
    for owner, names in ((source, _source_fields(source)), (experiment.settings, SETTINGS)):
        query |= {name: write_field(name, getattr(owner, name)) for name in names}
    return query


def from_query(query: Mapping[str, str]) -> tuple[Experiment, list[InputError]]:
    """A bad parameter is reported and keeps its starting value. The rest still load."""
    problems: list[InputError] = []
    if query.get("v", str(VERSION)) != str(VERSION):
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
    return Experiment(source, read_settings(starting, query, problems)), problems


def read_settings(base: Settings, query: Mapping[str, str], problems: list[InputError]) -> Settings:
    return base.changed(**_read_fields(Settings, SETTINGS, query, problems))


def write_field(name: str, value: Any) -> str:
    if name in _PAIR_FIELDS:
        pairs = [(layer.units, layer.activation) for layer in value] if name == "hidden" else value
        return ",".join(f"{left}:{right}" for left, right in pairs) or "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if name in _JSON_FIELDS:
        value = asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return str(value)


def read_field(owner: type, name: str, text: str) -> Any:
    value: Any = text
    if name in (*_PAIR_FIELDS, *_OPTIONAL_FIELDS) and text.lower() in ("", "none"):
        value = () if name in _PAIR_FIELDS else None
    elif name in _PAIR_FIELDS:
        value = [pair.split(":", 1) for pair in text.split(",")]
        if name == "hidden":
            value = [dict(zip(("units", "activation"), pair, strict=False)) for pair in value]
    elif name in _JSON_FIELDS:
        try:
            # Unlike json.loads, it refuses half of a surrogate pair, which no page could show.
            value = from_json(text)
        except ValueError:
            raise InputError("settings.malformed", name=name, value=text) from None
    value = checked(owner, name, value)
    limits.check_field(name, value)
    return value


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
