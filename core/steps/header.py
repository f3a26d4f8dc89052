from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..matching import distinct_names
from ..table import ROW, Table, Texts, renamed
from ..table.headings import joined
from ..table.sites import fetch
from .step import Locality, Step, WholeTable


class Header(Step):
    """Make a row, or several, the column names, and remove it. Rows above it stay.

    Example: header sourcerownumber: 2
    """

    verb = "header"
    title = "Use a row as the header"
    row_effect = "removes"
    aliases: ClassVar = ("rename type: header",)
    known_as: ClassVar = ("promote headers", "first row as names", "column names from row", "two-row header")

    sourcerownumber: int | None = Field(
        default=None, ge=1, title="Row number in the source", description="Left empty, the first row is used."
    )
    rows: int = Field(default=1, ge=1, le=20, title="Rows in the header", description="Their names are joined.")
    repeats: bool = Field(default=False, title="Also remove later rows that repeat it")

    def summary(self) -> str:
        first = f"source row {self.sourcerownumber}" if self.sourcerownumber else "the first row"
        return f"Use {first}" + f" and {self.rows - 1} more" * (self.rows > 1) + " as the header"

    def locality(self) -> Locality:
        return WholeTable()

    def apply(self, table: Table) -> Table:
        numbered, index = table.frame.with_row_index(), pl.col("index")
        candidates = numbered.filter(pl.col(ROW) == self.sourcerownumber) if self.sourcerownumber else numbered
        start = next(iter(fetch(candidates.select(index).head(1))["index"]), None)
        texts = [table.text(name) for name in table.names]
        header = fetch(table.frame.slice(start or 0, self.rows).select(t.alias(str(i)) for i, t in enumerate(texts)))
        if start is not None and header.height < self.rows:
            raise PrepworkError(f"the header is to have {self.rows} rows, and only {header.height} are there.")
        if start is None:
            which = f"source row {self.sourcerownumber}" if self.sourcerownumber else "row"
            raise PrepworkError(f"there is no {which} here.")
        cells = joined(header.fill_null("").rows()) if self.rows > 1 else header.row(0)
        names = distinct_names(cell or old for cell, old in zip(cells, table.names, strict=True))
        gone = [index.is_between(start, start + self.rows - 1)]
        for row in header.rows() if self.repeats else ():
            gone.append(pl.all_horizontal(t.eq_missing(pl.lit(c, pl.String)) for t, c in zip(texts, row, strict=True)))
        # With the names gone from the cells, the types are open again.
        body = table.with_rows(numbered.filter(~pl.any_horizontal(gone)))
        body = body.overwrite(
            {
                c.name: Texts(c.cells.expr, habits=c.cells.known.habits)
                for c in body.columns
                if isinstance(c.cells, Texts)
            }
        )
        return body.with_columns(renamed(body.columns, names))
