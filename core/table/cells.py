"""Cells: an expression, and what is known about the values that it gives. Here, those computed in their own type."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Self

import polars as pl

from ..errors import PrepworkError
from .date_formats import Grain
from .types import BOOLEAN, DATETIME, NUMBER, TEXT, DataType, Kind, read_boolean

PRECISION = 38
_INT64_DIGITS = 18


@dataclass(frozen=True, eq=False)
class Cells(ABC):
    expr: pl.Expr
    label: str = field(default="this", kw_only=True)  # what messages call these cells
    constant: str | Decimal | None = field(default=None, kw_only=True)  # if it was written out in a formula

    @property
    @abstractmethod
    def type(self) -> DataType: ...

    @abstractmethod
    def text(self) -> pl.Expr:
        """The cells as written."""

    @property
    def is_empty(self) -> bool:
        """Whether it is known to have no values, and so no type of its own."""
        return False

    def at(self, expr: pl.Expr) -> Self:
        """The same values, reached through another expression."""
        return replace(self, expr=expr, constant=None)

    def reads_as(self, kind: Kind) -> bool:
        """Dates, numbers and truth values never stand in for each other, except 1 and 0."""
        own = self.type.kind.family
        return own in (kind, Kind.TEXT) or kind is Kind.TEXT or (own, kind) == (Kind.NUMBER, Kind.BOOLEAN)

    def read(self, kind: Kind) -> "Cells":
        """The values as numbers, dates or truth values. What cannot be read so is missing."""
        if not self.reads_as(kind):
            hint = " To reckon with dates, use DATEDIF or DATEADD." * (
                self.type.kind is Kind.DATETIME and kind is Kind.NUMBER
            )
            raise PrepworkError(f"{self.label} is {self.type.kind.noun}, but {kind.noun} is needed here.{hint}")
        if kind is Kind.BOOLEAN and not isinstance(self, Booleans):
            return Booleans(read_boolean(self.text()))
        return self._read(kind)

    def _read(self, kind: Kind) -> "Cells":
        return self

    def all_read_as(self, kind: Kind) -> bool:
        """Whether `read` is known to lose no value."""
        return kind is self.type.kind

    def value(self) -> pl.Expr:
        """The valid cells, in their type."""
        return self.read(self.type.kind.family).expr

    def mismatched(self) -> pl.Expr:
        return self.expr.is_not_null() & self.value().is_null()

    def keys(self) -> list[pl.Expr]:
        """What sorts and groups compare: the value, then the text of a cell that has none."""
        value = self.value()
        if self.all_read_as(self.type.kind.family):
            return [value]
        return [value, pl.when(value.is_null()).then(self.text())]


@dataclass(frozen=True, eq=False)
class Numbers(Cells):
    """Exact numbers with at most `digits` before the point and `scale` after it; floats if `scale` is None."""

    digits: int = _INT64_DIGITS
    scale: int | None = 0
    guarded: bool = False  # some may be missing because they did not fit

    @classmethod
    def of(cls, number: Decimal) -> "Numbers":
        digits, scale = max(number.adjusted() + 1, 1), max(-int(number.as_tuple().exponent), 0)
        if digits + scale > PRECISION:
            return cls.floats(pl.lit(float(number)))
        return cls(pl.lit(f"{number:f}").cast(exact_dtype(digits, scale)), digits, scale, constant=number)

    @classmethod
    def floats(cls, expr: pl.Expr) -> "Numbers":
        """NaN and infinity are missing."""
        return cls(pl.when(expr.is_finite()).then(expr), scale=None)

    @property
    def type(self) -> DataType:
        return NUMBER

    def text(self) -> pl.Expr:
        text = self.expr.cast(pl.String)
        if self.scale is None:
            return pl.when(self.expr == 0).then(pl.lit("0")).otherwise(text.str.strip_suffix(".0"))
        return text.str.strip_chars_end("0").str.strip_suffix(".") if self.scale else text

    def real(self) -> pl.Expr:
        return quotient(self.units(), 10.0**self.scale) if self.scale else self.expr.cast(pl.Float64)

    def units(self) -> pl.Expr:
        """Counted in the last decimal place, as floats: whole, and so free of binary error."""
        return self.expr.to_physical().cast(pl.Float64)

    def whole(self) -> pl.Expr:
        """The whole numbers as Int64; the rest missing."""
        number = self.expr if self.scale == 0 else pl.when(self.expr == self.expr.floor()).then(self.expr)
        return number.cast(pl.Int64, strict=False)


def quotient(a: pl.Expr, b: pl.Expr | float) -> pl.Expr:
    """The nearest float. Given a single number to divide by, Polars multiplies by its inverse and misses that."""
    return a / (a * 0 + b)


def unless_cut_short(decimal: pl.Expr, estimate: pl.Expr) -> pl.Expr:
    """Missing where too few decimal places were left to hold even what a float would."""
    return pl.when((decimal.cast(pl.Float64) - estimate).abs() <= estimate.abs() * 1e-14).then(decimal)


def exact_dtype(digits: int, scale: int) -> pl.DataType:
    return pl.Int64() if scale == 0 and digits <= _INT64_DIGITS else pl.Decimal(PRECISION, scale)


@dataclass(frozen=True, eq=False)
class Moments(Cells):
    grain: Grain = "datetime"

    @property
    def type(self) -> DataType:
        return DATETIME

    def text(self) -> pl.Expr:
        layouts = {"date": "%Y-%m-%d", "datetime": "%Y-%m-%d %H:%M:%S%.f", "time": "%H:%M:%S%.f"}
        return self.expr.dt.strftime(layouts[self.grain])

    def datetime(self) -> pl.Expr:
        """A plain date is at midnight, and a plain time on the first day of 1970."""
        if self.grain == "time":
            return (self.expr.to_physical() // 1000).cast(pl.Datetime("us"))
        return self.expr.cast(pl.Datetime("us"))


@dataclass(frozen=True, eq=False)
class Booleans(Cells):
    @property
    def type(self) -> DataType:
        return BOOLEAN

    def text(self) -> pl.Expr:
        return self.expr.cast(pl.String)


@dataclass(frozen=True, eq=False)
class Missing(Cells):
    """No value, which suits every type."""

    expr: pl.Expr = field(default_factory=lambda: pl.lit(None, pl.String))

    @property
    def type(self) -> DataType:
        return TEXT

    def text(self) -> pl.Expr:
        return self.expr

    def _read(self, kind: Kind) -> Cells:
        if kind is Kind.DATETIME:
            return Moments(self.expr.str.to_date("%Y-%m-%d"), "date")
        return Numbers(self.expr.cast(pl.Int64), digits=1) if kind is Kind.NUMBER else self

    def all_read_as(self, kind: Kind) -> bool:
        return True
