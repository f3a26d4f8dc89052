"""A column's filled values, arranged so that questions about all of them are cheap."""

from functools import cached_property

import polars as pl

from .coding import Coding
from .origin import ROW

VALUE = pl.col("value")

_SEEN = 200


def copied(text: pl.Expr) -> pl.Expr:
    """A few texts that are picked from many would keep all of those in memory."""
    return text + ""


def thinned(frame: pl.LazyFrame, every: int) -> pl.LazyFrame:
    """Polars' `gather_every` holds the rows in memory."""
    return frame.with_row_index("turn").filter(pl.col("turn") % every == 0).drop("turn")


class Tally:
    def __init__(self, rows: Coding, text: pl.Expr) -> None:
        self._rows, self._text = rows, text.alias("value")

    @property
    def _filled(self) -> pl.LazyFrame:
        return self._rows.narrowed(self._text).select(self._text).drop_nulls()

    @staticmethod
    def of(rows: Coding, text: pl.Expr) -> "Tally":
        return _Counted(rows.weighted(text).collect()) if rows.of(text) else Tally(rows, text)

    @cached_property
    def _glimpse(self) -> pl.Series:
        """Picked by source row if that finds enough, since Polars then computes the column for those rows alone."""
        picked = (
            self._rows.narrowed(pl.col(ROW), self._text)
            .filter(_spread(pl.col(ROW)))
            .select(copied(self._text))
            .drop_nulls()
            .collect()
        )
        if picked.height < _SEEN // 2:
            picked = self._filled.with_row_index().filter(_spread(pl.col("index"))).select(copied(VALUE)).collect()
        return picked["value"]

    @cached_property
    def seen(self) -> list[str]:
        """A few values, from the start and from all along the column."""
        return self._glimpse.gather_every(len(self._glimpse) // _SEEN + 1).to_list()

    @cached_property
    def _distinct(self) -> pl.DataFrame | None:
        repeats = len(self._glimpse) > 1000 and self._glimpse.n_unique() < 0.9 * len(self._glimpse)
        return self._filled.group_by(VALUE).len("times").collect() if repeats else None

    @property
    def frame(self) -> pl.LazyFrame:
        """Each value with the `times` that it counts. A column that repeats itself is cut to its distinct values."""
        return self._rows.weighted(self._text) if self._distinct is None else self._distinct.lazy()

    @cached_property
    def whole_digits(self) -> int | None:
        """If all are whole numbers in their plain spelling, as ids are, the most digits of any. It is quick to tell."""
        if not all(text.removeprefix("-").isdigit() for text in self.seen):
            return None
        is_plain = VALUE.cast(pl.Int64, strict=False).cast(pl.String).eq_missing(VALUE)
        digits = VALUE.str.len_bytes() - VALUE.str.starts_with("-")
        return self.frame.select(pl.when(is_plain.all()).then(digits.max())).collect().item()  # type: ignore[no-any-return]

    def count(self, *tests: pl.Expr) -> tuple[int, ...]:
        """How many values there are, then how many pass each test."""
        counts = ((pl.col("times") * test).sum().alias(str(position)) for position, test in enumerate(tests))
        return self.frame.select(pl.col("times").sum(), *counts).collect().row(0)

    def example(self, test: pl.Expr) -> str | None:
        return self.frame.filter(test).select(VALUE.min()).collect().item()  # type: ignore[no-any-return]


class _Counted(Tally):
    def __init__(self, counted: pl.DataFrame) -> None:
        self._distinct = self._counted = counted

    @cached_property
    def seen(self) -> list[str]:
        """Each as often as its share of the rows gives it."""
        values, times = self._counted.sort(VALUE.hash())  # the order of codes differs from run to run
        rows = int(times.sum())
        return values.gather(
            times.cast(pl.Int64).cum_sum().search_sorted(pl.Series(range(0, rows, rows // _SEEN + 1)), "right")
        ).to_list()


def _spread(place: pl.Expr) -> pl.Expr:
    return (place < _SEEN // 2) | (place % 97 == 0)
