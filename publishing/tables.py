"""A teacher's tables are read here, as the app would read them, and go to the site as arrays."""

import hashlib
import math
from dataclasses import dataclass, replace
from pathlib import Path

from engine import Dataset, Experiment, InputError, Message, Upload
from engine.data.limits import MAX_FILE_BYTES
from engine.experiment import digest_of, needed
from engine.stored import links, saved
from lab.datapage import opening
from lab.files import UploadedFile
from lab.session import Session
from lab.site.contents import StoredTable


@dataclass(frozen=True)
class Table:
    stored: StoredTable
    data: Dataset
    content: bytes

    @classmethod
    def of(cls, session: Session, experiment: Experiment, is_listed: bool) -> Table:
        # Notes quote cells, even those of columns that are left out.
        data = session.run(experiment).data
        data = replace(data, notes=(), test=data.test and replace(data.test, notes=()))
        content = data.to_bytes()
        path = f"tables/{hashlib.sha256(content).hexdigest()[:16]}.npz"
        return cls(StoredTable(links.to_query(experiment), path, is_listed), data, content)

    def __str__(self) -> str:
        """All its columns, where a sentence would name only the first few."""
        rows = len(self.data) + len(self.data.test or ())
        about = Message(
            "site.publish.public_table",
            file=self.stored.source.file,
            rows=rows,
            size=math.ceil(len(self.content) / 1000),
            target=self.data.target,
        )
        # A lesson's file holds its table whole.
        columns = self.data.inputs if self.stored.is_listed else (*self.data.inputs, *self.data.unused)
        return f"{about} {', '.join(columns)}"


def read(file: Path) -> Table:
    """A table gets guessed columns and a suggested rate. A saved experiment brings its own."""
    with file.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    session, is_saved = Session(), saved.is_saved(file.name, content)
    try:
        experiment = (
            _saved(session, content) if is_saved else _guessed(session, UploadedFile(file.name, content))
        )
        return Table.of(session, experiment, is_listed=True)
    except InputError as problem:
        raise InputError(
            "site.publish.bad_table", file=file.name, problem=problem.values.get("problem", problem)
        ) from None


def _guessed(session: Session, file: UploadedFile) -> Experiment:
    before = Experiment.starting("line")
    opened = opening.open_new(session, before, file, Upload(file.name, digest_of(file.content)))
    if waiting := session.files.waiting(before):
        raise InputError(waiting.problem.code, **waiting.problem.values)
    assert opened.experiment
    return opened.experiment


def _saved(session: Session, content: bytes) -> Experiment:
    contents = saved.unpack(content)
    if not (names := needed(contents.experiments[0].source)):
        raise InputError("site.publish.no_table_inside")
    files = {digest: UploadedFile(name, contents.files[digest]) for digest, name in names.items()}
    experiments, _ = opening.brought_up_to_date(session, contents.experiments, files)
    session.files.hold(files)
    return experiments[0]
