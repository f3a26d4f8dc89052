"""Values from other rows of the same group, in the step's order.

The examples are on a table whose `x` is 1, 2, missing, 2.
"""

from functools import partial, reduce

import polars as pl

from ...errors import PrepworkError
from ...table import Cells, Moments
from ..frames import UNBOUNDED
from ..registry import Whole, function
from ..scope import Scope
from .dates import Unit, dateadd

window = partial(function, reach="window")


@window("ROWNUMBER()", ["1", "2", "3", "4"])
def rownumber() -> Whole:
    """The row's place in its group, from 1."""
    return pl.int_range(1, pl.len() + 1)


def _starts_a_rank(scope: Scope) -> pl.Expr:
    """With no order there are no ties."""
    changes = [key.ne_missing(key.shift()) for key in scope.ordering.keys] or [pl.lit(True)]
    return pl.any_horizontal(rownumber() == 1, *changes)


@window("RANK()", ["1", "2", "3", "4"])
def rank(scope: Scope) -> Whole:
    """The row's rank in the order. Ties share one and leave a gap: 1, 2, 2, 4."""
    return pl.when(_starts_a_rank(scope)).then(rownumber()).forward_fill()


@window("DENSERANK()", ["1", "2", "3", "4"])
def denserank(scope: Scope) -> Whole:
    """The row's rank in the order. Ties share one and leave no gap: 1, 2, 2, 3."""
    return _starts_a_rank(scope).cum_sum()


@window("PREV(x)", [None, "1", "2", None])
def prev(scope: Scope, values: Cells, rows: int = 1) -> Cells:
    """The cell so many rows earlier, filled or not."""
    return scope.moved(values, lambda cells: cells.shift(rows))


@window("NEXT(x)", ["2", None, "2", None])
def next_(scope: Scope, values: Cells, rows: int = 1) -> Cells:
    """The cell so many rows later, filled or not."""
    return prev(scope, values, -rows)


@window("FILL(x)", ["1", "2", "2", "2"])
def fill(scope: Scope, values: Cells, before: int = UNBOUNDED, after: int = 0) -> Cells:
    """A missing cell takes the nearest filled one within `before` rows above, else within `after` below. -1 is any."""
    if min(before, after) < UNBOUNDED:
        raise PrepworkError("FILL takes a number of rows, or -1 for any number.")

    def filled(cells: pl.Expr) -> pl.Expr:
        ways = (pl.Expr.forward_fill, before), (pl.Expr.backward_fill, after)
        found = [fill_in(cells, None if rows == UNBOUNDED else rows) for fill_in, rows in ways if rows]
        return reduce(pl.Expr.fill_null, found or [cells])

    return scope.moved(values, filled)


@window("SESSION(DATE(2026, 1, x * x), 1, day)", ["1", "2", "2", "2"])
def session(dates: Moments, gap: int, unit: Unit) -> Whole:
    """Counts from 1 in each group, and goes up where a date is more than so many units after the one before."""
    latest = dateadd(dates, pl.lit(gap, pl.Int64), unit).datetime().forward_fill().shift()
    return (dates.datetime() > latest).fill_null(False).cum_sum() + 1
