"""The report's still parts: diagnoses, scores, settings and the summary of the data."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from engine import BuiltIn, Message, Run
from engine.data.prepared import Rows
from engine.experiment import Source
from engine.messages import format_number, formatted
from engine.stored import links
from engine.wording import describe_value
from engine.work import Work

from .. import threshold, threshold_link
from ..built_in_names import translated, with_names
from ..card import Card
from ..controls.fields import is_made_on_charts
from ..presentation import Query
from ..standings import Results
from .markup import joined, table, tag

MOST_COLUMNS = 40


def _in_full(setting: float) -> str:
    """Somebody may type it in again, so it is not rounded."""
    return str(setting) if isinstance(setting, int) else format_number(setting, 15)


class Sections:
    def __init__(self, source: Source, runs: Sequence[Run], labels: Sequence[str], language: str) -> None:
        self.source, self.runs, self.labels, self.language = source, runs, labels, language
        self.is_race = len(runs) > 1
        self.header = ["", *labels] if self.is_race else []
        self.data_name = (
            self.say(f"datasets.{source.name}.name") if isinstance(source, BuiltIn) else source.file
        )

    def say(self, code: str, /, **values: Any) -> str:
        return self.said(Message(code, **values))

    def said(self, message: Message) -> str:
        return with_names(self.runs[0].data, message).sentence(self.language)

    def words(self, key: str, /, **values: Any) -> str:
        return self.say(f"sharing.page.{key}", **values)

    def section(self, name: str, *parts: str) -> Markup:
        return tag("section", tag("h2", self.words(name)), *parts, kind=name)

    def ranking(self, results: Results) -> Markup:
        header = [self.say(f"compare.results.{name}") for name in ("run", "rank", "outcome", "cost")]
        rows = [
            [
                row.label,
                str(row.rank),
                self.said(row.badge.label),
                format_number(row.cost),
                self.said(row.arrival),
            ]
            for row in results.rows
        ]
        return tag(
            "section",
            tag("h2", self.say("compare.results.title")),
            tag("p", " ".join(map(self.said, results.sentences)).replace("**", "")),
            table([*header, self.said(results.arrival_title)], rows),
            tag("p", self.said(results.about), kind="quiet"),
            kind="ranking",
        )

    def diagnoses(self, cards: Sequence[Card], with_rows: bool) -> Markup:
        """Of a cause that quotes a row, a private report has only the heading."""
        drawn = []
        for label, card in zip(self.labels, cards, strict=True):
            outcome = card.badge.label.sentence(self.language)
            lines = [tag("p", " ".join(one.sentence(self.language) for one in card.sentences))]
            for finding in card.findings:
                title = tag("strong", f"{finding.heading.sentence(self.language).rstrip('.')}. ")
                shown = with_rows or not finding.quotes_a_row
                lines.append(tag("p", title, finding.evidence.sentence(self.language) if shown else ""))
            remedy = [card.fix_message, *card.fix_parts] if card.fix_message else []
            lines += [tag("p", one.sentence(self.language)) for one in remedy]
            heading = self.words("outcome", run=label, outcome=outcome) if self.is_race else outcome
            drawn.append(tag("div", tag("h3", heading), *lines, kind=f"card {card.badge.colour}"))
        return self.section("diagnosis", *drawn)

    def scores(self) -> Markup:
        columns = [
            self._scores(run, "training", run.prepared.train)
            | self._scores(run, "validation", run.prepared.validation)
            | self._scores(run, "test", run.prepared.test)
            for run in self.runs
        ]
        names = dict.fromkeys(name for column in columns for name in column)
        rows = [[self.words(name), *(column.get(name, "") for column in columns)] for name in names]
        is_best = any(run.settings.patience for run in self.runs)
        return self.section("best_scores" if is_best else "scores", table(self.header, rows))

    def _scores(self, run: Run, part: str, rows: Rows | None) -> dict[str, str]:
        if rows is None:
            return {}
        score = run.score(rows)
        if run.data.classes:
            right = self.words("score.accuracy", share=score.quality, correct=score.correct, rows=len(rows))
            found = {"accuracy": right}
        else:
            fit = (
                self.words("score.undefined")
                if math.isnan(score.quality)
                else formatted(score.quality, "fit")
            )
            found = {"rmse": format_number(score.rmse or 0), "fit": fit}
        if score.dead:
            found = dict.fromkeys(found, self.say("predict.none"))
        # Costs of targets that were scaled in different ways cannot stand side by side.
        if run.data.classes or not self.is_race:
            found["cost"] = format_number(score.cost)
        return {f"{part}.{name}": text for name, text in found.items()}

    def thresholds(self, link: Query) -> Work[Markup]:
        """With two classes, what Predict shows of the link's threshold, for each run that still has answers."""
        if not (chosen := threshold_link.read(link, self.runs[0])):
            return Markup()
        data, drawn = self.runs[0].data, []
        for label, run in zip(self.labels, self.runs, strict=True):
            if np.isfinite(run.parameters()).all():
                judged = yield from threshold.judging_rows(run, chosen.sought)
                (_, *header), *lines = threshold.scores(run, judged, chosen, self.language)
                drawn.append(table([label if self.is_race else "", *header], lines))
        heading = self.words("threshold", label=str(data.classes[chosen.sought]), value=chosen.value)
        return tag("section", tag("h2", heading), *drawn, kind="threshold") if drawn else Markup()

    def settings(self) -> Markup:
        rows = []
        in_use = {
            name
            for run in self.runs
            for name in links.written_settings(run.settings)
            if run.settings.matters(name, run.data.task)
            and (getattr(run.settings, name) or not is_made_on_charts(name))
        }
        for name in filter(in_use.__contains__, links.SETTINGS):
            cells = [self.said(describe_value(name, getattr(run.settings, name))) for run in self.runs]
            differs = len(set(cells)) > 1
            rows.append([self.say(f"ui.field.{name}"), *(tag("mark", c) if differs else c for c in cells)])
        if isinstance(self.source, BuiltIn) and self.source.is_shape:
            for name in ("size", "noise", "stretch"):
                rows.append(
                    [self.say(f"ui.field.{name}"), *[_in_full(getattr(self.source, name))] * len(self.runs)]
                )
        return self.section("settings", table(self.header, rows))

    def data(self, with_rows: bool) -> Markup:
        """The lowest and highest values are cells of the table, and notes quote cells, so both count as rows."""
        data, prepared = self.runs[0].data, self.runs[0].prepared
        sizes = {"data": self.data_name, "train": len(prepared.train), "test": len(prepared.test or ())}
        task = {"target": data.target, "count": len(data.inputs), "classes": list(map(str, data.classes))}
        lines = [
            self.words("table.rows" if prepared.test else "table.rows_no_test", **sizes),
            self.words(f"table.{data.task}", **task),
        ]
        if prepared.validation:
            lines.insert(1, self.words("table.validation", rows=len(prepared.validation)))
        if self.source.left_out:
            lines.append(self.words("table.left_out", columns=self.source.left_out))
        if isinstance(self.source, BuiltIn):
            lines.append(self.say(f"datasets.{self.source.name}.credit"))
        names = [*data.inputs[:MOST_COLUMNS], data.target]
        measures = ["mean", "deviation", *["lowest", "highest"] * with_rows]
        header = [self.words(f"table.{name}") for name in ("column", *measures, "gaps")]
        remarks = [self.said(note) for note in data.notes[:MOST_COLUMNS]]
        if not with_rows:
            remarks = [self.words("table.private")]
        if len(data.inputs) > MOST_COLUMNS:
            remarks.insert(0, self.words("table.more", count=len(data.inputs) - MOST_COLUMNS))
        return self.section(
            "data",
            tag("p", " ".join(lines)),
            table(header, [self._column(name, len(measures)) for name in names]),
            joined(tag("p", remark, kind="quiet") for remark in remarks),
        )

    def _column(self, name: str, measures: int) -> list[str]:
        data = self.runs[0].data
        column, gaps = (
            (data.actual, np.zeros(len(data), bool))
            if name == data.target
            else (data.columns[name], data.missing(name))
        )
        known = column[~gaps]
        if name in data.categorical or (name == data.target and data.classes):
            cells = [self.words("table.categories", count=len(np.unique(known))), "", "", ""]
        else:
            values = (known.mean(), known.std(), known.min(), known.max()) if len(known) else [math.nan] * 4
            cells = [format_number(value, 4) for value in values]
        return [translated(data, name, self.language), *cells[:measures], f"{gaps.sum():,}"]
