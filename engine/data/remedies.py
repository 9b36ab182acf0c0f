"""Some faults are in the table, where no setting reaches them. A change to the data is tried and applied alike."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, Field, FiniteFloat

from ..checking import Checked
from .dataset import Dataset

if TYPE_CHECKING:
    from ..experiment import BuiltIn, Upload

MAX_GAP_VALUES = 500

GapValues = Annotated[
    tuple[tuple[str, FiniteFloat | str], ...],
    Field(max_length=MAX_GAP_VALUES),
    AfterValidator(lambda pairs: tuple(dict.fromkeys(pairs))),
]


@dataclass(frozen=True)
class DataChange(Checked):
    """What to add to a source's own choices. It is false if it changes nothing."""

    left_out: tuple[str, ...] = ()
    gaps: GapValues = ()
    drop_repeats: bool = False

    def __bool__(self) -> bool:
        return bool(self.left_out or self.gaps or self.drop_repeats)

    def tried_on(self, data: Dataset) -> Dataset:
        """The dataset that the changed source would load."""
        return data.mended(self.left_out, self.gaps, self.drop_repeats) if self else data

    def applied_to[AnySource: (BuiltIn, Upload)](self, source: AnySource) -> AnySource:
        return replace(
            source,
            left_out=tuple(dict.fromkeys((*source.left_out, *self.left_out))),
            gaps=(*source.gaps, *self.gaps),
            drop_repeats=source.drop_repeats or self.drop_repeats,
        )
