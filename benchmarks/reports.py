"""How large a report is, and how long it takes to make, from the smallest runs to the largest allowed."""

import logging
import time

from engine import Dense, Experiment
from engine.runs.run import training
from engine.work import finish
from lab.player import single_run
from lab.report.page import Wishes, report
from lab.session import Session

CASES = {
    "line": Experiment.starting("line"),
    "lab_stock": Experiment.starting("lab_stock"),
    "spirals": Experiment.starting("spirals"),
    "digits": Experiment.starting("digits"),
    "line, 200,000 steps": Experiment.starting("line").changed(steps=200_000),
    "digits, 4 layers of 256": Experiment.starting("digits").changed(
        hidden=(Dense(256),) * 4, steps=100, learning_rate=0.05
    ),
}


def main() -> None:
    logging.disable(logging.WARNING)  # Streamlit warns at every sentence that it has no visitor
    print("| run | MB | CPU seconds, after training and without the diagnosis |\n| --- | --- | --- |")
    for name, experiment in CASES.items():
        show = single_run.show(Session(), experiment)
        finish(training(show.runs))
        began = time.process_time()
        page = finish(report([experiment], show, Wishes(with_diagnosis=False)))
        print(f"| {name} | {len(page) / 2**20:.1f} | {time.process_time() - began:.1f} |", flush=True)


if __name__ == "__main__":
    main()
