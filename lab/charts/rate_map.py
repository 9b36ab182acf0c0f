"""The map of rates. Rates run down the page, so that each cell is wide enough for its sign and its cost."""

import math
from typing import Any

import numpy as np

from engine.diagnosis.outcomes import Word
from engine.messages import Message, format_number
from engine.rate_map import NORMALIZATIONS, RateMap

from ..badges import label_of
from . import style

# The sign says the outcome without colour. None is green: that takes a diagnosis, which a cell has not had.
LOOKS: dict[Word, tuple[str, str, float]] = {
    "guessing": ("?", style.PINK, 0.3),
    "stalled": ("●", style.GREY, 0.25),
    "improving": ("▼", style.SKY, 0.4),
    "converged": ("✔", style.BLUE, 0.55),
    "oscillating": ("≈", style.ORANGE, 0.55),
    "diverged": ("✖", style.FAILURE, 0.45),
}


def figure(grid: RateMap, language: str) -> dict[str, Any]:
    """Cells are bars, so that each outcome has a colour and an entry in the legend."""

    def plain(code: str, /, **values: Any) -> str:
        return Message(code, **values).sentence(language)

    judged = {
        (kind, rate): outcome for kind in NORMALIZATIONS for rate, outcome in grid.outcomes(kind).items()
    }
    traces = []
    for outcome, (sign, color, opacity) in LOOKS.items():
        name = label_of(outcome).sentence(language)
        own = [(*place, grid.cells[place]) for place in judged if judged[place] == outcome]
        if outcome == "guessing" and not own:
            continue
        places = [[NORMALIZATIONS.index(kind), grid.rates.index(rate)] for kind, rate, _ in own]
        hover = [
            plain(
                "compare.map.hover"
                if cell.cost == cell.trained_cost or outcome == "diverged"
                else "compare.map.hover_scaled",
                normalization=plain(f"ui.choice.normalization.{kind}"),
                rate=rate,
                outcome=name,
                cost=cell.cost,
                scaled=cell.trained_cost,
            )
            for kind, rate, cell in own
        ]
        traces.append(
            {"type": "bar", "orientation": "h", "name": f"{sign} {name}", "width": 0.92}
            | {
                "base": [column + 0.01 for column, _ in places],
                "x": [0.98] * len(own),
                "y": [row for _, row in places],
            }
            | {
                "text": [f"{sign} {format_number(cell.cost)}" for *_, cell in own],
                "hovertext": hover,
                "hoverinfo": "text",
            }
            | {
                "textposition": "inside",
                "insidetextanchor": "middle",
                "constraintext": "none",
                "textangle": 0,
            }
            | {"textfont": {"size": 11, "color": "ink"}, "marker": {"color": color, "opacity": opacity}}
        )
    limits = [_limit(grid, NORMALIZATIONS.index(kind), limit) for kind, limit in grid.limits.items()]
    if limits:
        name = plain("compare.map.limit")
        traces.append(
            style.line_key(name, "ink")
            | {key: [v for line in limits for v in line[key]] for key in "xy"}
            | {"hoverinfo": "skip"}
        )
    columns = {
        index + 0.5: plain(f"ui.choice.normalization.{kind}") for index, kind in enumerate(NORMALIZATIONS)
    }
    rows = {float(row): format_number(rate) for row, rate in enumerate(grid.rates) if row % 2}
    title = style.axis(plain("ui.field.learning_rate"))["title"]
    return style.figure(
        traces,
        barmode="overlay",
        height=12 * len(grid.rates) + 52,
        xaxis=style.bare_axis(0, len(columns), columns, side="top", fixedrange=True),
        yaxis=style.bare_axis(-0.7, len(grid.rates) - 0.3, rows, title=title, fixedrange=True),
        legend={
            "orientation": "h",
            "x": 0,
            "y": 1.035,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        margin={"l": 76, "r": 4, "t": 48, "b": 2},
    )


def cell_at(grid: RateMap, x: float, y: float) -> tuple[str, float]:
    """The normalization and rate nearest to a point of the figure."""
    column, row = np.clip([math.floor(x), round(y)], 0, [len(NORMALIZATIONS) - 1, len(grid.rates) - 1])
    return NORMALIZATIONS[column], grid.rates[row]


def _limit(grid: RateMap, column: int, limit: float) -> dict[str, list[float | None]]:
    """Drawn between the last rate that is under the limit and the first that is over it."""
    row = math.floor(np.interp(math.log(limit), np.log(grid.rates), range(len(grid.rates)), left=-1)) + 0.5
    return {"x": [column, column + 1, None], "y": [row, row, None]}
