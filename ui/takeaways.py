"""What a visitor can take away from a run: predictions, its equation, and files."""

from engine import Experiment, Run


def tools(experiment: Experiment, run: Run) -> None:
    pass
