"""The pages that a visitor sees while Python starts, laid out by the site's own code, with the opening run's frames."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from engine.work import finish
from lab import address
from lab.presentation import LANGUAGES
from lab.report.recording import recording
from lab.site.contents import Contents, SiteSession
from lab.site.pages import laid_out
from lab.site.visit import Visit


@dataclass(frozen=True)
class Opening:
    entry: dict[str, Any]  # by which shell.js picks it: the first that fits the address
    files: dict[str, bytes]


def openings(contents: Contents, lessons: Path | None) -> Iterator[Opening]:
    """Each page as it is with no query. Any other link opens on its page's empty frame."""
    for language, page, is_starting in product(LANGUAGES, address.PAGES, (False, True)):
        session = SiteSession(contents=contents, download=lambda _: None, lesson_folder=lessons)
        visit = Visit(session, locale=language)
        visit.arrive(page, {})
        yield _opening(visit, is_starting)


def _opening(visit: Visit, is_starting: bool) -> Opening:
    name = "-".join([visit.page, visit.locale, *["starting"] * is_starting])
    entry: dict[str, Any] = {"page": visit.page, "language": visit.locale, "file": name}
    files = {f"{name}.json": json.dumps(laid_out(visit, is_starting), ensure_ascii=False).encode()}
    if not is_starting:
        # The second is the same link spelled out, as a reload finds it.
        entry["links"] = [{}, visit.query]
    if visit.stage.show:
        recorded = finish(recording(visit.stage.show, with_rows=True))
        slots = [slot for row in recorded.scene["rows"] for slot in row]
        entry["views"] = [view["name"] for slot in slots for view in slot["views"]]
        files[f"{name}.frames"] = recorded.packed
    return Opening(entry, files)
