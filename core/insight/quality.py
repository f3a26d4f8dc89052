"""How many of each column's cells are valid, mismatched and missing."""

from dataclasses import dataclass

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
    tests = [test for column in table.columns for test in (column.cells.mismatched(), column.cells.expr.is_null())]
    rows, *counts = table.coding.counts(tests)
    return [Quality.of(column, rows, *counts[2 * n : 2 * n + 2]) for n, column in enumerate(table.columns)]
