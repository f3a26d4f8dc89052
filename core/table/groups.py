"""Work on groups of rows: quick where their keys have codes, and in parts where it would not fit in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import prod

import polars as pl

from .packing import Key, packed
from .spilling import PLACE, needed, parts_for
from .table import Table

_BYTES_PER_KEY = 64  # for each row or group
_BYTES_PER_VALUE = 40


def is_large(table: Table, bytes_per_row: int = _BYTES_PER_KEY) -> bool:
    return parts_for(table.source_rows * bytes_per_row) > 1


class Groups:
    """Its keys mean nothing in a frame that is not made from the table's."""

    def __init__(self, table: Table, keys: Iterable[pl.Expr]) -> None:
        words = packed(map(Key, keys), table.coding)
        self.keys = [word.expr.alias(f"key{place}") for place, word in enumerate(words)]
        self._rows = table.source_rows
        self._most = min(prod(word.between[1] + 1 if word.between else self._rows for word in words), self._rows)

    def within(self, table: Table, expr: pl.Expr) -> tuple[Table, pl.Expr]:
        """For an expression that looks only at the rows of the same group."""
        if not (self.keys and is_large(table)):
            return table, expr
        return self._in_parts(table, expr, parts_for(self._rows * _BYTES_PER_KEY * 2))

    def firsts(self, table: Table) -> Table:
        """The first row of each, with all that the frame has beside it."""
        if (parts := parts_for(self._most * _BYTES_PER_KEY * len(self.keys))) == 1:
            return table.among(table.frame.unique(self.keys, keep="first", maintain_order=True))
        table, is_first = self._in_parts(table, pl.struct(self.keys).is_first_distinct(), parts)
        return table.among(table.frame.filter(is_first))

    def aggregated(self, table: Table, exprs: Sequence[pl.Expr]) -> pl.LazyFrame:
        """A row for each, in order of first appearance."""
        if (parts := parts_for(self._most * (_BYTES_PER_KEY * len(self.keys) + _BYTES_PER_VALUE * len(exprs)))) == 1:
            return table.frame.group_by(self.keys, maintain_order=True).agg(exprs)
        given = needed(table.frame, [*self.keys, *exprs])
        return table.context.scratch.in_parts(
            given, self.keys, parts, lambda rows: rows.group_by(self.keys).agg(*exprs, pl.min(PLACE))
        )

    def _in_parts(self, table: Table, expr: pl.Expr, parts: int) -> tuple[Table, pl.Expr]:
        id, given = f"c{table.ids_used}", needed(table.frame, [*self.keys, expr])
        found = table.context.scratch.in_parts(given, self.keys, parts, lambda rows: rows.select(PLACE, expr.alias(id)))
        table = table.beside(pl.concat([table.frame, found], how="horizontal"))
        return replace(table, ids_used=table.ids_used + 1), pl.col(id)
