"""A source's rows that seem to add up its others. They matter only if the recipe does not remove them."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..storage.readers.reading import Reading
from ..table import ORIGIN, ROW, Table


@dataclass(frozen=True)
class Totals:
    origins: tuple[tuple[object, ...], ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def among(cls, notes: Sequence[str], readings: Sequence[tuple[str, Reading]]) -> "Totals":
        """Given all notes on a source, and each of its tables with its file."""
        own = tuple({note for _, reading in readings for note in reading.totals.values()})
        origins = ((file, reading.found.sheet, row) for file, reading in readings for row in reading.totals)
        return cls(tuple(origins), tuple(note for note in notes if note.endswith(own)))

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(self.origins + other.origins, self.notes + other.notes)

    def count_in(self, table: Table) -> pl.LazyFrame:
        wanted = pl.DataFrame(self.origins, ORIGIN, orient="row")
        near = table.frame.select(list(ORIGIN)).filter(pl.col(ROW).is_in(wanted[ROW].implode()))
        return near.join(wanted.lazy(), on=list(ORIGIN), how="semi", nulls_equal=True).select(pl.len())
