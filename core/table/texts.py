"""Cells that are stored as text, and read in their type only when a step asks."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from .cells import PRECISION, Cells, Moments, Numbers, exact_dtype
from .date_formats import ISO_DAY, ISO_TIME, Grain, date_format, read_iso
from .inference import VALUE, Inference, infer, may_be_doubtful
from .types import DATETIME, NUMBER, TEXT, DataType, Kind


@dataclass(frozen=True)
class _Size:
    digits: int
    scale: int
    only_digits: bool  # no point and no exponent


class Evidence:
    """All values that a column had when it was written. Each question about them is asked of the data once."""

    def __init__(self, frame: pl.LazyFrame, text: pl.Expr, before: Cells | None = None) -> None:
        self._values = frame.select(text.alias(VALUE))
        self._before = before
        self._sizes: dict[DataType, _Size] = {}
        self._all_fit: dict[DataType, bool] = {}

    @cached_property
    def inference(self) -> Inference:
        return infer(self._values, lambda: self._before and self._before.type)

    @property
    def asked(self) -> bool:
        return "inference" in vars(self)

    def doubt(self) -> str | None:
        return self.inference.doubt if self.asked or may_be_doubtful(self._values) else None

    def size(self, type: DataType) -> _Size:
        """How many digits the numbers need. It is measured on every run, since next month's may need more."""
        if type not in self._sizes:
            plain = pl.col("plain")
            mark = plain.str.find("[eE]").cast(pl.Int64)
            point = plain.str.find(".", literal=True).cast(pl.Int64)
            end = mark.fill_null(plain.str.len_bytes())
            exponent = plain.str.slice(mark + 1).cast(pl.Int64).fill_null(0)
            digits, scale, marked, all_fit = (
                self._values.with_columns(plain=type.plain_number(pl.col(VALUE)))
                .select(
                    digits=(point.fill_null(end) + exponent - plain.str.starts_with("-")).max(),
                    scale=((end - point - 1).fill_null(0) - exponent).max(),
                    marked=(point.is_not_null() | mark.is_not_null()).any(),
                    all_fit=plain.count() == pl.col(VALUE).count(),
                )
                .collect()
                .row(0)
            )
            self._sizes[type] = _Size(max(digits or 0, 1), max(scale or 0, 0), not marked)
            self._all_fit[type] = all_fit
        return self._sizes[type]

    @cached_property
    def iso_grain(self) -> Grain:
        text = pl.col(VALUE)
        is_day = text.str.contains(ISO_DAY)
        days, clocks, times = (
            self._values.select(
                days=is_day.any(),
                clocks=(is_day & (text.str.len_bytes() > 10)).any(),
                times=text.str.contains(ISO_TIME).any(),
            )
            .collect()
            .row(0)
        )
        return "datetime" if clocks else "time" if times and not days else "date"

    def all_fit(self, type: DataType) -> bool:
        """True only if a measurement has already shown it."""
        return self._all_fit.get(type, False)


@dataclass(frozen=True, eq=False)
class Texts(Cells):
    declared: DataType | None = None  # else inferred, when first needed
    fixed: bool = False  # a person declared it, so it outlasts steps that rewrite the cells
    evidence: Evidence | None = field(default=None, kw_only=True)  # the table supplies it on storing the cells

    @classmethod
    def of(cls, text: str) -> "Texts":
        expr = pl.lit(text or None, pl.String)
        return cls(expr, TEXT, evidence=Evidence(pl.LazyFrame(), expr))

    @classmethod
    def written(cls, text: pl.Expr, declared: DataType | None = None) -> "Texts":
        """Text that a step made. Where it is empty, it is missing."""
        return cls(text.replace("", None), declared)

    @property
    def known(self) -> Evidence:
        assert self.evidence, "only cells in a table can be examined"
        return self.evidence

    @property
    def type(self) -> DataType:
        return self.declared or self.known.inference.type

    def text(self) -> pl.Expr:
        return self.expr

    def mismatched(self) -> pl.Expr:
        return self.expr.is_not_null() & ~self.type.fits(self.expr)

    def typed(self, type: DataType, *, fixed: bool) -> "Texts":
        return replace(self, declared=type, fixed=fixed)

    def reads_as(self, kind: Kind) -> bool:
        return super().reads_as(kind) or (self.type.kind, kind) == (Kind.BOOLEAN, Kind.NUMBER)

    def _spelling(self, kind: Kind) -> DataType:
        """Text of another type is read in the plain form."""
        return self.type if self.type.kind.family is kind else NUMBER if kind is Kind.NUMBER else DATETIME

    def _read(self, kind: Kind) -> Cells:
        if kind is Kind.TEXT:
            return self
        spelling = self._spelling(kind)
        if kind is Kind.DATETIME:
            if spelling.format:
                letters = date_format(spelling.format)
                return Moments(letters.read(self.expr), letters.grain)
            return Moments(read_iso(self.expr, self.known.iso_grain), self.known.iso_grain)
        size = self.known.size(spelling)
        all_plain = not spelling.format and self.known.all_fit(spelling)
        plain = self.expr if all_plain else spelling.plain_number(self.expr)
        if size.digits + size.scale > PRECISION:
            return Numbers.floats(plain.cast(pl.Float64, strict=False))
        if not size.only_digits:
            plain = plain.cast(pl.Decimal(PRECISION, size.scale), strict=False)
        return Numbers(plain.cast(exact_dtype(size.digits, size.scale), strict=False), size.digits, size.scale)

    def all_read_as(self, kind: Kind) -> bool:
        return kind is Kind.TEXT or (kind is Kind.NUMBER and self.known.all_fit(self._spelling(kind)))
