"""One value from a group of rows. All skip missing cells, and those for numbers and dates skip mismatched ones too.

The examples are on a table whose `x` is 1, 2, missing, 2.
"""

from collections.abc import Callable
from functools import partial

import polars as pl

from ...table import Cells, Kind, Moments, Numbers, arithmetic
from ...table.cells import quotient
from ..registry import Boolean, Real, Whole, function
from ..scope import Scope

aggregate = partial(function, reach="aggregate")


def _where(cells: Cells, condition: pl.Expr) -> Cells:
    return cells.at(pl.when(condition).then(cells.expr))


@aggregate("COUNT()", "4")
def count() -> Whole:
    """The number of rows."""
    return pl.len()


@aggregate("COUNTA(x)", "3")
def counta(values: Cells) -> Whole:
    """The number of filled cells."""
    return values.expr.count()


@aggregate("COUNTDISTINCT(x)", "2")
def countdistinct(values: Cells) -> Whole:
    """The number of different filled cells."""
    keys = values.keys()
    key = keys[0] if len(keys) == 1 else pl.struct(value=keys[0], text=keys[1])
    return key.filter(values.expr.is_not_null()).n_unique()


@aggregate("COUNTIF(x > 1)", "2")
def countif(condition: Boolean) -> Whole:
    """The number of rows where the condition is true."""
    return condition.sum()


@aggregate("ANY(x)", "1")
def any_(values: Cells) -> Cells:
    """The first filled cell."""
    return values.at(values.expr.first(ignore_nulls=True))


@aggregate("SUM(x)", "5")
def sum_(numbers: Numbers) -> Numbers:
    """The exact total; missing if there are no numbers."""
    return arithmetic.total(numbers)


@aggregate("SUMIF(x, x > 5)", "0")
def sumif(numbers: Numbers, condition: Boolean) -> Numbers:
    """The total over the rows where the condition is true; 0 if there are none."""
    return arithmetic.total(numbers.at(pl.when(condition).then(numbers.expr).fill_null(0)))


@aggregate("ROUND(AVERAGE(x), 2)", "1.67")
def average(numbers: Numbers) -> Numbers:
    """The mean."""
    return arithmetic.divide(arithmetic.total(numbers), Numbers(numbers.expr.count()))


@aggregate("AVERAGEIF(x, x > 1)", "2")
def averageif(numbers: Numbers, condition: Boolean) -> Numbers:
    """The mean over the rows where the condition is true."""
    return average(numbers.at(pl.when(condition).then(numbers.expr)))


@aggregate("MEDIAN(x)", "2")
def median(numbers: Numbers) -> Real:
    """The middle number, or halfway between the middle two."""
    return quotient(numbers.units().median(), 10.0 ** (numbers.scale or 0))


def _spread(name: str, doc: str, gives: str, measure: Callable[[pl.Expr], pl.Expr]) -> None:
    def spread(numbers: Real) -> Real:
        return measure(numbers)

    spread.__doc__ = doc
    aggregate(f"ROUND({name}(x), 3)", gives, names=name)(spread)


_spread("STDEV", "The standard deviation of a population.", "0.471", lambda numbers: numbers.std(ddof=0))
_spread("VAR", "The variance of a population.", "0.222", lambda numbers: numbers.var(ddof=0))
_spread("STDEVSAMP", "The standard deviation of a sample.", "0.577", lambda numbers: numbers.std(ddof=1))
_spread("VARSAMP", "The variance of a sample.", "0.333", lambda numbers: numbers.var(ddof=1))


def _picks(name: str, what: str, gives: str, pick: Callable[[pl.Expr], pl.Expr]) -> None:
    """Aggregates that pick one number or date, with their variants for dates alone and under a condition."""

    def plain(scope: Scope, values: Cells) -> Cells:
        read = scope.read(values, Kind.DATETIME if values.type.kind is Kind.DATETIME else Kind.NUMBER)
        return read.at(pick(read.expr))

    def conditional(scope: Scope, values: Cells, condition: Boolean) -> Cells:
        return plain(scope, _where(values, condition))

    def of_dates(dates: Moments) -> Cells:
        return dates.at(pick(dates.expr))

    plain.__doc__, of_dates.__doc__ = f"The {what} number or date.", f"The {what} date."
    conditional.__doc__ = f"The {what} number or date in the rows where the condition is true."
    aggregate(f"{name}(x)", gives, names=name)(plain)
    aggregate(f"{name}IF(x, x < 2)", "1", names=f"{name}IF")(conditional)
    aggregate(f"{name}DATE(DATE(2026, 1, x))", f"2026-01-0{gives}", names=f"{name}DATE")(of_dates)


_picks("MIN", "lowest", "1", pl.Expr.min)
_picks("MAX", "highest", "2", pl.Expr.max)
_picks("MODE", "most frequent (on a tie, the lowest)", "2", lambda values: values.drop_nulls().mode().min())
