"""People save tables in many forms. This package reads them, and says what it guessed on the way."""

from .numerals import read_numbers
from .options import ReadOptions
from .table import Table, read_table

__all__ = ["ReadOptions", "Table", "read_numbers", "read_table"]
