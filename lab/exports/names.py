"""Downloads are named after their data, so that a folder of them can be told apart."""

import re

from engine import BuiltIn
from engine.experiment import Source

LONGEST_STEM = 60


def file_name(source: Source, ending: str) -> str:
    stem = source.name if isinstance(source, BuiltIn) else source.file.rsplit(".", 1)[0]
    return (re.sub(r"\W+", "-", stem)[:LONGEST_STEM].strip("-") or "descent-lab") + ending
