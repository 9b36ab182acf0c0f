"""An experiment is all that it takes to repeat a run: where the data comes from, and the settings.

It is small and hashable, so it serves as cache key, link, saved file, ghost, race entry and undo step.
"""

from __future__ import annotations  # A notebook's help would fail on names that only mypy imports.

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from .checking import Checked
from .data.builtin import BuiltIn
from .data.dataset import Dataset
from .data.reading import ReadOptions
from .data.remedies import GapValues
from .data.targets import Task
from .settings import Settings

if TYPE_CHECKING:
    from .data.reading import Table

FileName = Annotated[str, Field(max_length=255)]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{0,64}$")]


@dataclass(frozen=True)
class Upload(Checked):
    """A user's file, known by the hash of its bytes, with the choices that turn it into a dataset."""

    file: FileName
    digest: Digest
    target: tuple[str, ...] = ()
    task: Task | None = None
    left_out: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    test_file: FileName = ""
    test_digest: Digest = ""  # the same as `digest` where the test rows are another sheet of the file
    test_reading: ReadOptions = field(default_factory=ReadOptions)
    gaps: GapValues = ()
    drop_repeats: bool = False

    def without_test(self) -> Upload:
        return replace(self, test_file="", test_digest="", test_reading=ReadOptions())

    def renamed(self, names: Mapping[str, str]) -> Upload:
        """The same choices, for columns that now go by other names."""

        def each(columns: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(names.get(name, name) for name in columns)

        return replace(
            self,
            target=each(self.target),
            left_out=each(self.left_out),
            categorical=each(self.categorical),
            gaps=tuple((names.get(name, name), value) for name, value in self.gaps),
        )

    def load(self, table: Table, test: Table | None = None) -> Dataset:
        test_frame = None if test is None else test.frame
        return Dataset.from_frame(
            table.frame,
            self.target,
            self.task,
            test_frame,
            left_out=self.left_out,
            categorical=self.categorical,
            text=table.frame.select_dtypes(exclude="number").columns.tolist(),  # The reader has decided.
            # A new reading or target can take a column away, and then there is nothing to make a gap in.
            gaps=[
                (name, value)
                for name, value in self.gaps
                if name in table.frame or name == " / ".join(self.target)
            ],
            drop_repeats=self.drop_repeats,
            copy=False,
        )


Source = BuiltIn | Upload


def subject(source: Source) -> tuple[str, ...]:
    """The table and what is predicted from it."""
    return (source.digest, *source.target) if isinstance(source, Upload) else (source.name,)


@dataclass(frozen=True)
class Experiment:
    source: Source
    settings: Settings

    @classmethod
    def starting(cls, name: str) -> Experiment:
        """A built-in table with its starting settings."""
        return cls(source := BuiltIn(name), source.settings)

    def changed(self, **changes: Any) -> Experiment:
        return replace(self, settings=self.settings.changed(**changes))


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def needed(source: Source) -> dict[str, str]:
    """The names of the files that this source is made from, by digest."""
    if not isinstance(source, Upload):
        return {}
    test = {source.test_digest: source.test_file} if source.test_digest else {}
    return test | {source.digest: source.file}
