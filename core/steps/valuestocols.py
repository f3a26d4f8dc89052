from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Scope
from ..table import Missing, Table, either
from ..table.sites import fetch
from ..table.table import MOST_COLUMNS
from .parameters import Column, Value
from .step import Locality, Step, WholeTable


class ValuesToCols(Step):
    """Add a column for each value of a column, marked in the rows that have it.

    Example: valuestocols col: region default: 0
    """

    verb = "valuestocols"
    title = "Values to columns"
    known_as: ClassVar = ("one-hot", "dummies", "indicator columns")

    col: Column = Field(title="Column")
    value: Value = Field(default="1", title="Where a row has the value")
    default: Value | None = Field(default=None, title="Elsewhere")

    def summary(self) -> str:
        return f"Add a column for each value of {self.col}"

    def locality(self) -> Locality:
        return WholeTable()

    def apply(self, table: Table) -> Table:
        text, scope = table.text(self.col), Scope(table)
        values = fetch(table.frame.select(text).drop_nulls().unique(maintain_order=True)).to_series()
        if len(values) > MOST_COLUMNS:
            raise PrepworkError(f'"{self.col}" has {len(values):,} values, and a table holds {MOST_COLUMNS:,} columns.')
        marked, otherwise = scope.cells(self.value), scope.cells(self.default) if self.default else Missing()
        new = [(value, either(text == pl.lit(value), marked, otherwise)) for value in values]
        return scope.table.insert(new, after=[self.col])
