from functools import partial
from typing import ClassVar, Literal

import polars as pl
from pydantic import Field

from ..table import FILE, SHEET, Cells, Table, Texts, blend
from ..table.sites import fetch
from ..wording import counted, listed
from .clauses import scope_of, within
from .parameters import Columns, Order
from .selectors import selected
from .step import ByKey, Locality, RowByRow, Step, WholeTable, advanced


class Fill(Step):
    """Copy the nearest value into missing cells: down, up, or across the chosen columns.

    Example: fill col: rep group: region
    """

    verb = "fill"
    title = "Fill down, up or across"
    aliases: ClassVar = ("filldown",)
    known_as: ClassVar = (
        "fill down",
        "fill up",
        "fill across",
        "fill right",
        "forward fill",
        "fill blanks",
        "carry forward",
    )

    col: Columns = Field(title="Columns", min_length=1)
    direction: Literal["down", "up", "right", "left"] = Field(default="down", title="Direction")
    group: Columns = Field(default=(), title="Never fill from one of these to the next")
    order: Order = advanced((), "Go in the order of")
    across_sources: bool = advanced(False, "Also fill from one file or sheet into the next")

    def summary(self) -> str:
        return f"Fill {listed(self.col)} {self.direction}{within(self.group, self.order)}"

    def locality(self) -> Locality:
        if self.direction in ("right", "left"):
            return RowByRow()
        return ByKey(self.group) if self.group else WholeTable()

    def apply(self, table: Table) -> Table:
        names, scope = selected(table, self.col), scope_of(table, self.group, self.order)
        filled: dict[str, Cells] = {}
        if self.direction in ("right", "left"):
            first, *rest = sorted(names, key=table.names.index, reverse=self.direction == "left")
            nearest = table.cells(first)
            for name in rest:
                filled[name] = nearest = scope.keep(blend([table.cells(name), nearest], pl.coalesce))
            return scope.table.overwrite(filled)
        source = pl.concat_str(FILE, pl.col(SHEET).fill_null(""))
        two_sources = table.frame.select(source).drop_nulls().unique().head(2)
        if bounded := not self.across_sources and len(fetch(two_sources).unique()) > 1:
            # A row that a step added has no source, and belongs with the rows around it in its group.
            source = source.forward_fill().backward_fill()
            source = scope.keep(Texts(scope.by_groups(source.over(scope.group)) if scope.group else source)).expr
        fill, order = pl.Expr.forward_fill if self.direction == "down" else pl.Expr.backward_fill, scope.position
        for name in names:
            cells = table.cells(name)
            free = fill(cells.expr)
            if scope.group or order is not None:
                free = scope.by_groups(free.over(scope.group or None, order_by=order))
            own = scope.by_groups(fill(cells.expr).over([*scope.group, source], order_by=order)) if bounded else free
            filled[name] = cells.at(own)
            if bounded:
                scope.warn(filled[name].expr.is_null() & free.is_not_null(), partial(_stopped, name))
        return scope.table.overwrite(filled)


def _stopped(name: str, rows: int) -> str:
    return f'"{name}" stays missing in {counted(rows, "row")}, whose nearest value is in another file or sheet.'
