"""How a run and a diagnosis show themselves in a terminal and in a notebook."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np

from .messages import Message
from .wording import describe_value

if TYPE_CHECKING:
    from .diagnosis import Diagnosis
    from .runs.run import Run

CURVE_POINTS, CURVE_WIDTH, CURVE_HEIGHT = 200, 320, 80


def run_text(run: Run) -> str:
    return "\n".join(map(str, _run_lines(run)))


def run_html(run: Run) -> str:
    return "".join(f"<div>{escape(str(line))}</div>" for line in _run_lines(run)) + _curve(run.cost_so_far)


def diagnosis_text(diagnosis: Diagnosis) -> str:
    paragraphs = [" ".join(filter(None, paragraph)) for paragraph in _paragraphs(diagnosis)]
    return "\n".join([*paragraphs, *(f"  {line}" for line in diagnosis.in_code)])


def diagnosis_html(diagnosis: Diagnosis) -> str:
    paragraphs = [f"<p><b>{escape(lead)}</b> {escape(words)}</p>" for lead, words in _paragraphs(diagnosis)]
    code = escape("\n".join(diagnosis.in_code))
    return "".join(paragraphs) + (f"<pre>{code}</pre>" if code else "")


def _run_lines(run: Run) -> list[Message]:
    """Of the steps made so far: printing never trains."""
    settings, prepared = run.settings, run.prepared
    lines = [
        Message(
            "printing.run",
            sizes="-".join(map(str, run.model.sizes)),
            target=run.data.target,
            optimizer=describe_value("optimizer", settings.optimizer),
            rate=settings.learning_rate,
            done=run.trained,
            steps=settings.steps,
        )
    ]
    if not np.isfinite(run.cost_so_far).all():
        return [*lines, Message("printing.blew_up", step=int(np.isfinite(run.cost_so_far).argmin()))]
    step = run.final_step if run.trained == run.planned_end else run.trained
    for name in ("train", "validation", "test"):
        if rows := getattr(prepared, name):
            score, part = run.score(rows, step), Message(f"printing.{name}")
            code = "printing.accuracy" if run.data.classes else "printing.fit"
            lines.append(
                Message(code, part=part, count=len(rows), step=step, cost=score.cost, score=score.quality)
            )
    return lines


def _curve(costs: np.ndarray) -> str:
    """The cost on a log scale, as far as it is finite."""
    steps = np.flatnonzero(np.isfinite(costs) & (costs > 0))
    if len(steps) < 2:
        return ""
    steps = steps[:: len(steps) // CURVE_POINTS + 1]
    heights = np.log(costs[steps].astype(np.float64))
    x, y = CURVE_WIDTH * steps / steps[-1], CURVE_HEIGHT * (heights.max() - heights) / (np.ptp(heights) or 1)
    points = " ".join(f"{across:.1f},{down + 1:.1f}" for across, down in zip(x, y, strict=True))
    return (
        f'<svg width="{CURVE_WIDTH}" height="{CURVE_HEIGHT + 2}" role="img"><title>{Message("printing.curve")}</title>'
        f'<polyline points="{points}" fill="none" stroke="currentColor" stroke-width="1.5"/></svg>'
    )


def _paragraphs(diagnosis: Diagnosis) -> list[tuple[str, str]]:
    """Each has a lead, and the rest."""
    found = [(Message(f"outcome.word.{diagnosis.ending.word}"), diagnosis.summary)]
    found += [(cause.heading, cause.message) for cause in diagnosis.causes]
    paragraphs = [(f"{str(lead).rstrip('.')}.", str(words)) for lead, words in found]
    paragraphs += [("", str(words)) for words in filter(None, (diagnosis.fix_message, *diagnosis.fix_parts))]
    if diagnosis.in_code:
        paragraphs.append((str(Message("printing.in_code", framework=diagnosis.framework)), ""))
    return [(lead, words.replace("**", "")) for lead, words in paragraphs]
