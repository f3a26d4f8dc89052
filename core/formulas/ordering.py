"""The one order of rows that sorts and windows share."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..table import PLACE, ROW, Table


@dataclass(frozen=True)
class SortKey:
    column: str | None  # None is the row number in the source
    descending: bool = False

    def __str__(self) -> str:
        return ("source row number" if self.column is None else self.column) + " (descending)" * self.descending


@dataclass(frozen=True)
class Ordering:
    """Valid values come first, then mismatched ones, then missing ones, in both directions. Ties keep table order."""

    keys: list[pl.Expr]
    descending: list[bool]

    @classmethod
    def of(cls, table: Table, order: Sequence[SortKey]) -> "Ordering":
        pairs = [
            (expr, key.descending)
            for key in order
            for expr in ([pl.col(ROW)] if key.column is None else table.keys([key.column]))
        ]
        return cls([expr for expr, _ in pairs], [descending for _, descending in pairs])

    def sort(self, table: Table) -> Table:
        keys, descending = [*self.keys, PLACE], [*self.descending, False]
        return table.with_rows(table.with_places().sort(keys, descending=descending, nulls_last=True))

    def positions(self) -> pl.Expr:
        return pl.arg_sort_by(self.keys, descending=self.descending, nulls_last=True, maintain_order=True).arg_sort()
