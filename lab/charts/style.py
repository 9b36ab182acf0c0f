"""One look for every chart. The colours stay apart for colour-blind eyes, and work on light and on dark."""

from typing import Any

import numpy as np

# After Okabe and Ito's palette.
BLUE, ORANGE, GREEN, PINK, SKY, VERMILION = "#1f7fd0", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
GREY, GRID = "#8a93a0", "rgba(138,147,160,0.22)"
VIOLET, OLIVE, BROWN, TEAL = "#8257d6", "#b5a800", "#8c6d4f", "#17b0c4"
# On the screen of one run, each colour has one meaning. Blue and orange are kept for signs: see SIGNED.
TRAIN, TEST, VALIDATION, FAILURE = VIOLET, GREEN, BROWN, "#d6246e"
# Two classes are the two signs of the model's one output. The last ones come into use only with many classes.
TWO_CLASSES, CLASSES = (ORANGE, BLUE), (PINK, OLIVE, TEAL, VERMILION, GREY, SKY, BROWN, ORANGE, BLUE, GREEN)
# For the runs of a race, whose screen has no signs, classes or test rows. Green would pass for a verdict.
SERIES = (BLUE, ORANGE, PINK, TEAL, BROWN, OLIVE)
DASHES = {"solid": [], "dash": [7, 4], "dot": [2, 3], "dashdot": [8, 3, 2, 3], "longdash": [13, 5]}
LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1,
    "yanchor": "bottom",
    "itemclick": False,
    "itemdoubleclick": False,
}
# Across the whole chart, for `flowing` keys. chart.js makes its type smaller where it would take many lines.
WIDE_LEGEND = LEGEND | {"xref": "container", "yref": "container", "yanchor": "top"}
WIDE_LEGEND |= {"traceorder": "grouped", "tracegroupgap": 0}


def series_color(index: int) -> str:
    return SERIES[index % len(SERIES)]


def class_colors(count: int) -> list[str]:
    return list(TWO_CLASSES) if count == 2 else [CLASSES[index % len(CLASSES)] for index in range(count)]


def path_color(index: int, runs: int) -> str:
    """A lone run's path has the colour of its training cost."""
    return TRAIN if runs == 1 else series_color(index)


def fade(color: str, opacities: np.ndarray) -> np.ndarray:
    """A palette for a grid: one colour at these opacities, so that the page's own background shows through."""
    rgb = list(bytes.fromhex(color[1:]))
    return np.column_stack([np.tile(rgb, (len(opacities), 1)), opacities * 255]).astype(np.uint8)


# Negative is orange, zero is clear, positive is blue.
SIGNED = np.concatenate([fade(ORANGE, np.linspace(0.92, 0.04, 32)), fade(BLUE, np.linspace(0.04, 0.85, 32))])


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    look = {
        "gridcolor": GRID,
        "zeroline": False,
        "automargin": True,
        "exponentformat": "e",
        "minexponent": 7,
        "separatethousands": True,
    }
    return look | {"title": {"text": title, "standoff": 4}} | more


def bare_axis(low: float, high: float, ticks: dict[float, str] | None = None, **more: Any) -> dict[str, Any]:
    """An axis that only places things, with names at some positions. The names must be safe chart text."""
    names: dict[str, Any] = {
        "tickmode": "array",
        "tickvals": list(ticks or {}),
        "ticktext": list((ticks or {}).values()),
    }
    return axis(range=[low, high], showgrid=False, showticklabels=bool(ticks), **names) | more


def figure(traces: list[dict[str, Any]], **layout: Any) -> dict[str, Any]:
    look = {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 48, "r": 12, "t": 26, "b": 36},
        "hovermode": "closest",
        "showlegend": any(trace.get("showlegend", "name" in trace) for trace in traces),
        "legend": LEGEND,
    }
    return {"data": traces, "layout": look | layout}


def flowing(keys: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Plotly gives every key the width of the longest, unless each is a group of its own."""
    return [key | {"legendgroup": str(index)} for index, key in enumerate(keys)]


def line_key(name: str, color: str, dash: str = "solid") -> dict[str, Any]:
    """A legend entry for a line that the canvas draws."""
    return {
        "type": "scatter",
        "x": [None],
        "y": [None],
        "mode": "lines",
        "name": name,
        "line": {"color": color, "dash": dash},
    }


def point_key(name: str, color: str, symbol: str) -> dict[str, Any]:
    marker = {"color": color, "symbol": symbol, "size": 8}
    return {"type": "scatter", "x": [None], "y": [None], "mode": "markers", "name": name, "marker": marker}


def padded(values: np.ndarray, share: float = 0.06) -> list[float]:
    low, high = float(values.min()), float(values.max())
    margin = (high - low) * share or abs(high) * share or 1.0
    return [low - margin, high + margin]
