"""What a person has pointed at in the grid."""

from dataclasses import dataclass

import polars as pl

from ...wording import counted, listed
from ..conditions import Part, holds, in_part
from ..view import View


@dataclass(frozen=True)
class Selection:
    """Whole rows or whole columns; or, in one column, bars, a part of the quality bar, a condition, or text."""

    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()  # positions in the sample
    bars: tuple[int, ...] = ()
    part: Part | None = None
    where: str | None = None
    spans: tuple[tuple[int, int, int], ...] = ()  # a row, and the start and end of text in its cell

    @property
    def column(self) -> str:
        return self.columns[0]

    def fits(self, view: View) -> bool:
        rows = [*self.rows, *(row for row, _, _ in self.spans)]
        if not (self.columns or rows) or not set(self.columns) <= set(view.table.names):
            return False
        if not all(0 <= row < view.rows for row in rows):
            return False
        if self.bars and max(self.bars) >= len(view.profile(self.column).bars.literals):
            return False
        return all(0 <= start < end <= len(view.texts(self.column)[row] or "") for row, start, end in self.spans)

    def condition(self, view: View) -> str | None:
        """For the rows behind bars, a part of the quality bar, or a condition."""
        if self.bars:
            return view.profile(self.column).bars.condition(self.bars)
        return in_part(self.column, view.table.cells(self.column).type, self.part) if self.part else self.where

    def highlighted(self, view: View) -> pl.Series | None:
        if self.rows:
            return pl.int_range(view.rows, eager=True).is_in(self.rows)
        return holds(view.table, condition) if (condition := self.condition(view)) else None

    def in_words(self, view: View) -> str:
        if self.rows:
            return counted(len(self.rows), "row")
        if self.spans:
            pieces = dict.fromkeys(
                f"“{view.texts(self.column)[row][start:end][:30]}”" for row, start, end in self.spans
            )
            return f"{listed(pieces, most=3)} in {self.column}"
        if self.bars:
            labels = view.profile(self.column).bars.distribution.labels
            return f"{self.column}: {listed((labels[bar] for bar in self.bars), most=3, last='or')}"
        return f"{self.column}: {self.part}" if self.part else self.where or listed(self.columns, most=3)
