"""A column's filled values, arranged so that questions about all of them are cheap."""

from functools import cached_property
from typing import NamedTuple

import polars as pl

from .coding import Coding
from .origin import ROW
from .sites import fetch, height, site, sums

VALUE = pl.col("value")

_SEEN = 200
_EVERY = 97


def copied(text: pl.Expr) -> pl.Expr:
    """A few texts that are picked from many would keep all of those in memory."""
    return text + ""


def thinned(frame: pl.LazyFrame, every: int) -> pl.LazyFrame:
    """Polars' `gather_every` holds the rows in memory."""
    return frame.with_row_index("turn").filter(pl.col("turn") % every == 0).drop("turn")


class _Glimpse(NamedTuple):
    values: int
    distinct: int
    seen: list[str]

    @classmethod
    def at(cls, picked: pl.LazyFrame) -> "_Glimpse":
        seen = VALUE.filter(pl.int_range(pl.len()) % (pl.len() // _SEEN + 1) == 0).implode().alias("seen")
        found = fetch(picked.select(copied(VALUE)), lambda values: values.select(pl.len(), VALUE.n_unique(), seen))
        return cls(*found.row(0))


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
    def _glimpse(self) -> _Glimpse:
        """Picked by source row if that finds enough, since Polars then computes the column for those rows alone."""
        picked = self._rows.narrowed(pl.col(ROW), self._text).filter(pl.col(ROW) % _EVERY == 0)
        found = _Glimpse.at(picked.select(self._text).drop_nulls())
        if found.values >= _SEEN // 2:
            return found
        return _Glimpse.at(thinned(self._filled, height(self._filled) // (10 * _SEEN) + 1))

    @cached_property
    def seen(self) -> list[str]:
        """A few values from all along the column."""
        return self._glimpse.seen

    @cached_property
    def _distinct(self) -> pl.LazyFrame | None:
        repeats = self._glimpse.values > 10 * _SEEN and self._glimpse.distinct < 0.9 * self._glimpse.values
        return site().kept(self._filled.group_by(VALUE).len("times")) if repeats else None

    @property
    def frame(self) -> pl.LazyFrame:
        """Each value with the `times` that it counts. A column that repeats itself is cut to its distinct values."""
        return self._rows.weighted(self._text) if self._distinct is None else self._distinct

    @cached_property
    def whole_digits(self) -> int | None:
        """If all are whole numbers in their plain spelling, as ids are, the most digits of any. It is quick to tell."""
        if not all(text.removeprefix("-").isdigit() for text in self.seen):
            return None
        is_plain = VALUE.cast(pl.Int64, strict=False).cast(pl.String).eq_missing(VALUE)
        digits = VALUE.str.len_bytes() - VALUE.str.starts_with("-")
        plain, most = fetch(self.frame.select(plain=is_plain.all(), most=digits.max()))
        return max(most.drop_nulls(), default=None) if plain.all() else None

    def count(self, *tests: pl.Expr) -> list[int]:
        """How many values there are, then how many pass each test."""
        counts = ((pl.col("times") * test).sum().alias(str(position)) for position, test in enumerate(tests))
        return sums(fetch(self.frame.select(pl.col("times").sum(), *counts)))

    def example(self, test: pl.Expr) -> str | None:
        return min(fetch(self.frame.filter(test).select(VALUE.min()))["value"].drop_nulls(), default=None)


class _Counted(Tally):
    def __init__(self, counted: pl.DataFrame) -> None:
        self._distinct, self._counted = counted.lazy(), counted

    @cached_property
    def seen(self) -> list[str]:
        """Each as often as its share of the rows gives it."""
        values, times = self._counted.sort(VALUE.hash())  # the order of codes differs from run to run
        rows = int(times.sum())
        return values.gather(
            times.cast(pl.Int64).cum_sum().search_sorted(pl.Series(range(0, rows, rows // _SEEN + 1)), "right")
        ).to_list()
