"""How many of each column's cells are valid, mismatched and missing."""

from dataclasses import dataclass

import polars as pl

from ..table import Column, Table


@dataclass(frozen=True)
class Quality:
    name: str
    kind: str
    type: str  # for people: the kind with its format
    valid: int
    mismatched: int
    missing: int

    @classmethod
    def of(cls, column: Column, rows: int, mismatched: int, missing: int) -> "Quality":
        type = column.cells.type
        return cls(column.name, type.kind.value, str(type), rows - mismatched - missing, mismatched, missing)


def quality(table: Table) -> list[Quality]:
    mismatched = [column.cells.mismatched().sum().alias(f"bad {column.id}") for column in table.columns]
    missing = [column.cells.expr.null_count().alias(column.id) for column in table.columns]
    counts = table.frame.select(*mismatched, *missing, rows=pl.len()).collect().row(0, named=True)
    return [Quality.of(c, counts["rows"], counts[f"bad {c.id}"], counts[c.id]) for c in table.columns]
