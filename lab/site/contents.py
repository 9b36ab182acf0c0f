"""What a teacher has put on the site. Tables were read when it was published, so no reader is needed here."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine import Dataset, Experiment, InputError, Upload
from engine.experiment import Source
from engine.stored import links

from ..session import MissingFile, Session

# Both lie beside `lab`.
MANIFEST, LESSON_FOLDER = "contents.json", "own_lessons"


@dataclass(frozen=True)
class StoredTable:
    query: dict[str, str]  # a link to it
    path: str  # of `Dataset.to_bytes`, within the site
    is_listed: bool  # in the Playground's choice of data

    @cached_property
    def experiment(self) -> Experiment:
        return links.from_query(self.query)[0]

    @property
    def source(self) -> Upload:
        source = self.experiment.source
        assert isinstance(source, Upload)
        return source


@dataclass(frozen=True)
class Contents:
    tables: tuple[StoredTable, ...] = ()
    app: str = ""  # the address of a full app, if the teacher has one


@dataclass(eq=False)
class SiteSession(Session):
    contents: Contents = field(default_factory=Contents)
    download: Callable[[str], bytes | None] = field(kw_only=True)

    def dataset(self, source: Source, loaded: Dataset | None = None) -> Dataset:
        if isinstance(source, Upload) and self.cache.get(("dataset", source)) is None:
            loaded = self._stored(source)
        return super().dataset(source, loaded)

    def _stored(self, source: Upload) -> Dataset:
        """A link or a fix may leave out more than the teacher did, but cannot bring back what was not published."""
        for table in self.contents.tables:
            if _can_become(stored := table.source, source):
                if (content := self.download(table.path)) is None:
                    raise InputError("site.not_downloaded", file=source.file)
                return Dataset.from_bytes(content).mended(
                    [name for name in source.left_out if name not in stored.left_out],
                    tuple(gap for gap in source.gaps if gap not in stored.gaps),
                    source.drop_repeats,
                )
        raise MissingFile("site.missing", file=source.file)


def _can_become(stored: Upload, wanted: Upload) -> bool:
    remedies = {name: getattr(wanted, name) for name in ("file", "left_out", "gaps", "drop_repeats")}
    return (
        replace(stored, **remedies) == wanted
        and set(stored.left_out) <= set(wanted.left_out)
        and set(stored.gaps) <= set(wanted.gaps)
        and stored.drop_repeats <= wanted.drop_repeats
    )
