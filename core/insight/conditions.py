"""Formulas for rows that a person points at."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from ..formulas import Scope
from ..formulas.spelling import quote, quote_column
from ..table import DataType, Kind, Table

Part = Literal["valid", "mismatched", "missing"]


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
    return quote("Number" if type.kind is Kind.NUMBER else type.kind.value)


def in_part(column: str, type: DataType, part: Part) -> str:
    if part == "missing":
        return has_text(column, None)
    return f"IS{part.upper()}({quote_column(column)}, {type_literal(type)})"
