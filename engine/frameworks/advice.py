"""For a model that was brought in, a fix is the lines to change in that framework."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..runs.run import Run
from .blueprint import ImportedSettings
from .exporting import PROGRAMS, difference

if TYPE_CHECKING:
    from ..diagnosis import Diagnosis


def with_advice(diagnosis: Diagnosis, run: Run) -> Diagnosis:
    if not isinstance(run.settings, ImportedSettings) or not (diagnosis.fix or diagnosis.data_fix):
        return diagnosis
    data = diagnosis.data_fix.tried_on(run.data) if diagnosis.data_fix else run.data
    lines = difference(run, Run(data, diagnosis.fix or run.settings), run.settings.framework)
    # Their own code reads none of an exported program's files.
    lines = [line for line in lines if "app[" not in line]
    return replace(diagnosis, framework=PROGRAMS[run.settings.framework].name, in_code=lines)
