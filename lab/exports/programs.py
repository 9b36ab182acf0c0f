"""A run's program with its data, as one ZIP file."""

from engine import Run
from engine.frameworks.exporting import files_of
from engine.stored.saved import zipping
from engine.work import Work, part


def program_archive(run: Run, framework: str, language: str) -> Work[bytes]:
    files = yield from part(files_of(run, framework, language), 0, 0.8)
    return (yield from part(zipping(files), 0.8, 1))
