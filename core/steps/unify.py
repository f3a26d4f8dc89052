from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..matching import near_names
from ..table import Missing, Table, blend
from ..table.sites import total
from ..wording import counted, listed
from .parameters import Column, Columns
from .selectors import selected
from .step import Locality, RowByRow, Step, WholeTable


class Unify(Step):
    """Merge columns that are one column under several names, as after stacking files with mistyped headers.

    Example: unify col: rep
    """

    verb = "unify"
    title = "Merge mistyped columns"
    known_as: ClassVar = ("coalesce columns", "merge mismatched fields", "header typos")

    col: Column = Field(title="The column to keep")
    with_: Columns = Field(
        default=(),
        title="Merge these into it",
        description="Left empty, each run takes those with nearly its name that fill only its gaps, and says which.",
    )

    def summary(self) -> str:
        return f"Merge {listed(self.with_) or 'its mistyped namesakes'} into {self.col}"

    def locality(self) -> Locality:
        return RowByRow() if self.with_ else WholeTable()

    def apply(self, table: Table) -> Table:
        others = [name for name in selected(table, self.with_) if name != self.col]
        if not self.with_ and (others := self._namesakes(table)):
            names = listed(f'"{name}"' for name in others)
            table = table.note(f'{names} {"were" if others[1:] else "was"} merged into "{self.col}".')
        if not others:
            return table
        parts = [table.cells(name) for name in (self.col, *others)]
        merged = blend([Missing() if cells.is_empty else cells for cells in parts], pl.coalesce)
        differ = pl.any_horizontal(cells.text() != merged.text() for cells in parts).fill_null(False)
        if self.with_ and (rows := total(table.frame.select(differ.sum()))):
            raise PrepworkError(
                f"these columns hold different values in {counted(rows, 'row')}, so merging would lose some. "
                "To take the first that is filled, use COALESCE."
            )
        table = table.overwrite({self.col: merged})
        return table.with_columns(column for column in table.columns if column.name not in others)

    def _namesakes(self, table: Table) -> list[str]:
        near = [name for name in table.names if name != table.column(self.col).name and near_names([name], [self.col])]
        taken = [self.col]
        for name in near:
            both = table.text(name).is_not_null() & pl.coalesce(map(table.text, taken)).is_not_null()
            taken += [] if total(table.frame.select(both.sum())) else [name]
        return taken[1:]
