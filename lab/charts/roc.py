"""The ROC curve: every threshold at once, with a dot for the chosen one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine import Message

from ..threshold import Judged
from . import style

MOST_POINTS = 300
HEIGHT = 250
_LOOKS = {
    "train": (style.TRAIN, "solid"),
    "validation": (style.VALIDATION, "dot"),
    "test": (style.TEST, "dash"),
}


def figure(judged: Sequence[Judged], threshold: float, language: str) -> dict[str, Any]:
    def say(name: str) -> str:
        return Message(f"predict.threshold.chart.{name}").sentence(language)

    traces = [_line(np.arange(2), np.arange(2), say("guessing"), style.GREY, "dot")]
    for rows in judged:
        if rows.roc is None:
            continue
        (color, dash), case, count = _LOOKS[rows.kind], rows.at(threshold), len(rows.roc.recalls)
        kept = np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(int)
        name = rows.name.sentence(language)
        traces.append(_line(rows.roc.false_alarm_rates[kept], rows.roc.recalls[kept], name, color, dash))
        dot = {"x": [case.false_alarm_rate], "y": [case.recall], "marker": {"color": color, "size": 11}}
        traces.append({"type": "scatter", "mode": "markers", "showlegend": False, "hoverinfo": "x+y"} | dot)
    share = {"range": [-0.03, 1.03], "tickformat": ".0%", "hoverformat": ".1%", "fixedrange": True}
    return style.figure(
        traces, xaxis=style.axis(say("x"), **share), yaxis=style.axis(say("y"), **share), height=HEIGHT
    )


def _line(x: np.ndarray, y: np.ndarray, name: str, color: str, dash: str) -> dict[str, Any]:
    return style.line_key(name, color, dash) | {"x": x.round(4).tolist(), "y": y.round(4).tolist()}
