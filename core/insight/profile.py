"""One column of a sample. What is found out about it is kept for as long as its cells stay the same."""

import json
from dataclasses import replace
from functools import cached_property, lru_cache

import polars as pl

from ..table import ORIGIN, Context, Table
from ..table.coding import Coding
from ..table.description import describe, restore
from .bars import Bars, bars
from .quality import Quality

KEPT = 600


class Profile:
    """Equal to another of the same name, type and cells, whichever step that one comes from."""

    def __init__(self, table: Table, frame: pl.DataFrame, name: str) -> None:
        column = table.column(name)
        self._frame, self._description = frame[[*ORIGIN, column.id]], describe(replace(table, columns=(column,)))
        cells = json.dumps(self._description["columns"][0]["cells"])
        self._key = name, cells, hash(frame[column.id].hash().to_numpy().tobytes())
        self.name, self.rows = name, frame.height

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Profile) and self._key == other._key

    @cached_property
    def table(self) -> Table:
        """With this column alone."""
        return restore(Coding(self._frame.lazy()), self._description, Context())

    @cached_property
    def _cells(self) -> pl.DataFrame:
        cells = self.table.cells(self.name)
        return self._frame.select(text=cells.text(), mismatched=cells.mismatched())

    @property
    def texts(self) -> pl.Series:
        return self._cells["text"]

    @property
    def mismatched(self) -> pl.Series:
        return self._cells["mismatched"]

    @cached_property
    def quality(self) -> Quality:
        return Quality.of(self.table.columns[0], self.rows, int(self.mismatched.sum()), self.texts.null_count())

    @cached_property
    def counts(self) -> pl.DataFrame:
        """Each distinct `text` with its number of `rows`, the most frequent first."""
        return self.texts.drop_nulls().value_counts(name="rows").sort("rows", "text", descending=[True, False])

    @cached_property
    def distinct(self) -> int:
        return self.texts.drop_nulls().n_unique()

    @cached_property
    def bars(self) -> Bars:
        return bars(self.table, self.table.columns[0], self.rows)

    @cached_property
    def bar_of_row(self) -> pl.Series:
        return self._frame.with_columns(bar=self.bars.bar)["bar"]

    def heights(self, rows: pl.Series) -> list[int]:
        """Of the bars, counting only these rows."""
        counts = dict(self.bar_of_row.filter(rows).value_counts().iter_rows())
        return [counts.get(bar, 0) for bar in range(len(self.bars.literals))]


@lru_cache(KEPT)
def known(profile: Profile) -> Profile:
    """An equal one from earlier, with all that it has found out."""
    return profile
