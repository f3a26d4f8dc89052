from typing import ClassVar

import polars as pl
from pydantic import Field

from ..table import FILE, ROW, SHEET, Table, Texts
from ..wording import counted
from .parameters import Column, Name
from .step import Locality, Step, WholeTable


class LiftCell(Step):
    """Put one cell, such as a title, on every row of its file or sheet.

    Example: liftcell col: note as: 'title'
    """

    verb = "liftcell"
    title = "Lift a cell into a column"
    known_as: ClassVar = ("title cell", "report date", "cell to column")

    col: Column = Field(title="The cell's column")
    sourcerownumber: int | None = Field(
        default=None, ge=1, title="Its row number in the source", description="Left empty, each source's first row."
    )
    as_: Name = Field(default="title", title="New column's name")

    def summary(self) -> str:
        row = f"row {self.sourcerownumber}" if self.sourcerownumber else "the first row"
        return f"Put {self.col} of {row} on every row"

    def locality(self) -> Locality:
        return WholeTable()

    def apply(self, table: Table) -> Table:
        text = table.text(self.col)
        cell = text.filter(pl.col(ROW) == self.sourcerownumber) if self.sourcerownumber else text
        table, lifted = table.scratch(cell.first().over(FILE, SHEET))
        table = table.warn(lifted.is_null(), lambda rows: f"that cell is missing for {counted(rows, 'row')}.")
        return table.insert([(self.as_, Texts(lifted))])
