from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas import Scope
from ..table import Finding, Missing, Table, Texts, either
from ..table.types import TEXT
from ..wording import counted
from .parameters import Column, Formula
from .step import Step


class Correct(Step):
    """Correct one cell, if it still holds the old value. A run says so if that is not exactly one cell.

    Example: correct col: rep from: 'Ann' to: 'Anna' row: sku == 'BK-1'
    """

    verb = "correct"
    title = "Correct one cell"
    known_as: ClassVar = ("edit cell", "fix a value", "type over")

    col: Column = Field(title="Column")
    from_: str = Field(default="", title="Old value", description="Left empty, the cell is missing.")
    to: str = Field(default="", title="New value")
    row: Formula = Field(title="In the row where")

    def summary(self) -> str:
        old, new = (f"'{text}'" if text else "missing" for text in (self.from_, self.to))
        return f"Correct {self.col} from {old} to {new} where {self.row}"

    def apply(self, table: Table) -> Table:
        scope, cells = Scope(table), table.cells(self.col)
        here = scope.condition(self.row) & (cells.text().fill_null("") == pl.lit(self.from_))
        fitting, fewest = scope.table, 0 if table.context.others.is_sample else 1
        not_one = Finding(
            fitting.coding.count(here),
            _not_one,
            lambda: fitting.filter(here),
            is_due=lambda rows: not fewest <= rows <= 1,
        )
        table = fitting.reporting(not_one)
        new = Texts.of(self.to) if self.to else Missing()
        if isinstance(cells, Texts) and cells.type != TEXT:  # one cell must not change how the others are read
            return table.overwrite({self.col: Texts(pl.when(here).then(new.expr).otherwise(cells.expr), cells.type)})
        return table.overwrite({self.col: either(here, new, cells)})


def _not_one(rows: int) -> str:
    return f"{counted(rows, 'row')} fit, and all changed." if rows else "no cell fits any more, so none changed."
