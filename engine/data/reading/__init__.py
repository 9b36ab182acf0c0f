"""People save tables in many forms. This package reads them, and says what it guessed on the way."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .options import ReadOptions

__all__ = ["ReadOptions", "Table", "read_numbers", "read_table"]

_HOMES = {"Table": ".table", "read_table": ".table", "read_numbers": ".numerals"}

if TYPE_CHECKING:
    from .numerals import read_numbers
    from .table import Table, read_table
else:

    def __getattr__(name: str) -> Any:
        """Links hold `ReadOptions` even where there is no pandas, so the reader itself waits until it is used."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)
