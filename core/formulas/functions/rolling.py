"""Aggregates over the rows around each row: `before` and `after` it, in rows or in a `unit` of the order's dates.

The examples are on a table whose `x` is 1, 2, missing, 2.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl
from sortedcontainers import SortedList

from ...errors import PrepworkError
from ...table import Cells, Moments, Numbers, arithmetic
from ...table.json_text import as_json
from ..frames import UNBOUNDED, Frames, rolling
from ..registry import Items, Real, Whole, function
from ..scope import Scope
from .aggregates import checked_rank, number_or_date
from .dates import Unit

frame = partial(function, reach="frame")

Part = Callable[[str], pl.Expr]
Gives = list[str | None]

_MOST_LISTED = 100_000_000


def _count(frames: Frames) -> pl.Series:
    so_far = pl.concat([pl.Series([0]), frames.values.is_not_null().cast(pl.Int64).cum_sum()])
    return so_far.gather(frames.ends) - so_far.gather(frames.starts)


@frame("ROLLINGCOUNTA(x, 1)", ["1", "2", "1", "1"])
def rollingcounta(
    scope: Scope, values: Cells, before: int = UNBOUNDED, after: int = 0, unit: Unit | None = None
) -> Whole:
    """The number of filled cells in the frame."""
    return rolling(scope, values.expr, (before, after, unit), _count, pl.Int64())


def _sum(frames: Frames) -> pl.Series:
    return frames.fold(lambda a, b: {"x": pl.coalesce(a("x") + b("x"), a("x"), b("x"))}, x=frames.values)["x"]


@frame("ROLLINGSUM(x)", ["1", "3", "3", "5"])
def rollingsum(
    scope: Scope, numbers: Numbers, before: int = UNBOUNDED, after: int = 0, unit: Unit | None = None
) -> Numbers:
    """The exact total of the frame. By default that is all rows so far, and -1 is no limit."""
    numbers = arithmetic.summable(numbers)
    return numbers.at(rolling(scope, numbers.expr, (before, after, unit), _sum))


@frame("ROLLINGAVERAGE(x, 1, 1)", ["1.5", "1.5", "2", "2"])
def rollingaverage(
    scope: Scope, numbers: Numbers, before: int = UNBOUNDED, after: int = 0, unit: Unit | None = None
) -> Numbers:
    """The mean of the frame. With a unit, `ROLLINGAVERAGE(x, 3, 3, day)` is that of the week around each date."""
    total = scope.keep(rollingsum(scope, numbers, before, after, unit))
    return arithmetic.divide(total, scope.keep(Numbers(rollingcounta(scope, numbers, before, after, unit))))


def _moments(a: Part, b: Part) -> dict[str, pl.Expr]:
    """Counts, means and squared deviations are joined, since sums of squares would lose digits."""
    count, apart = a("count") + b("count"), b("mean") - a("mean")
    joined = {
        "count": count,
        "mean": a("mean") + apart * b("count") / count,
        "squares": a("squares") + b("squares") + apart**2 * a("count") * b("count") / count,
    }
    return {name: pl.coalesce(expr, a(name), b(name)) for name, expr in joined.items()}


def _spread(name: str, what: str, gives: Gives, *, of_sample: bool, root: bool) -> None:
    def variance(frames: Frames) -> pl.Series:
        found = frames.fold(_moments, count=frames.values * 0 + 1, mean=frames.values, squares=frames.values * 0)
        return found["squares"] / (found["count"] - int(of_sample))

    def spread(scope: Scope, numbers: Real, before: int = UNBOUNDED, after: int = 0, unit: Unit | None = None) -> Real:
        found = rolling(scope, numbers, (before, after, unit), variance)
        return found.sqrt() if root else found

    spread.__doc__ = f"The {what} of the frame, as a {'sample' if of_sample else 'population'}."
    frame(f"ROUND({name}(x, 1), 2)", gives, names=name)(spread)


_spread("ROLLINGVAR", "variance", ["0", "0.25", "0", "0"], of_sample=False, root=False)
_spread("ROLLINGSTDEV", "standard deviation", ["0", "0.5", "0", "0"], of_sample=False, root=True)
_spread("ROLLINGVARSAMP", "variance", [None, "0.5", None, None], of_sample=True, root=False)
_spread("ROLLINGSTDEVSAMP", "standard deviation", [None, "0.71", None, None], of_sample=True, root=True)


def _extreme(pick: Callable[..., pl.Expr]) -> Callable[[Frames], pl.Series]:
    return lambda frames: frames.fold(lambda a, b: {"x": pick(a("x"), b("x"))}, x=frames.values)["x"]


def _by_rank(frames: Frames, choose: Callable[[list[Any]], list[int | None]]) -> pl.Series:
    """Python then handles small whole numbers, whatever the values are."""
    chosen = choose((frames.values.rank("dense") - 1).to_list())
    return frames.values.drop_nulls().unique().sort().gather(pl.Series(chosen, dtype=pl.Int64))


def _mode(frames: Frames) -> pl.Series:
    counts, best = Counter[int](), SortedList()  # the most frequent first, then the lowest

    def change(rank: int, by: int) -> None:
        if count := counts[rank]:
            best.remove((-count, rank))
        counts[rank] = count + by
        if count + by:
            best.add((-count - by, rank))

    add, remove = partial(change, by=1), partial(change, by=-1)
    return _by_rank(frames, lambda ranks: [best[0][1] if best else None for _ in frames.slide(ranks, add, remove)])


def _picks(name: str, what: str, gives: str, pick: Callable[[Frames], pl.Series]) -> None:
    def plain(scope: Scope, values: Cells, before: int = UNBOUNDED, after: int = 0, unit: Unit | None = None) -> Cells:
        read = number_or_date(scope, values)
        return read.at(rolling(scope, read.expr, (before, after, unit), pick))

    def dated(scope: Scope, dates: Moments, before: int = UNBOUNDED, after: int = 0, unit: Unit | None = None) -> Cells:
        return plain(scope, dates, before, after, unit)

    plain.__doc__, dated.__doc__ = f"The {what} number or date in the frame.", f"The {what} date in the frame."
    frame(f"{name}(x, 2)", list(gives), names=name)(plain)
    frame(f"DAY({name}DATE(DATE(2026, 1, x), 2))", list(gives), names=f"{name}DATE")(dated)


_picks("ROLLINGMIN", "lowest", "1112", _extreme(pl.min_horizontal))
_picks("ROLLINGMAX", "highest", "1222", _extreme(pl.max_horizontal))
_picks("ROLLINGMODE", "most frequent (on a tie, the lowest)", "1112", _mode)


def _kth(name: str, gives: Gives, *, distinct: bool) -> None:
    def largest(frames: Frames, k: int) -> pl.Series:
        counts, held = Counter[int](), SortedList()

        def add(rank: int) -> None:
            counts[rank] += 1
            if not distinct or counts[rank] == 1:
                held.add(rank)

        def remove(rank: int) -> None:
            counts[rank] -= 1
            if not distinct or not counts[rank]:
                held.remove(rank)

        return _by_rank(frames, lambda r: [held[-k] if len(held) >= k else None for _ in frames.slide(r, add, remove)])

    def kth(
        scope: Scope, values: Cells, k: int, before: int = UNBOUNDED, after: int = 0, unit: Unit | None = None
    ) -> Cells:
        read = number_or_date(scope, values)
        return read.at(rolling(scope, read.expr, (before, after, unit), partial(largest, k=checked_rank(k))))

    kth.__doc__ = f"The kth largest {'distinct ' * distinct}value in the frame; missing if it has too few."
    frame(f"{name}(x, 2)", gives, names=name)(kth)


_kth("ROLLINGKTHLARGEST", [None, "1", "1", "2"], distinct=False)
_kth("ROLLINGKTHLARGESTUNIQUE", [None, "1", "1", "1"], distinct=True)


@frame("ROLLINGLIST(x, 10, 1)", ['["1"]', '["1","2"]', '["2"]', '["2"]'])
def rollinglist(
    scope: Scope,
    values: Cells,
    limit: int = UNBOUNDED,
    before: int = UNBOUNDED,
    after: int = 0,
    unit: Unit | None = None,
) -> Items:
    """An array of the frame's first filled cells."""

    def lists(frames: Frames) -> pl.Series:
        counts = _count(frames).clip(0, None if limit < 0 else limit)
        if counts.sum() > _MOST_LISTED:
            raise PrepworkError(f"these lists would hold over {_MOST_LISTED:,} values in all. Give a lower limit.")
        filled, skipped = (
            frames.values.drop_nulls().to_list(),
            _count(Frames(frames.values, frames.starts * 0, frames.starts)),
        )
        return pl.Series(
            [",".join(filled[at : at + n]) for at, n in zip(skipped, counts, strict=True)], dtype=pl.String
        )

    return "[" + rolling(scope, as_json(values), (before, after, unit), lists) + "]"
