"""Passing a run or a race on: as a link, a saved file, or a report."""

from collections.abc import Sequence

from engine import Experiment


def tool(experiments: Sequence[Experiment]) -> None:
    pass
