"""Formulas for rows that a person points at."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from ..formulas import Scope
from ..formulas.spelling import quote, quote_column
from ..table import ROW, DataType, Table

Part = Literal["valid", "mismatched", "missing"]

_MOST_TESTS = 4
_LONGEST_KEY = 60


def holds(table: Table, condition: str) -> pl.Series:
    scope = Scope(table)
    rows = scope.condition(condition)
    return scope.table.frame.with_columns(holds=rows).select("holds").collect().to_series()


def is_one_of(column: str, literals: Sequence[str]) -> str:
    name = quote_column(column)
    return f"{name} == {literals[0]}" if len(literals) == 1 else f"IN({name}, [{', '.join(literals)}])"


def has_text(column: str, text: str | None) -> str:
    return f"ISMISSING({quote_column(column)})" if text is None else is_one_of(column, [quote(text)])


def type_literal(type: DataType) -> str:
    """With no format, since a column's own one counts."""
    return quote(type.kind.value)


def in_part(column: str, type: DataType, part: Part) -> str:
    if part == "missing":
        return has_text(column, None)
    return f"IS{part.upper()}({quote_column(column)}, {type_literal(type)})"


def pinpoint(table: Table, position: int) -> str | None:
    """A condition for this row, and no other in the table. None if it has a twin.

    It names the row's most telling value beside its number, so that in next week's file it meets no stranger.
    """
    frame = table.frame.select(ROW, *(column.cells.text().alias(column.id) for column in table.columns)).collect()
    row, variety = frame.row(position, named=True), frame.select(pl.all().n_unique()).row(0, named=True)
    columns = sorted(table.columns, key=lambda c: (not 0 < len(row[c.id] or "") <= _LONGEST_KEY, -variety[c.id]))
    tests = [f"$sourcerownumber == {row[ROW]}"] * (row[ROW] is not None)
    alike = frame.filter(pl.col(ROW).eq_missing(row[ROW]))
    for place, column in enumerate(columns):
        fewer = alike.filter(pl.col(column.id).eq_missing(pl.lit(row[column.id], pl.String)))
        if not place or (fewer.height < alike.height and len(tests) < _MOST_TESTS):
            alike, tests = fewer, [*tests, has_text(column.name, row[column.id])]
    return condition if holds(table, condition := " && ".join(tests)).sum() == 1 else None
