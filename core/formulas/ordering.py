"""The one order of rows that sorts and windows share."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..table import ROW, Kind, Numbers, Table, Texts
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
        keys = packed((each for key in order for each in _keys(table, key)), table.coding)
        return cls([key.expr for key in keys], [key.descending for key in keys])

    def sort(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        return frame.sort(self.keys, descending=self.descending, nulls_last=True, maintain_order=True)

    def positions(self) -> pl.Expr:
        return pl.arg_sort_by(self.keys, descending=self.descending, nulls_last=True, maintain_order=True).arg_sort()


def _keys(table: Table, key: SortKey) -> list[Key]:
    if key.column is None:
        return [Key(pl.col(ROW), key.descending)]
    cells = table.cells(key.column)
    (first, *rest), between = cells.keys(), None
    if isinstance(cells, Texts) and cells.type.kind.family is Kind.NUMBER:  # whose size has been measured
        numbers = cells.read(Kind.NUMBER)
        if isinstance(numbers, Numbers) and numbers.scale is not None:
            between = -(limit := 10 ** (numbers.digits + numbers.scale)), limit
    return [Key(first, key.descending, between), *(Key(each, key.descending) for each in rest)]
