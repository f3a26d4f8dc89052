from dataclasses import replace
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..matching import distinct_names
from ..table import ROW, Table, Texts
from .step import Locality, Step, WholeTable


class Header(Step):
    """Make a row the column names, and remove it. Rows above it stay.

    Example: header sourcerownumber: 2
    """

    verb = "header"
    title = "Use a row as the header"
    aliases: ClassVar = ("rename type: header",)
    known_as: ClassVar = ("promote headers", "first row as names", "column names from row")

    sourcerownumber: int | None = Field(
        default=None, ge=1, title="Row number in the source", description="Left empty, the first row is used."
    )

    def summary(self) -> str:
        return f"Use {f'source row {self.sourcerownumber}' if self.sourcerownumber else 'the first row'} as the header"

    def locality(self) -> Locality:
        return WholeTable()

    def apply(self, table: Table) -> Table:
        numbered = table.frame.with_row_index()
        candidates = numbered.filter(pl.col(ROW) == self.sourcerownumber) if self.sourcerownumber else numbered
        texts = [table.text(name).alias(str(position)) for position, name in enumerate(table.names)]
        found = candidates.select("index", *texts).head(1).collect()
        if not found.height:
            raise PrepworkError(
                f"there is no {f'source row {self.sourcerownumber}' if self.sourcerownumber else 'row'} here."
            )
        index, *cells = found.row(0)
        names = distinct_names(cell or old for cell, old in zip(cells, table.names, strict=True))
        # With the names gone from the cells, the types are open again.
        body = table.with_rows(numbered.filter(pl.col("index") != index))
        body = body.overwrite(
            {
                c.name: Texts(c.cells.expr, habits=c.cells.known.habits)
                for c in body.columns
                if isinstance(c.cells, Texts)
            }
        )
        return body.with_columns(replace(column, name=name) for column, name in zip(body.columns, names, strict=True))
