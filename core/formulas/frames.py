"""Rolling frames: the rows around each row, and totals over them in time that does not grow with the frame's size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from ..errors import PrepworkError
from ..table import Kind, Moments, Numbers
from .functions.dates import Unit, dateadd
from .scope import Scope

UNBOUNDED = -1

Merge = Callable[[Callable[[str], pl.Expr], Callable[[str], pl.Expr]], dict[str, pl.Expr]]


@dataclass(frozen=True)
class Frames:
    """Values by group and in order, and for each the places at which its frame starts and ends."""

    values: pl.Series
    starts: pl.Series
    ends: pl.Series

    def fold(self, merge: Merge, **parts: pl.Series) -> pl.DataFrame:
        """Puts each frame together from stretches of 1, 2, 4… rows. `merge` joins two, of which any may be null."""

        def merged(a: pl.DataFrame, b: pl.DataFrame) -> pl.DataFrame:
            both = a.hstack(b.select(pl.all().name.prefix("next ")))
            return both.lazy().select(**merge(pl.col, lambda name: pl.col(f"next {name}"))).collect()

        stretches, place, lengths = pl.DataFrame(parts), self.starts, self.ends - self.starts
        found, size, longest = stretches.clear(stretches.height), 1, lengths.to_frame().max().item() or 0
        while size <= longest:
            takes = (lengths & size) > 0
            found = merged(found, stretches.select(pl.all().gather(pl.when(takes).then(place))))
            place, stretches, size = (
                place + takes.cast(pl.Int64) * size,
                merged(stretches, stretches.shift(-size)),
                size * 2,
            )
        return found

    def slide(self, values: list[Any], add: Callable[[Any], object], remove: Callable[[Any], object]) -> Iterator[None]:
        """Stops at each row, with its frame's filled values added and all others removed."""
        first = last = 0
        for start, end in zip(self.starts, self.ends, strict=True):
            for value in values[last:end]:
                if value is not None:
                    add(value)
            for value in values[first:start]:
                if value is not None:
                    remove(value)
            first, last = start, end
            yield


def rolling(
    scope: Scope,
    values: pl.Expr,
    reach: tuple[int, int, Unit | None],
    compute: Callable[[Frames], pl.Series],
    dtype: pl.DataType | None = None,
) -> pl.Expr:
    """The result has the values' type, unless `dtype` says otherwise."""
    before, after, unit = reach
    if min(before, after) < UNBOUNDED:
        raise PrepworkError("before and after must be 0 or more, or -1 for no limit.")
    index = pl.int_range(pl.len())
    group = scope.keep(Numbers(index)).expr.first().over(scope.group) if scope.group else pl.lit(0)
    if unit is None:
        along, edges = index if scope.position is None else scope.position, []
    else:
        dates = _dates(scope)
        before, after = (after, before) if scope.order[0].descending else (before, after)
        moved = (dateadd(dates, pl.lit(n, pl.Int64), unit).datetime().to_physical() for n in (-before, after))
        along, edges = dates.datetime().to_physical(), list(map(pl.Expr.alias, moved, ("first", "last")))

    def batch(rows: pl.Series) -> pl.Series:
        table = rows.struct.unnest().with_row_index().sort("group", "along", nulls_last=True, maintain_order=True)
        dated = table.filter(pl.col("along").is_not_null()).with_columns(place=index)
        bounds = dated.select(_bound(before, "first", unit), _bound(after, "last", unit))
        found = compute(Frames(dated["values"], *bounds.get_columns()))
        places = pl.repeat(None, table.height, dtype=pl.Int64, eager=True).scatter(dated["index"], dated["place"])
        return found.gather(places)

    rows = pl.struct(*edges, values=values, group=group.cast(pl.Int64), along=along.cast(pl.Int64))
    return scope.by_groups(rows.map_batches(batch, return_dtype=dtype or pl.dtype_of(values)))


def _dates(scope: Scope) -> Moments:
    column = scope.order[0].column if scope.order else None
    if column is None:
        raise PrepworkError("a frame of days or other units needs order: with a column of dates first.")
    dates = scope.read(scope.column(column), Kind.DATETIME)
    assert isinstance(dates, Moments)
    return Moments(dates.datetime())


def _bound(reach: int, edge: str, unit: Unit | None) -> pl.Expr:
    """Where each frame starts, or the place after its end."""
    group, place, is_start = pl.col("group"), pl.col("place"), edge == "first"
    side: Any = "left" if is_start else "right"
    limit = group.search_sorted(group, side).cast(pl.Int64)
    if reach == UNBOUNDED:
        return limit.alias(edge)
    if unit is None:
        return (
            pl.max_horizontal(limit, place - reach) if is_start else pl.min_horizontal(limit, place + reach + 1)
        ).alias(edge)
    apart = group.cast(pl.Int128) * pl.lit(2**64, pl.Int128)  # so that one search serves all groups
    found = (apart + pl.col("along")).search_sorted(apart + pl.col(edge), side).cast(pl.Int64)
    return pl.when(pl.col(edge).is_null()).then(limit).otherwise(found).alias(edge)
