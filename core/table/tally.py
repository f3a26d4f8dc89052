"""A column's filled values, arranged so that questions about all of them are cheap."""

from functools import cached_property

import polars as pl

from .origin import ROW

VALUE = pl.col("value")

_SEEN = 200


class Tally:
    def __init__(self, frame: pl.LazyFrame, text: pl.Expr) -> None:
        self._frame, self._text = frame, text.alias("value")
        self._filled = frame.select(self._text).drop_nulls()

    def start(self, rows: int) -> "Tally":
        return Tally(self._frame.head(rows), self._text)

    @cached_property
    def _glimpse(self) -> pl.Series:
        """Picked by source row if that finds enough, since Polars then computes the column for those rows alone."""
        picked = self._frame.filter(_spread(pl.col(ROW))).select(self._text).drop_nulls().collect()
        if picked.height < _SEEN // 2:
            picked = self._filled.with_row_index().filter(_spread(pl.col("index"))).collect()
        return picked["value"]

    @property
    def seen(self) -> list[str]:
        """A few values, from the start and from all along the column."""
        return self._glimpse.gather_every(len(self._glimpse) // _SEEN + 1).to_list()

    @cached_property
    def frame(self) -> pl.LazyFrame:
        """Each value with the `times` that it counts. A column that repeats itself is cut to its distinct values."""
        if len(self._glimpse) > 1000 and self._glimpse.n_unique() < 0.9 * len(self._glimpse):
            return self._filled.group_by(VALUE).len("times").collect().lazy()
        return self._filled.with_columns(times=pl.lit(1, pl.UInt32))

    def count(self, *tests: pl.Expr) -> tuple[int, ...]:
        """How many values there are, then how many pass each test."""
        counts = ((pl.col("times") * test).sum().alias(str(position)) for position, test in enumerate(tests))
        return self.frame.select(pl.col("times").sum(), *counts).collect().row(0)

    def example(self, test: pl.Expr) -> str | None:
        return self.frame.filter(test).select(VALUE.min()).collect().item()  # type: ignore[no-any-return]


def _spread(place: pl.Expr) -> pl.Expr:
    return (place < _SEEN // 2) | (place % 97 == 0)
