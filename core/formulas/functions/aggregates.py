"""One value from a group of rows. All skip missing cells, and those for numbers and dates skip mismatched ones too.

The examples are on a table whose `x` is 1, 2, missing, 2.
"""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from inspect import Parameter
from typing import Any, Literal

import polars as pl

from ...errors import PrepworkError
from ...table import Cells, Kind, Moments, Numbers, arithmetic
from ...table.cells import quotient
from ...table.json_text import as_json
from ..registry import FUNCTIONS, Boolean, Items, Real, Text, Whole, function
from ..scope import Scope

aggregate = partial(function, reach="aggregate")

Between = Literal["linear", "lower", "higher", "midpoint"]
Direction = Literal["ascending", "descending"]


def number_or_date(scope: Scope, values: Cells) -> Cells:
    return scope.read(values, Kind.DATETIME if values.type.kind is Kind.DATETIME else Kind.NUMBER)


def checked_rank(k: int) -> int:
    if k < 1:
        raise PrepworkError("the largest value is number 1.")
    return k


def _key(values: Cells) -> pl.Expr:
    keys = values.keys()
    return keys[0] if len(keys) == 1 else pl.struct(value=keys[0], text=keys[1])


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
    return _key(values).filter(values.expr.is_not_null()).n_unique()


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


def _quantile(numbers: Numbers, share: Decimal, method: Between) -> pl.Expr:
    if not 0 <= share <= 1:
        raise PrepworkError("a percentile is from 0 to 100, and a quartile from 0 to 4.")
    # Its place is worked out in whole numbers: as floats, 0.29 of 100 rows would fall just short of row 29.
    top, bottom = share.as_integer_ratio()
    ordered, place = numbers.units().drop_nulls().sort(), (numbers.expr.count().cast(pl.Int64) - 1).clip(0) * top
    lower, higher = (ordered.get(at, null_on_oob=True) for at in (place // bottom, -(-place // bottom)))
    ways = {"lower": lower, "higher": higher, "midpoint": (lower + higher) / 2}
    found = ways.get(method, lower * bottom + (higher - lower) * (place % bottom))
    return quotient(found, 10.0 ** (numbers.scale or 0) * (bottom if method == "linear" else 1))


@aggregate("MEDIAN(x)", "2", names="MEDIAN APPROXIMATEMEDIAN")
def median(numbers: Numbers) -> Real:
    """The middle number, or halfway between the middle two."""
    return quotient(numbers.units().median(), 10.0 ** (numbers.scale or 0))


@aggregate("PERCENTILE(x, 25)", "1.5", names="PERCENTILE APPROXIMATEPERCENTILE")
def percentile(numbers: Numbers, percent: Decimal, method: Between = "linear") -> Real:
    """The number at that point of the sorted ones. Between two it is linear, lower, higher or midpoint."""
    return _quantile(numbers, round(percent, 6) / 100, method)


@aggregate("QUARTILE(x, 1, lower)", "1", names="QUARTILE APPROXIMATEQUARTILE")
def quartile(numbers: Numbers, which: int, method: Between = "linear") -> Real:
    """The percentile at 25 times `which`."""
    return _quantile(numbers, Decimal(which) / 4, method)


@aggregate("KTHLARGEST(x, 2)", "2")
def kthlargest(scope: Scope, values: Cells, k: int) -> Cells:
    """The kth largest number or date; missing if there are too few."""
    read = number_or_date(scope, values)
    return read.at(read.expr.drop_nulls().sort(descending=True).slice(checked_rank(k) - 1, 1).first())


@aggregate("KTHLARGESTUNIQUE(x, 2)", "1")
def kthlargestunique(scope: Scope, values: Cells, k: int) -> Cells:
    """The kth largest of the distinct numbers or dates."""
    read = number_or_date(scope, values)
    return read.at(read.expr.drop_nulls().unique().sort(descending=True).slice(checked_rank(k) - 1, 1).first())


def _array(elements: pl.Expr, limit: int | None) -> pl.Expr:
    return "[" + (elements if limit is None or limit < 0 else elements.head(limit)).str.join(",") + "]"


@aggregate("LIST(x)", '["1","2","2"]')
def list_(values: Cells, limit: int | None = None) -> Items:
    """An array of the filled cells, in the order of their rows."""
    return _array(as_json(values).drop_nulls(), limit)


@aggregate("UNIQUE(x)", '["1","2"]')
def unique(values: Cells, limit: int | None = None) -> Items:
    """An array of the distinct filled cells, in order of first appearance."""
    return _array(as_json(values).filter(_key(values).is_first_distinct()).drop_nulls(), limit)


def _joining(name: str, gives: str, *, distinct: bool) -> None:
    def joined(texts: Text, separator: str = ", ", by: Cells | None = None, order: Direction = "ascending") -> Text:
        if by is not None:
            texts = texts.sort_by(by.keys(), descending=order == "descending", nulls_last=True, maintain_order=True)
        return (texts.unique(maintain_order=True) if distinct else texts).drop_nulls().str.join(separator)

    joined.__doc__ = f"The {'distinct ' * distinct}filled cells as one text, in the order of their rows or of `by`."
    aggregate(f"{name}(x, '/', x, descending)", gives, names=name)(joined)


_joining("TEXTJOIN", "2/2/1", distinct=False)
_joining("TEXTJOINUNIQUE", "2/1", distinct=True)


def _paired(name: str, doc: str, gives: str, measure: Callable[[pl.Expr, pl.Expr], pl.Expr]) -> None:
    def paired(a: Real, b: Real) -> Real:
        both = a.is_not_null() & b.is_not_null()
        return pl.when(both.sum() > (name != "COVAR")).then(measure(a.filter(both), b.filter(both)))

    paired.__doc__ = f"{doc} Only rows with both numbers count."
    aggregate(f"ROUND({name}(x, x * 3), 3)", gives, names=name)(paired)


_paired("COVAR", "The covariance of a population.", "0.667", lambda a, b: pl.cov(a, b, ddof=0))
_paired("COVARSAMP", "The covariance of a sample.", "1", lambda a, b: pl.cov(a, b, ddof=1))
_paired("CORREL", "Pearson's correlation.", "1", pl.corr)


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
    """Aggregates that pick one number or date, with their variants for dates alone."""

    def plain(scope: Scope, values: Cells) -> Cells:
        read = number_or_date(scope, values)
        return read.at(pick(read.expr))

    def of_dates(dates: Moments) -> Cells:
        return dates.at(pick(dates.expr))

    plain.__doc__, of_dates.__doc__ = f"The {what} number or date.", f"The {what} date."
    aggregate(f"{name}(x)", gives, names=name)(plain)
    aggregate(f"{name}DATE(DATE(2026, 1, x))", f"2026-01-0{gives}", names=f"{name}DATE")(of_dates)


_picks("MIN", "lowest", "1", pl.Expr.min)
_picks("MAX", "highest", "2", pl.Expr.max)
_picks("MODE", "most frequent (on a tie, the lowest)", "2", lambda values: values.drop_nulls().mode().min())


def _under_condition(name: str, arguments: str, gives: str) -> None:
    """The same aggregate with one more argument. Where that is not true, the first one is taken as missing."""
    base = FUNCTIONS[name]
    first = int("scope" in base.signature.parameters)

    def conditional(*given: Any) -> Any:
        *own, condition = given
        values = own[first]
        is_cells = isinstance(values, Cells)
        kept = pl.when(condition).then(values.expr if is_cells else values)
        return base.body(*own[:first], values.at(kept) if is_cells else kept, *own[first + 1 :])

    required = [p.replace(default=Parameter.empty) for p in base.signature.parameters.values()]
    condition = Parameter("condition", Parameter.POSITIONAL_OR_KEYWORD, annotation=Boolean)
    conditional.__dict__["__signature__"] = base.signature.replace(parameters=[*required, condition])
    conditional.__doc__ = f"{name} over the rows where the condition is true."
    aggregate(f"{name}IF({arguments}, x > 1)", gives, names=f"{name}IF")(conditional)


for _name in ("AVERAGE", "MIN", "MAX", "MODE", "ANY", "COUNTA"):
    _under_condition(_name, "x", "2")
for _name in ("STDEV", "VAR", "STDEVSAMP", "VARSAMP"):
    _under_condition(_name, "x", "0")
for _name in ("MINDATE", "MAXDATE", "MODEDATE"):
    _under_condition(_name, "DATE(2026, 1, x)", "2026-01-02")
_under_condition("COUNTDISTINCT", "x", "1")
_under_condition("KTHLARGEST", "x, 2", "2")
_under_condition("KTHLARGESTUNIQUE", "x, 1", "2")
_under_condition("LIST", "x, 10", '["2","2"]')
