from dataclasses import replace
from typing import ClassVar, Literal

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Scope
from ..matching import distinct_names, free_name
from ..table import FILE, ROW, SHEET, Cells, Table, Texts
from ..table.sites import fetch
from ..wording import counted, listed
from .parameters import Formula, Name
from .step import Locality, Step, WholeTable

_MOST_LAYOUTS = 200
_BLOCK, _PLACE = pl.col("block"), pl.col("within")


class Blocks(Step):
    """Stack several tables that stand one below another, each under its own header. Columns are matched by name.

    Example: blocks row: region == 'north' label: none
    """

    verb = "blocks"
    title = "Stack the tables in a sheet"
    row_effect = "removes"
    known_as: ClassVar = ("several tables in one sheet", "repeated headers", "sections", "subtables")
    labels: ClassVar = {
        "corner": "The first cell of its header",
        "above": "A row above its header",
        "none": "It has none",
    }

    row: Formula | None = Field(default=None, title="A table starts where", description="Left empty, after blank rows.")
    label: Literal["corner", "above", "none"] = Field(default="corner", title="A table's label is")
    as_: Name = Field(default="table", title="Name for the labels")

    def summary(self) -> str:
        return "Stack the tables that start " + (f"where {self.row}" if self.row else "after blank rows")

    def locality(self) -> Locality:
        return WholeTable()

    def apply(self, table: Table) -> Table:
        texts, top = [table.text(name) for name in table.names], 2 if self.label == "above" else 1
        table, rows = self._numbered(table)
        heads = fetch(rows.filter(_BLOCK > 0, top > _PLACE).select(_BLOCK, _PLACE, *texts))
        # The first table's header may have become the column names already.
        headers = {0: table.names} if fetch(rows.filter(_BLOCK == 0).head(1)).height else {}
        labels = {0: table.names[0] if self.label == "corner" else None}
        for block, place, *cells in heads.iter_rows():
            labels.setdefault(block, next(filter(None, cells), None) if self.label == "above" else cells[0])
            headers |= {block: cells} if place == top - 1 else {}
        layouts: dict[tuple[str, ...], list[int]] = {}
        for block, header in headers.items():
            names = [(cell or "").strip() or f"column{place}" for place, cell in enumerate(header, start=1)]
            layouts.setdefault(
                tuple(distinct_names(["item", *names[1:]] if self.label == "corner" else names)), []
            ).append(block)
        if len(layouts) > _MOST_LAYOUTS:
            raise PrepworkError(f"this gives {len(layouts):,} different headers. Check where a table starts.")
        body = replace(table, frame=rows.filter((_BLOCK == 0) | (top <= _PLACE)))
        new = self._columns(layouts, texts) if layouts else dict(zip(table.names, map(Texts, texts), strict=True))
        if self.label != "none":
            label = Texts(_BLOCK.replace_strict(labels, default=None, return_dtype=pl.String))
            new = {free_name(self.as_, new): label} | new
        result = body.rebuild(new)
        sizes = rows.group_by(_BLOCK).agg(pl.len(), pl.col(ROW).first()).filter(_BLOCK > 0, pl.col("len") <= top)
        if bare := sorted(fetch(sizes)[ROW].drop_nulls()):
            result = result.note(f"a table has a header and no rows, and is left out: at row {listed(bare)}.")
        if gappy := [name for name in new if 0 < sum(name in names for names in layouts) < len(layouts)]:
            result = result.note(f"not all of the {counted(len(headers), 'table')} have {listed(gappy)}.")
        return result

    def _numbered(self, table: Table) -> tuple[Table, pl.LazyFrame]:
        """Its filled rows, each with its block and its place within that. Block 0 has no header among the rows."""
        scope = Scope(table)
        starts = scope.condition(self.row) if self.row else None
        frame = scope.table.frame.filter(pl.any_horizontal(table.text(name).is_not_null() for name in table.names))
        if starts is None:
            is_new = pl.any_horizontal(pl.col(part) != pl.col(part).shift() for part in (FILE, SHEET))
            has_no_names = table.names[:2] == ["column1", "column2"]
            starts = (is_new.fill_null(False) | (pl.col(ROW).diff() > 1)).fill_null(has_no_names)
        frame = frame.with_columns(block=starts.cum_sum().cast(pl.Int64))
        return scope.table, frame.with_columns(within=pl.int_range(pl.len()).over(_BLOCK))

    @staticmethod
    def _columns(layouts: dict[tuple[str, ...], list[int]], texts: list[pl.Expr]) -> dict[str, Cells]:
        found: dict[str, list[pl.Expr]] = {}
        for names, blocks in layouts.items():
            for name, text in zip(names, texts, strict=True):
                found.setdefault(name, []).append(pl.when(_BLOCK.is_in(blocks)).then(text))
        return {name: Texts(pl.coalesce(parts)) for name, parts in found.items()}
