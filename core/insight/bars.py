"""A column's bars: a histogram of its numbers or dates, or its most frequent values."""

from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby, pairwise

import polars as pl

from ..formulas.spelling import quote, quote_column
from ..table import Booleans, Cells, Column, Moments, Numbers, Table
from ..table.spilling import parts_for
from ..table.tally import thinned
from .conditions import is_one_of

_MOST_BARS = 25
_TOP_VALUES = 20
_LONGEST_LABEL = 200
_DAY = 86_400
# Each with its length in seconds, and how a bar is labelled.
_PERIODS = [
    *((f"{n}m", n * 60, "%F %R") for n in (1, 5, 15, 60, 360)),
    *((f"{n}d", n * _DAY, "%F") for n in (1, 2, 7)),
    *((f"{n}mo", n * 30 * _DAY, "%Y-%m") for n in (1, 3)),
    *((f"{n}y", n * 365 * _DAY, "%Y") for n in (1, 2, 5, 10, 50, 500)),
]
_LITERALS = {"date": "DATE(%Y, %-m, %-d)", "datetime": "'%F %T%.f'", "time": "'%T%.f'"}
_VALUE, _ROWS = pl.col("value"), pl.col("times").sum().alias("len")
_MANY_ROWS, _SPREAD = 1_000_000, 100_000


@dataclass(frozen=True)
class Distribution:
    labels: list[str] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    is_histogram: bool = False  # else the most frequent come first
    lowest: str | None = None
    highest: str | None = None

    def shortened(self, values: int) -> "Distribution":
        return self if self.is_histogram else Distribution(self.labels[:values], self.counts[:values])


@dataclass(frozen=True)
class Bars:
    column: str
    distribution: Distribution
    bar: pl.Expr  # each row's, if it has one
    literals: list[str]  # for a formula: each bar's value, or where its range starts
    are_ranges: bool = False

    def condition(self, chosen: Collection[int]) -> str:
        """The outermost ranges have no end, since a sample need not hold the extremes."""
        if not self.are_ranges:
            return is_one_of(self.column, [self.literals[bar] for bar in sorted(chosen)])
        name, ranges = quote_column(self.column), []
        for is_chosen, run in groupby(range(len(self.literals)), chosen.__contains__):
            bars = list(run)
            bounds = [f"{name} >= {self.literals[bars[0]]}"] * (bars[0] > 0 or len(bars) == len(self.literals))
            bounds += [f"{name} < {end}" for end in self.literals[bars[-1] + 1 : bars[-1] + 2]]
            ranges += [" && ".join(bounds)] * is_chosen
        return " || ".join(ranges)


def bars(table: Table, column: Column, rows: int) -> Bars:
    values = column.cells.read(column.cells.type.kind.family)
    if not isinstance(values, Numbers | Moments):
        return _top_values(table, column.name, values, rows)
    valid, own = table.coding.weighted(values.expr), values.at(_VALUE)
    valid = valid.collect().lazy() if parts_for(rows * 32) == 1 else valid
    found = valid.select(a=_VALUE.min(), b=_VALUE.max(), distinct=_along(own).approx_n_unique()).collect()
    if found["a"].has_nulls():
        return Bars(column.name, Distribution(), pl.lit(None, pl.UInt32), [])
    ends = found.select(value=pl.concat([pl.col("a"), pl.col("b")])).select(text=own.text(), along=_along(own))
    (lowest, start), (highest, end) = ends.rows()
    if (start == end or found["distinct"].item() <= _MOST_BARS) and not _has_gaps(valid, own):
        each = (
            valid.group_by(_VALUE)
            .agg(_ROWS)
            .sort(_VALUE)
            .collect()
            .with_columns(label=own.text(), literal=_literal(own))
        )
        spread = Distribution(each["label"].to_list(), each["len"].to_list(), True, lowest, highest)
        return Bars(column.name, spread, _place_among(values.text(), each["label"]), each["literal"].to_list())
    edges = _number_edges(own, start, end) if isinstance(own, Numbers) else _moment_edges(own, start, end)

    def bar(cells: Numbers | Moments) -> pl.Expr:
        found = pl.lit(edges["along"].slice(1)).search_sorted(_along(cells), side="right")
        return pl.when(cells.expr.is_not_null()).then(found)

    counts = dict(valid.group_by(bar(own).alias("bar")).agg(_ROWS).collect().iter_rows())
    heights = [counts.get(place, 0) for place in range(edges.height)]
    spread = Distribution(edges["label"].to_list(), heights, True, lowest, highest)
    return Bars(column.name, spread, bar(values), edges["literal"].to_list(), are_ranges=True)


def _top_values(table: Table, name: str, values: Cells, rows: int) -> Bars:
    filled = table.coding.weighted(values.text())
    if rows > _MANY_ROWS and not table.coding.of(values.text()):
        # Counting millions of different texts takes longer than the job. Any common one is in a spread of them.
        seen = thinned(filled, rows // _SPREAD).group_by(_VALUE).agg(_ROWS).collect()
        filled = filled.filter(_VALUE.is_in(seen.top_k(1000, by=["len", _VALUE])["value"].implode()))
    counts = filled.group_by(_VALUE).agg(_ROWS)
    top = counts.top_k(_TOP_VALUES, by=["len", _VALUE], reverse=[False, True]).collect()
    texts, heights = top.sort("len", _VALUE, descending=[True, False]).select(_VALUE, "len")
    literals = texts.to_list() if isinstance(values, Booleans) else list(map(quote, texts))
    spread = Distribution([text[:_LONGEST_LABEL] for text in texts], heights.to_list())
    return Bars(name, spread, _place_among(values.text(), texts), literals)


def _place_among(text: pl.Expr, labels: pl.Series) -> pl.Expr:
    return text.replace_strict(labels, range(len(labels)), default=None, return_dtype=pl.UInt32)


def _along(values: Numbers | Moments) -> pl.Expr:
    return values.real() if isinstance(values, Numbers) else values.datetime().dt.epoch("us")


def _has_gaps(valid: pl.LazyFrame, values: Numbers | Moments) -> bool:
    """Side by side, bars for 1, 2 and 900 would hide how far apart those are."""
    steps = (
        valid.select(_along(values).cast(pl.Float64).unique().sort().diff())
        .collect()
        .to_series()
        .drop_nulls()
        .to_list()
    )
    return len(steps) > 1 and max(steps) > 3.5 * min(steps)


def _literal(values: Numbers | Moments) -> pl.Expr:
    return values.text() if isinstance(values, Numbers) else values.expr.dt.strftime(_LITERALS[values.grain])


def _number_edges(values: Numbers, start: float, end: float) -> pl.DataFrame:
    """Round ones, so that a step made from a bar is easy to read."""
    least = max((Decimal(end) - Decimal(start)) / (_MOST_BARS - 1), Decimal(1).scaleb(-(values.scale or 300)))
    width = next(width for digit in (1, 2, 5, 10) if (width := Decimal(digit).scaleb(least.adjusted())) >= least)
    first, last = ((Decimal(repr(number)) / width).to_integral_value("ROUND_FLOOR") for number in (start, end))
    edges = [(width * place).normalize() for place in range(int(first), int(last) + 2)]
    style = "f" if abs(width.adjusted()) < 15 else "g"
    rows = [(float(a), f"{a:,{style}} to {b:,{style}}", f"{a:{style}}") for a, b in pairwise(edges)]
    return pl.DataFrame(rows, ["along", "label", "literal"], orient="row")


def _moment_edges(values: Moments, start: int, end: int) -> pl.DataFrame:
    least = max((end - start) / 1e6 / _MOST_BARS, _DAY * (values.grain == "date"))
    every, _, layout = next(period for period in _PERIODS if period[1] >= least)
    first, last = (pl.lit(moment).cast(pl.Datetime("us")) for moment in (start, end))
    edges = Moments(pl.datetime_range(first.dt.truncate(every), last, every), values.grain)
    label = edges.expr.dt.strftime("%R" if values.grain == "time" else layout)
    return pl.select(along=_along(Moments(edges.expr)), label=label, literal=_literal(edges))
