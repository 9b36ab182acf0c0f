"""A race: several runs on the same data, split, first weights and batches."""

from engine import Experiment


def pin_button(experiment: Experiment) -> None:
    pass
