from dataclasses import replace
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Scope
from ..table import Table, without_origin
from ..table.sites import fetch
from ..wording import counted
from .parameters import Name, Value
from .ranges import Spacing, Unit, as_bound, counted_out, every
from .step import Locality, Step, WholeTable


class Generate(Step):
    """Repeat each row for every number or date from one bound to another, both included.

    Example: generate from: 1 to: quantity unit: number as: 'piece'
    """

    verb = "generate"
    title = "Generate rows"
    row_effect = "any"
    known_as: ClassVar = ("date range", "calendar", "sequence", "new rows", "scaffold", "expand range")

    from_: Value = Field(
        title="From", description="A column, a value such as 2026-01-01, or a formula such as MIN(day)."
    )
    to: Value = Field(title="To")
    unit: Unit | None = Field(default=None, title="A row for every", description="By default, day or number.")
    by: int = Field(default=1, ge=1, le=10**9, title="In steps of")
    as_: Name = Field(default="generated", title="New column's name")
    alone: bool = Field(default=False, title="Only the new column, once, in place of the table")

    def summary(self) -> str:
        return f"Make a row for {every(self.unit, self.by)} from {self.from_} to {self.to}, as {self.as_}"

    def locality(self) -> Locality:
        return WholeTable() if self.alone else super().locality()

    def apply(self, table: Table) -> Table:
        scope = Scope(table)
        bounds = [scope.cells(as_bound(formula)) for formula in (self.from_, self.to)]
        spacing = Spacing.of(self.unit, self.by, bounds[0])
        start, end = (spacing.read(scope, cells) for cells in bounds)
        steps = spacing.steps(scope, start, end)
        table = scope.table
        if self.alone:
            if fetch(table.frame.select(pl.struct(a=start.expr, b=end.expr).n_unique())).item() > 1:
                raise PrepworkError("alone, it needs the same bounds in every row. Use MIN and MAX, or values.")
            first = without_origin(table.frame.head(1))
            table = replace(table, frame=first)
        table = table.warn(
            steps.is_null(),
            lambda rows: (
                f"{counted(rows, 'row has', 'rows have')} no range, since a bound is missing or the end is first."
            ),
        )
        table, step = counted_out(table, steps)
        value = spacing.after(start, step)
        return table.rebuild({self.as_: value}) if self.alone else table.insert([(self.as_, value)], self.reads(table))
