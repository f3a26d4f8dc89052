"""The one order of rows that sorts and windows share."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..table import ROW, Table
from ..table.packing import Key, packed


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
        """It holds for the frames that are made from this table's."""
        keys = [
            each
            for key in order
            for each in (
                [Key(pl.col(ROW), key.descending)]
                if key.column is None
                else table.sort_keys(key.column, key.descending)
            )
        ]
        keys = packed(keys, table.coding)
        return cls([key.expr for key in keys], [key.descending for key in keys])

    def sort(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        return frame.sort(self.keys, descending=self.descending, nulls_last=True, maintain_order=True)

    def positions(self) -> pl.Expr:
        return pl.arg_sort_by(self.keys, descending=self.descending, nulls_last=True, maintain_order=True).arg_sort()
