from dataclasses import replace
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas import Ordering, Scope, SortKey
from ..formulas.functions.dates import MONTHS_IN
from ..table import Cells, Moments, Table, Texts, without_origin
from ..table.date_formats import date_format
from ..table.stacking import by_name, stack
from .clauses import within
from .parameters import Column, Columns, Value
from .ranges import Spacing, Unit, as_bound, counted_out, every
from .selectors import selected
from .step import Locality, Step, WholeTable, advanced


class Complete(Step):
    """Add an empty row for each day, month or number that has none, from the lowest to the highest, and sort by it.

    Example: complete col: ordered unit: day group: region
    """

    verb = "complete"
    title = "Add missing dates or numbers"
    row_effect = "any"
    known_as: ClassVar = ("fill gaps", "missing days", "generate rows", "new rows", "densify")

    col: Column = Field(title="Column")
    unit: Unit | None = Field(default=None, title="A row for every", description="By default, day or number.")
    group: Columns = Field(default=(), title="In each")
    from_: Value | None = advanced(None, "From", "By default each group's lowest. MIN(column) is the whole table's.")
    to: Value | None = advanced(None, "To")

    def summary(self) -> str:
        return f"Add the missing rows, so that {self.col} has {every(self.unit)}{within(self.group, ())}"

    def locality(self) -> Locality:
        return WholeTable()

    def apply(self, table: Table) -> Table:
        spacing, scope, group = (
            Spacing.of(self.unit, 1, table.cells(self.col)),
            Scope(table),
            selected(table, self.group),
        )
        keys = [key.alias(f"key{place}") for place, key in enumerate(table.keys(group))] or [
            pl.repeat(0, pl.len()).alias("key")
        ]
        values = spacing.read(scope, scope.column(self.col))
        start, end = (
            spacing.read(scope, scope.cells(as_bound(bound)))
            if bound
            else scope.keep(values.at(pick(values.expr).over(keys)))
            for bound, pick in ((self.from_, pl.Expr.min), (self.to, pl.Expr.max))
        )
        taken, last = (_slot(spacing, scope, start, cells) for cells in (values, end))
        rows = scope.table.frame.with_columns(*keys, taken=taken, last=last)
        names = [key.meta.output_name() for key in keys]
        gaps, slot = counted_out(replace(scope.table, frame=rows.unique(names, keep="first")), pl.col("last"))
        frame = gaps.frame.with_columns(taken=slot).drop_nulls("taken")
        frame = frame.join(rows.select(*names, "taken"), on=[*names, "taken"], how="anti", nulls_equal=True)
        frame = without_origin(frame)
        new = {name: table.cells(name) for name in group} | {
            self.col: _like(table.cells(self.col), spacing.after(start, slot))
        }
        tables = [scope.table, replace(gaps, frame=frame).rebuild(new)]
        result = stack(tables, by_name(tables))
        return result.with_rows(Ordering.of(result, list(map(SortKey, (*group, self.col)))).sort(result.frame))


def _slot(spacing: Spacing, scope: Scope, start: Cells, cells: Cells) -> pl.Expr:
    """Which day or month each is in, counted from the start. So the last of March counts as March's row."""
    if not (isinstance(start, Moments) and isinstance(cells, Moments) and spacing.unit in (*MONTHS_IN, "day")):
        return spacing.steps(scope, start, cells)
    a, b = (dates.datetime().dt for dates in (start, cells))
    if size := MONTHS_IN.get(spacing.unit):
        apart = (b.year() * 12 + b.month() - 1) // size - (a.year() * 12 + a.month() - 1) // size
    else:
        apart = b.epoch("d") - a.epoch("d")
    return pl.when(apart >= 0).then(apart.cast(pl.Int64))


def _like(column: Cells, new: Cells) -> Cells:
    """Spelled as the column's other cells are."""
    if not isinstance(column, Texts):
        return new
    format = column.type.format
    text = date_format(format).write(new.datetime()) if format and isinstance(new, Moments) else new.text()
    return Texts(text, column.type, column.fixed)
