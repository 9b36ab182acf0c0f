"""What is said beside the map of rates."""

from engine import Message, Run
from engine.rate_map import NORMALIZATIONS, RATES, RateMap

from .units import Unit


def about(run: Run) -> Message:
    unit = Unit.of(run, side_by_side=True).name
    return Message("compare.map.about", rates=RATES, steps=run.settings.steps, unit=unit)


def best_rates(grid: RateMap) -> list[Message]:
    """A line for each normalization, once the map is whole."""
    if grid.share_done < 1:
        return []
    lines = []
    for kind in NORMALIZATIONS:
        steady = {
            rate: grid.cells[kind, rate].cost
            for rate, word in grid.outcomes(kind).items()
            if word not in ("diverged", "oscillating")
        }
        name = Message(f"ui.choice.normalization.{kind}")
        if not steady:
            lines.append(Message("compare.map.never", normalization=name))
            continue
        best = min(steady, key=steady.__getitem__)
        code = "compare.map.best_and_limit" if kind in grid.limits else "compare.map.best"
        lines.append(
            Message(code, normalization=name, rate=best, cost=steady[best], limit=grid.limits.get(kind))
        )
    return lines


def remark(grid: RateMap) -> Message | None:
    if grid.share_done < 1 or any(cell.word == "diverged" for cell in grid.cells.values()):
        return None
    return Message("compare.map.no_blow_up", rate=grid.rates[-1])
