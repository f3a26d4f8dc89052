"""Tables one below another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from .blending import in_one_type
from .cells import Cells
from .origin import CARRIED, ORIGIN
from .sites import site
from .table import Table

# For each column of the result, the column that each table gives it, if any.
Alignment = Mapping[str, Sequence[str | None]]


def by_name(tables: Sequence[Table]) -> Alignment:
    own = [set(table.names) for table in tables]
    names = dict.fromkeys(name for table in tables for name in table.names)
    return {name: [name if name in has else None for has in own] for name in names}


def stack(tables: Sequence[Table], alignment: Alignment) -> Table:
    """Every cell keeps its text and its value, whatever types meet in a column. Gaps are missing."""
    first = tables[0]
    selected: list[list[pl.Expr]] = [[] for _ in tables]
    stacked: dict[str, Cells] = {}
    for position, (name, sources) in enumerate(alignment.items()):
        given = [(place, tables[place].cells(source)) for place, source in enumerate(sources) if source is not None]
        filled = [cells for _, cells in given if not cells.is_empty] or [given[0][1]]  # else no word on the type
        parts = in_one_type(filled)
        for place, part in zip((place for place, cells in given if cells in filled), parts, strict=True):
            selected[place].append(part.expr.alias(f"s{position}"))
        stacked[name] = parts[0].at(pl.col(f"s{position}"))
    frames = [table.frame.select(*ORIGIN, CARRIED, *exprs) for table, exprs in zip(tables, selected, strict=True)]
    result = replace(first, frame=site().stacked(frames), source_rows=sum(t.source_rows for t in tables)).rebuild(
        stacked
    )
    hidden = {column.name for column in first.columns if column.hidden}
    return result.with_columns(replace(column, hidden=column.name in hidden) for column in result.columns)
