"""A small table, held in memory so that it can be shown and asked about."""

from functools import cached_property

import polars as pl

from ..table import Table
from .profile import Profile, known
from .quality import Quality, quality


class View:
    def __init__(self, table: Table, *, is_whole: bool = True) -> None:
        self.is_whole = is_whole  # else it is a sample
        self.frame = table.frame.collect()
        self.table, self.rows = table.detached(self.frame.lazy()) if table.columns else table, self.frame.height
        self._profiles: dict[str, Profile] = {}

    @cached_property
    def columns(self) -> list[Quality]:
        return quality(self.table)

    @cached_property
    def longest(self) -> dict[str, int]:
        """How many characters each column needs, going by the first rows."""
        lengths = (c.cells.text().str.len_chars().max().fill_null(0).alias(c.id) for c in self.table.columns)
        return dict(zip(self.table.names, self.frame.head(200).select(lengths).row(0), strict=True))

    @cached_property
    def row_hashes(self) -> pl.Series:
        return self.frame[[column.id for column in self.table.columns]].hash_rows()

    def profile(self, name: str) -> Profile:
        if name not in self._profiles:
            self._profiles[name] = known(Profile(self.table, self.frame, name))
        return self._profiles[name]

    def texts(self, name: str) -> pl.Series:
        stored = self.frame[self.table.column(name).id]
        return stored if stored.dtype == pl.String else self.frame.select(self.table.text(name)).to_series()

    def containing(self, text: str) -> pl.Series:
        """Whether each row has the text in any cell, in either case."""
        pattern = f"(?i){pl.escape_regex(text)}"
        tests = (column.cells.text().str.contains(pattern) for column in self.table.columns)
        return self.frame.select(pl.any_horizontal(tests).fill_null(False)).to_series()

    def to_frame(self) -> pl.DataFrame:
        """Every cell as written."""
        return self.table.texts().collect()
