"""A first lesson file for a teacher to edit, made from a run: one question, and a challenge that is known to work."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import tomlkit
from tomlkit.items import Table

from engine import Dataset, Experiment, InputError, Message, ReadOptions, Upload
from engine.diagnosis.sizing import affordable_steps
from engine.settings import LOWEST_RATE
from engine.stored import links
from engine.work import Work, part

from ..controls import rate
from ..session import Session
from . import reading, verdicts
from .measures import Trial, measuring

# The goal leaves the solution this share of its cost to spare, and the start misses it by as much again.
MARGIN = 0.05
SLOWER = (100, 10_000)
TINY_SHARE = 1e-9  # of the baseline: below it, a cost is mere rounding


def file_name(experiment: Experiment) -> str:
    return _slug(experiment) + reading.SUFFIX


def starting(session: Session, experiment: Experiment) -> Work[bytes]:
    """Raises InputError if the run's table is too large for a lesson."""
    yield 0.0
    run = session.run(experiment)
    table, link = (
        _own_table(session, experiment.source) if isinstance(experiment.source, Upload) else ({}, {})
    )
    experiment = experiment.changed(steps=affordable_steps(run, verdicts.MOST_WORK))
    written = {
        name: text for name, text in links.to_query(experiment).items() if name not in reading.FILE_PARAMETERS
    }
    file, words = tomlkit.document(), _Words(session.language)
    file.add(tomlkit.comment(words.comment("top")))
    file.update(version=reading.VERSION, slug=tomlkit.item(_slug(experiment)).comment(words.comment("slug")))
    file.update(words.texts("title", "summary"), code=["update", experiment.settings.optimizer])
    file["settings"] = words.table("settings", _typed(written | link))
    file["settings"].add(tomlkit.nl())
    file["part"] = parts = tomlkit.aot()
    parts.append((yield from part(_question(session, experiment, words), 0, 0.3)))
    if challenge := (yield from part(_challenge(session, experiment, words), 0.3, 1)):
        parts.append(challenge)
    if table:
        file["table"] = words.table("table", table)
    content = tomlkit.dumps(file).encode()
    if len(content) > reading.MAX_BYTES:
        raise InputError("lessons.teachers.table_too_large", limit=reading.MAX_MB)
    return content


class _Words:
    def __init__(self, language: str) -> None:
        self.language = language

    def text(self, name: str) -> str:
        """With its blanks still in it."""
        return Message(f"lessons.starter.{name}").sentence(self.language)

    def texts(self, *names: str) -> dict[str, str]:
        return {name: self.text(name) for name in names}

    def comment(self, name: str) -> str:
        return self.text(f"comment.{name}")

    def table(self, comment: str, entries: Mapping[str, Any]) -> Table:
        made = tomlkit.table()
        made.add(tomlkit.comment(self.comment(comment)))
        made.update(entries)
        return made


def _slug(experiment: Experiment) -> str:
    source = experiment.source
    name = PurePath(source.file).stem if isinstance(source, Upload) else source.name
    return "-".join(["my", *(re.findall(r"[a-z0-9]+", name.lower()) or ["lesson"])])[:40]


def _question(session: Session, experiment: Experiment, words: _Words) -> Work[Table]:
    facts = yield from measuring(session, Trial(experiment), ["cost", "first_cost"])
    is_finite = math.isfinite(facts["cost"]) and math.isfinite(facts["first_cost"])
    entries = {"name": "predict", "controls": ["learning_rate"], "choices": "curve"}
    answer = {"answer": words.text("answer" if is_finite else "answer_diverged")}
    return words.table("question", entries | words.texts("intro", "question") | answer)


def _challenge(session: Session, experiment: Experiment, words: _Words) -> Work[Table | None]:
    """Of this run's rate, a suggested one and slower ones, the best is the solution and a worse one the start."""
    steady = experiment.changed(rate_changes=())
    own, suggested = (
        steady.settings.learning_rate,
        (yield from part(rate.suggestion(session, steady), 0, 0.5)),
    )
    slower = [max(LOWEST_RATE, float(f"{suggested / times:.3g}")) for times in SLOWER]
    costs: dict[float, float] = {}
    for tried in (own, suggested, *slower):
        work = measuring(session, Trial(steady.changed(learning_rate=tried)), ["cost"])
        cost = (yield from part(work, 0.5, 1))["cost"]
        costs[tried] = cost if math.isfinite(cost) else math.inf
    best = min(costs, key=costs.__getitem__)
    goal = max((1 + MARGIN) * costs[best], TINY_SHARE * session.run(steady).baseline)
    start = next((tried for tried, cost in costs.items() if cost > (1 + MARGIN) * goal), None)
    if start is None:
        return None
    entries = {
        "name": "challenge",
        "settings": _inline(
            learning_rate=start, **({"rate_changes": "none"} if steady != experiment else {})
        ),
        "controls": ["learning_rate"],
        "goal": [f"cost < {goal:.3g}"],
        "solution": _inline(learning_rate=best),
    }
    return words.table("challenge", entries | words.texts("task", "result", "success"))


def _own_table(session: Session, source: Upload) -> tuple[dict[str, Any], dict[str, str]]:
    """The rows as plain CSV, and the parameters that read them back. A left-out column may be private, so it goes."""
    data: Dataset = session.dataset(source)
    kept, table = {*data.inputs, *source.target}, {"name": f"{PurePath(source.file).stem[:80]}.csv"}
    if len(data) * len(kept) > reading.MAX_BYTES:
        raise InputError("lessons.teachers.table_too_large", limit=reading.MAX_MB)
    for key, read in zip(("rows", "test_rows"), session.tables(source), strict=True):
        if read is not None:
            frame = read.frame[[name for name in read.frame if name in kept]]
            table[key] = tomlkit.string(frame.to_csv(index=False, lineterminator="\n"), multiline=True)
    frame = session.table(source).frame
    texts = tuple(name for name in frame.select_dtypes(exclude="number") if name in kept)
    layout: dict[str, Any] = {"separator": ",", "skip_rows": 0, "header_rows": 1, "footer_rows": 0}
    plain = ReadOptions(
        **layout,
        encoding="utf-8",
        skip_comments=False,
        drop_index=False,
        drop_first_row=False,
        decimal_mark=".",
    )
    moved = replace(
        source,
        left_out=(),
        categorical=tuple(name for name in source.categorical if name in kept),
        gaps=tuple(gap for gap in source.gaps if gap[0] not in source.left_out),
        reading=replace(plain, text_columns=texts),
        test_reading=plain,
    )
    names = ("left_out", "categorical", "gaps", "reading", "test_reading")
    return table, {name: links.write_field(name, getattr(moved, name)) for name in names}


def _inline(**entries: Any) -> Any:
    made = tomlkit.inline_table()
    made.update(entries)
    return made


def _typed(link: Mapping[str, str]) -> dict[str, Any]:
    """A number needs no quotes, and JSON reads better in single ones."""

    def value(text: str) -> Any:
        if re.fullmatch(r"true|false|(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+][0-9]+)?", text):
            return tomlkit.value(text)
        return tomlkit.string(text, literal='"' in text and "'" not in text and text.isprintable())

    return {name: value(text) for name, text in link.items()}
