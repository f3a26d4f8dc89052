from itertools import pairwise
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Pattern
from ..formulas.matcher import Matcher
from ..table import Table, Texts
from ..wording import counted, listed
from .clauses import Matching, names_for
from .parameters import Column, Name
from .step import advanced


class Split(Matching):
    """Cut a column into several, at a separator or at positions. The last one holds whatever remains.

    Example: split col: sku on: '-' as: 'family', 'number'
    """

    verb = "split"
    title = "Split column"
    aliases: ClassVar = ("splitpatterns",)
    known_as: ClassVar = ("text to columns", "delimiter", "separate")

    col: Column = Field(title="Column")
    on: Pattern | None = Field(default=None, title="Split at")
    limit: int = Field(default=1, ge=1, le=1000, title="Number of cuts")
    as_: tuple[Name, ...] = Field(default=(), title="New columns' names")
    quote: str = advanced("", "Never split between a pair of")
    positions: tuple[int, ...] = advanced((), "Or split at positions")
    every: int | None = advanced(None, "Or split every so many characters")
    delimiters: tuple[Pattern, ...] = advanced((), "Or split at each of these in turn")

    def summary(self) -> str:
        if self.positions or self.delimiters:
            return f"Split {self.col} at {listed(self.positions or self.delimiters, last='then')}"
        where = f"every {counted(self.every, 'character')}" if self.every else f"at {self.sought()}"
        return f"Split {self.col} {where} into {self.limit + 1} columns"

    def apply(self, table: Table) -> Table:
        if sum(map(bool, (self.on, self.positions, self.every is not None, self.delimiters))) > 1:
            raise PrepworkError("choose one way to split: on, positions, every or delimiters.")
        text = table.text(self.col)
        if self.positions or self.every is not None:
            pieces = self._at_positions(text)
        elif self.delimiters:
            pieces = []
            for delimiter in self.delimiters:
                matcher = Matcher(delimiter, ignore_case=self.ignore_case, quote=self.quote)
                table, (piece, text) = _cut(table, matcher, text, 1)
                pieces.append(piece)
            pieces.append(text)
        else:
            table, pieces = _cut(table, self.matcher(self.quote), text, self.limit)
        names = names_for(self.as_, [f"{self.col}{number + 1}" for number in range(len(pieces))])
        return table.insert(list(zip(names, map(Texts.written, pieces), strict=True)), instead_of=self.col)

    def _at_positions(self, text: pl.Expr) -> list[pl.Expr]:
        edges = [0, *(self.positions or [(self.every or 0) * (cut + 1) for cut in range(self.limit)])]
        if any(start >= end for start, end in pairwise(edges)):
            raise PrepworkError("positions must be above 0, and each higher than the last.")
        return [text.str.slice(start, end - start) for start, end in pairwise(edges)] + [text.str.slice(edges[-1])]


def _cut(table: Table, matcher: Matcher, text: pl.Expr, limit: int) -> tuple[Table, list[pl.Expr]]:
    table, pieces = table.scratch(matcher.split(text, limit))
    return table, [pieces.list.get(position, null_on_oob=True) for position in range(limit + 1)]
