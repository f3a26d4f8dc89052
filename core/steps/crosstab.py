from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas import GroupScope
from ..table import Table
from ..wording import listed
from .branchout import BranchOut
from .parameters import Columns, Measure
from .pivot import Pivot
from .selectors import selected
from .step import Locality, RowByRow, WholeTable


class Crosstab(BranchOut):
    """Save a pivot of the data at this point as a dataset, or add it to one. The recipe's own data goes on unchanged.

    Example: crosstab to: 'Sales by region' col: region group: rep value: SUM(price)
    """

    verb = "crosstab"
    title = "Crosstab"
    known_as: ClassVar = ("cross tabulation", "summary table")
    columns_are_known = False  # they come and go with the values

    group: Columns = Field(default=(), title="One row for each")
    col: Columns = Field(default=(), title="One column for each value of")
    value: tuple[Measure, ...] = Field(title="Values", min_length=1)

    def summary(self) -> str:
        by = listed([*self.group, *self.col])
        return f"Crosstab of {listed(self.value)}{f' by {by}' if by else ''} to {self.to} ({self.mode})"

    def locality(self) -> Locality:
        return WholeTable() if self._is_last else RowByRow()

    def grouping(self) -> Columns | None:
        return self.group if self._is_last else None

    def went_into(self, table: Table, column: str) -> pl.Expr:
        return self._pivot().went_into(table, next((own for own, there in self.match if there == column), column))

    def _pivot(self) -> Pivot:
        return Pivot(col=self.col, group=self.group, value=self.value)

    def check(self, table: Table) -> None:
        """Without computing it: the recipe does not need the rows, and a sample may lack some of the columns."""
        scope = GroupScope(table, selected(table, [*self.group, *self.col]), self.value)
        for formula in self.value:
            scope.cells(formula)

    def rows(self, table: Table) -> Table:
        return self._pivot().apply(table).visible()
