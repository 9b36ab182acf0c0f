"""Gradient descent in NumPy, written to be read. docs/architecture.md gives the order in which to read it."""

from .data.builtin import BuiltIn
from .data.dataset import Dataset
from .data.reading import ReadOptions, Table, read_table
from .diagnosis import Diagnosis, diagnose, suggest_rate
from .equation import equation
from .experiment import Experiment, Upload
from .messages import InputError, Message
from .runs.run import Run
from .runs.sweep import sweep, train
from .settings import Dense, Settings
from .stability import stable_rate

__all__ = [
    "BuiltIn",
    "Dataset",
    "Dense",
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
    "read_table",
    "stable_rate",
    "suggest_rate",
    "sweep",
    "train",
]
