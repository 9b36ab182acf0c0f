"""Puts the report together. Code, styles and frames are all inside it, and its policy forbids any request."""

import base64
import gzip
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from string import Template

from engine import BuiltIn, Experiment
from engine.work import Work, part

from ..card import card_of, diagnosis_in
from ..player.assets import assets
from ..player.show import Show
from ..presentation import Query
from ..standings import results_of
from .markup import joined, tag
from .recording import Recording, recording
from .sections import Sections

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Wishes:
    """What the author adds to the report, or keeps out of it."""

    title: str = ""
    author: str = ""
    notes: str = ""
    assignment: str = ""
    with_rows: bool = False  # matters only for an upload
    with_diagnosis: bool = True
    threshold: Query = field(default_factory=dict)  # as in a link


def report(experiments: Sequence[Experiment], show: Show, wishes: Wishes) -> Work[bytes]:
    source = experiments[0].source
    with_rows = wishes.with_rows or isinstance(source, BuiltIn)
    recorded = yield from part(recording(show, with_rows), 0, 0.7)
    cards = []
    for index, (experiment, run) in enumerate(zip(experiments, show.runs, strict=True)):
        if wishes.with_diagnosis:
            work = diagnosis_in(show.cache, experiment, run)
            done = [0.7 + 0.3 * count / len(experiments) for count in (index, index + 1)]
            diagnosis = yield from part(work, *done)
            cards.append(card_of(experiment, run, diagnosis, side_by_side=len(experiments) > 1))

    parts = Sections(source, show.runs, [track.label for track in show.tracks], show.language)
    thresholds = yield from part(parts.thresholds(wishes.threshold), 1, 1)
    results = None
    if parts.is_race:
        results = yield from part(results_of(show, experiments, with_causes=False), 1, 1)
    written = [
        parts.section(name, tag("p", text, kind="written"))
        for name, text in (("assignment", wishes.assignment), ("notes", wishes.notes))
        if text.strip()
    ]
    made = parts.words("made_by" if wishes.author else "made", author=wishes.author, date=date.today())
    is_thinned = len(recorded.steps) <= recorded.steps[-1]
    texts = {
        "language": show.language,
        "title": wishes.title or parts.words("title", data=parts.data_name),
        "made": made,
        "print": parts.words("print"),
        "no_script": parts.words("no_script"),
        "thinned": parts.words("thinned", count=len(recorded.steps)) if is_thinned else "",
        "written": joined(written),
        "ranking": parts.ranking(results) if results else "",
        "diagnoses": parts.diagnoses(cards, with_rows) if cards else "",
        "scores": joined([parts.scores(), thresholds]),
        "data": parts.data(with_rows),
        "settings": parts.settings(),
        "kind": "race" if parts.is_race else "run",
    }
    page = Template((_HERE / "page.html").read_text(encoding="utf-8"))
    return page.substitute(
        {name: joined([text]) for name, text in texts.items()}, **_player(recorded)
    ).encode()


def _player(recorded: Recording) -> dict[str, str]:
    """The live player's own files. The scene and frames hold users' text, so they travel as Base64."""
    files = assets()
    # A module at a data: address has no folder to import from, so its imports go by name, through the map.
    modules = {
        f"lab/{name}": "data:text/javascript;base64," + _base64(re.sub(rb'from "\./', b'from "lab/', code))
        for name, code in files.items()
        if name.endswith(".js") and name not in ("plotly.min.js", "streamlit.js", "still.js")
    }
    return {
        "styles": files["player.css"].decode() + (_HERE / "report.css").read_text(encoding="utf-8"),
        "plotly": files["plotly.min.js"].decode(),
        "modules": json.dumps({"imports": modules}),
        "scene": _base64(json.dumps(recorded.scene).encode()),
        "frames": _base64(gzip.compress(recorded.packed, 4)),
    }


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
