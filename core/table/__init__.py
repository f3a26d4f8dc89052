"""What steps take and return: a lazy frame, and how to read each of its columns."""

from .blending import blend, either
from .cells import Booleans, Cells, Missing, Moments, Numbers
from .context import Context, Others
from .origin import CARRIED, CARRY, FILE, ORIGIN, ROW, SHEET, without_origin
from .table import Column, Finding, Table, renamed
from .texts import Texts
from .types import DataType, Kind

__all__ = [
    "CARRIED",
    "CARRY",
    "FILE",
    "ORIGIN",
    "ROW",
    "SHEET",
    "Booleans",
    "Cells",
    "Column",
    "Context",
    "DataType",
    "Finding",
    "Kind",
    "Missing",
    "Moments",
    "Numbers",
    "Others",
    "Table",
    "Texts",
    "blend",
    "either",
    "renamed",
    "without_origin",
]
