"""What reading gives. A reader hands over a table's rows in chunks, and then says what they were."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from dataclasses import field as default
from typing import Literal

import polars as pl
from pydantic import BaseModel, ConfigDict

from ...errors import PrepworkError
from ...matching import distinct_names
from ...table import ROW
from ...table.table import MOST_COLUMNS
from ...wording import counted, listed
from ..options import ReadOptions

# Takes a chunk: the origin's `row`, and a `field` for each column that is known so far.
Keep = Callable[[pl.DataFrame], None]

Native = Literal["whole", "real", "boolean", "date", "datetime", "time"]

CHUNK_ROWS = 50_000

_ROWS_NAMED = 10


class Reading(BaseModel):
    """One table: a file, a sheet or a query's result."""

    model_config = ConfigDict(defer_build=True)

    format: str  # delimited, fixed width, workbook, JSON, database, or the name of one in formats/
    names: list[str]
    rows: int  # that were handed over
    found: ReadOptions = ReadOptions.model_construct()
    notes: list[str] = []  # whatever was skipped, mended or in doubt
    totals: dict[int, str] = {}  # the rows that seem to add up the others, each with its note among those
    complete: bool = True
    estimate: int | None = None  # of all rows, if it is not complete
    title: str = ""  # what stands above the header
    sheets: list[str] = []
    members: list[str] = []  # of the archive that it is in
    # By position, where the source says so: columns whose every value fits a machine type, and others with a type.
    native: dict[int, Native] = {}
    declared: dict[int, list[str]] = {}


def field(position: int) -> str:
    return f"f{position}"


def numbered(frame: pl.DataFrame, first: int) -> pl.DataFrame:
    return pl.DataFrame([pl.int_range(first, first + frame.height, eager=True).alias(ROW), *frame.get_columns()])


def check_width(width: int) -> None:
    if width > MOST_COLUMNS:
        raise PrepworkError(f"it has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")


def column_names(written: Iterable[str]) -> list[str]:
    names = [name.strip() or f"column{place}" for place, name in enumerate(written, start=1)]
    check_width(len(names))
    return distinct_names(names, "{}_{}", 2)


@dataclass
class Mishap:
    """The rows that one thing happened to."""

    what: str
    count: int = 0
    first: list[int] = default(default_factory=list)

    def add(self, rows: pl.Series) -> None:
        self.count += len(rows)
        self.first += rows.head(_ROWS_NAMED - len(self.first)).to_list()

    def extend(self, later: "Mishap", shift: int) -> None:
        self.count += later.count
        self.first = [*self.first, *(row + shift for row in later.first)][:_ROWS_NAMED]

    def notes(self, noun: str = "row has", plural: str = "rows have") -> list[str]:
        rest = [f"{self.count - len(self.first):,} more"] * (self.count > len(self.first))
        rows = listed([*self.first, *rest], most=_ROWS_NAMED + 1)
        return [f"{counted(self.count, noun, plural)} {self.what}: row {rows}."] if self.count else []
