"""Work that is done once per distinct value.

A frame may hold, beside a column, each row's place in a short list of values. Whatever depends on that column alone is
then computed on the list, and gathered. The column itself is always in the frame too, where Polars leaves it uncomputed
unless it is asked for. So code that knows nothing of all this is right, only slower.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from ..errors import PrepworkError
from .narrowing import Narrowing
from .sites import fetch, sums


@dataclass(frozen=True)
class Coded:
    code: str  # the frame column with each row's place among the values
    values: pl.Series

    def gathered(self, pick: Callable[[pl.Expr], pl.Expr] = lambda places: places) -> pl.Expr:
        # Polars' own gather would hold all rows in memory.
        return pick(pl.col(self.code)).map_batches(self.values.gather, self.values.dtype, is_elementwise=True)

    def filled_places(self) -> pl.Expr:
        """Each row's place, or missing if its value is."""
        places = pl.select(pl.when(self.values.is_not_null()).then(pl.int_range(len(self.values), dtype=pl.UInt32)))
        return Coded(self.code, places.to_series()).gathered()


@dataclass(frozen=True)
class Coding:
    frame: pl.LazyFrame  # it holds for no other
    columns: Mapping[str, Coded] = field(default_factory=dict)
    counted: dict[str, pl.Series] = field(default_factory=dict)  # by code: how many rows have each place

    @property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(coded.code for coded in self.columns.values()))

    @cached_property
    def _narrowing(self) -> Narrowing:
        return Narrowing(self.frame)

    def narrowed(self, *exprs: pl.Expr) -> pl.LazyFrame:
        """For a query of its own about these, in place of the frame."""
        return self._narrowing.to(name for expr in exprs for name in expr.meta.root_names())

    def of(self, expr: pl.Expr) -> Coded | None:
        """Its result for each distinct value, if that is all it depends on."""
        names = dict.fromkeys(expr.meta.root_names()) if self.columns else {}
        if not names.keys() <= self.columns.keys() or len(codes := {self.columns[n].code for n in names}) != 1:
            return None
        given = pl.DataFrame({name: self.columns[name].values for name in names})
        if expr.meta.is_column():
            return Coded(codes.pop(), given.to_series())
        try:
            if expr.meta.is_row_separable(schema=given.schema):
                return Coded(codes.pop(), given.with_columns(result=expr)["result"])
        except (PrepworkError, pl.exceptions.PolarsError):  # no row may have the value that failed
            pass
        return None

    def quick(self, expr: pl.Expr) -> pl.Expr:
        """The same values."""
        return coded.gathered() if (coded := self.of(expr)) else expr

    def first(self, expr: pl.Expr) -> pl.Expr:
        """A group's first."""
        return coded.gathered(pl.Expr.first) if (coded := self.of(expr)) else expr.first()

    def computing(self, exprs: Mapping[str, pl.Expr]) -> "Coding":
        """With these columns added to the frame."""
        found = {name: self.of(expr) for name, expr in exprs.items()}
        frame = self.frame.with_columns((c.gathered() if c else exprs[name]).alias(name) for name, c in found.items())
        columns = {name: coded for name, coded in {**self.columns, **found}.items() if coded} if self.columns else {}
        return Coding(frame, columns, self.counted)

    def adding(self, columns: Mapping[str, Coded]) -> "Coding":
        frame = self.frame.with_columns(coded.gathered().alias(name) for name, coded in columns.items())
        return Coding(frame, {**self.columns, **columns}, self.counted)

    def only(self, names: Iterable[str]) -> "Coding":
        return Coding(self.frame, {name: self.columns[name] for name in names if name in self.columns}, self.counted)

    def times(self, coded: Coded) -> pl.Series:
        """How many rows have each of its values."""
        if coded.code not in self.counted:
            places, times = self.narrowed(pl.col(coded.code)).group_by(coded.code).len().collect()
            self.counted[coded.code] = pl.zeros(len(coded.values), times.dtype, eager=True).scatter(places, times)
        return self.counted[coded.code]

    def weighted(self, expr: pl.Expr) -> pl.LazyFrame:
        """Each filled `value`, with the `times` that it counts. The same one may come up again."""
        if not (coded := self.of(expr)):
            return self.narrowed(expr).select(value=expr).drop_nulls().with_columns(times=pl.lit(1, pl.UInt32))
        return (
            pl.LazyFrame({"value": coded.values, "times": self.times(coded)}).drop_nulls().filter(pl.col("times") > 0)
        )

    def count(self, rows: pl.Expr) -> pl.LazyFrame:
        """How many rows the condition holds for. Often that needs no look at them."""
        if (coded := self.of(rows)) and (coded.code in self.counted or not coded.values.any()):
            return pl.LazyFrame([[self.times(coded).filter(coded.values).sum() if coded.values.any() else 0]])
        rows = coded.gathered() if coded else rows if rows.meta.root_names() else pl.repeat(True, pl.len()) & rows
        return self.frame.select(rows.sum())

    def counts(self, tests: Sequence[pl.Expr]) -> list[int]:
        """How many rows there are, then how many pass each test."""
        counts = (
            pl.lit(self.times(c).filter(c.values).sum()) if (c := self.of(test)) else test.sum() for test in tests
        )
        return sums(fetch(self.frame.select(pl.len(), *(each.alias(str(n)) for n, each in enumerate(counts)))))
