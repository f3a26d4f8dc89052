"""Evenly spaced numbers or dates, for the steps that add rows."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from ..errors import PrepworkError
from ..formulas import Scope
from ..formulas.functions.dates import dateadd, datedif
from ..formulas.registry import Whole
from ..table import Cells, Kind, Moments, Numbers, Table
from ..table.sites import total

MOST_ROWS = 100_000_000

Unit = Literal["number", "day", "week", "month", "quarter", "year", "hour", "minute"]


def every(unit: Unit | None, by: int = 1) -> str:
    noun = {None: "day or number", "number": "whole number"}.get(unit, unit)
    return f"every {noun}" if by == 1 else f"every {noun}, in steps of {by},"


@dataclass(frozen=True)
class Spacing:
    unit: Unit
    by: int

    @classmethod
    def of(cls, unit: Unit | None, by: int, cells: Cells) -> "Spacing":
        return cls(unit or ("number" if cells.type.kind.family is Kind.NUMBER else "day"), by)

    def read(self, scope: Scope, cells: Cells) -> Cells:
        if self.unit == "number":
            return scope.keep(Numbers(scope.convert(cells, Whole)))
        dates: Cells = scope.convert(cells, Moments)
        return scope.keep(dates)

    def steps(self, scope: Scope, start: Cells, end: Cells) -> pl.Expr:
        """How many whole steps fit from one to the other; missing if the end comes first."""
        if isinstance(start, Moments) and isinstance(end, Moments) and self.unit != "number":
            apart, in_order = datedif(scope, start, end, self.unit), start.datetime() <= end.datetime()
        else:
            apart, in_order = end.expr.cast(pl.Int128) - start.expr, start.expr <= end.expr
        return (pl.when(in_order).then(apart).cast(pl.Int128) // self.by).clip(None, 2**40).cast(pl.Int64)

    def after(self, start: Cells, steps: pl.Expr) -> Cells:
        if isinstance(start, Moments) and self.unit != "number":
            return dateadd(start, steps * self.by, self.unit)
        return start.at(start.expr + steps * self.by)


def counted_out(table: Table, steps: pl.Expr) -> tuple[Table, pl.Expr]:
    """Each row once for every number from 0 to its `steps`, and that number. A sample stops when it has enough."""
    table, count = table.scratch(steps + 1)
    made, others = total(table.frame.select(count.cast(pl.Int128).sum())), table.context.others
    if made > MOST_ROWS:
        raise PrepworkError(f"this would make {made:,} rows, and the limit is {MOST_ROWS:,}. Check the range's ends.")
    if others.most_rows and made > others.most_rows:
        others.stopped_short()
        rows = table.frame.filter(count.fill_null(1).cum_sum() - count.fill_null(1) < others.most_rows)
        table, count = replace(table, frame=rows), count.clip(None, others.most_rows)
    table, (step,) = table.exploded(pl.int_ranges(0, count))
    return table, step


def as_bound(formula: str) -> str:
    """Here, 2026-01-30 is no subtraction."""
    return f"'{formula}'" if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", formula) else formula
