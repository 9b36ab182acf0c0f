"""Gradient descent in NumPy, written to be read. docs/architecture.md gives the order in which to read it."""

from typing import TYPE_CHECKING, Any

from .data import reading as _reading
from .data.builtin import BuiltIn
from .data.dataset import Dataset
from .data.reading import ReadOptions
from .data.remedies import DataChange
from .derived import Derived
from .diagnosis import Diagnosis, diagnose, suggest_rate
from .equation import equation
from .experiment import Experiment, Upload
from .frameworks.exporting import export
from .frameworks.importing import from_model
from .messages import InputError, Message
from .runs.run import Run
from .runs.sweep import sweep, train
from .settings import Dense, Settings
from .stability import stable_rate
from .stored.saving import save

__all__ = [
    "BuiltIn",
    "DataChange",
    "Dataset",
    "Dense",
    "Derived",
    "Diagnosis",
    "Experiment",
    "InputError",
    "Message",
    "ReadOptions",
    "Run",
    "Settings",
    "Table",
    "Upload",
    "diagnose",
    "equation",
    "export",
    "from_model",
    "read_table",
    "save",
    "stable_rate",
    "suggest_rate",
    "sweep",
    "train",
]

if TYPE_CHECKING:
    from .data.reading import Table, read_table
else:

    def __getattr__(name: str) -> Any:
        """`read_table` and `Table` need pandas, and `import engine` must not."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_reading, name)
