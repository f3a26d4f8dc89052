"""Cells that are stored as text, and read in their type only when a step asks."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from .cells import PRECISION, Cells, Moments, Numbers, exact_dtype, unless_cut_short
from .coding import Coding
from .date_formats import ISO_DAY, ISO_TIME, Grain, date_format, read_iso
from .inference import Habits, Inference, infer
from .origin import ROW
from .sites import fetch, total
from .tally import VALUE, Tally
from .types import DATETIME, NUMBER, TEXT, DataType, Kind

_FLOAT_DIGITS = 15


@dataclass(frozen=True)
class _Size:
    digits: int
    scale: int
    written_digits: int  # before the point, not counting what an exponent adds
    has_points: bool
    has_exponents: bool
    all_fit: bool


class Evidence:
    """All values that a column had when it was written. Each question about them is asked of the data once."""

    def __init__(
        self, rows: Coding, text: pl.Expr, made_from: Cells | None = None, habits: Habits | None = None
    ) -> None:
        self._rows, self._text, self._made_from = rows, text, made_from
        self.habits = habits or Habits()
        self._sizes: dict[DataType, _Size] = {}
        self._all_dates: dict[DataType, bool] = {}

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self._rows, self._text)

    @cached_property
    def inference(self) -> Inference:
        found = infer(self.tally, self.habits)
        kept = self._kept_format() if found != Inference() else None
        return Inference(kept) if kept else found

    def _kept_format(self) -> DataType | None:
        """Text that a step left spelled as it was means what it did: trimming `1.000` does not make it one."""
        old = self._made_from
        if old is None or not old.type.format:
            return None
        before, after = (text.str.extract(r"[0-9].*[^0-9].*[0-9]", 0) for text in (old.text(), self._text))
        unchanged = (before == after) & old.type.fits(self._text)
        return old.type if total(self._rows.count(unchanged)) else None

    def recall(self, type: DataType) -> None:
        """What inference found for these same values on an earlier run."""
        self.inference = Inference(type)

    @property
    def asked(self) -> bool:
        return "inference" in vars(self)

    def doubt(self) -> str | None:
        """The first values are tried first, to spare a full pass over a column that no step reads."""
        if not self.asked:
            start = self._rows.narrowed(pl.col(ROW), self._text).select(ROW, value=self._text).head(1000)
            first = fetch(start, lambda starts: starts.head(1000))
            if infer(Tally(Coding(first.lazy()), VALUE), self.habits).settled:
                return None
        return self.inference.doubt

    def size(self, type: DataType) -> _Size:
        """How many digits the numbers need. It is measured on every run, since next month's may need more."""
        if not type.format and (digits := self.tally.whole_digits):
            return _Size(digits, 0, digits, has_points=False, has_exponents=False, all_fit=True)
        if type not in self._sizes:
            size = self._measure(type, exponents=False)  # they are rare, and slow to look for
            self._sizes[type] = self._measure(type, exponents=True) if size.has_exponents else size
        return self._sizes[type]

    def _measure(self, type: DataType, *, exponents: bool) -> _Size:
        plain = pl.col("plain")
        point, end = plain.str.find(".", literal=True).cast(pl.Int64), plain.str.len_bytes().cast(pl.Int64)
        exponent: pl.Expr | int = 0
        if exponents:
            end = plain.str.find("[eE]").cast(pl.Int64).fill_null(end)
            exponent = plain.str.slice(end + 1).cast(pl.Int64, strict=False).fill_null(0)
        measures = self.tally.frame.with_columns(plain=type.plain_number(VALUE)).select(
            digits=(point.fill_null(end) + exponent - plain.str.starts_with("-")).max().fill_null(1).clip(1),
            scale=((end - point - 1).fill_null(0) - exponent).max().fill_null(0).clip(0),
            written_digits=point.fill_null(end).max().fill_null(1),
            has_points=point.is_not_null().any(),
            has_exponents=plain.str.contains_any(["e", "E"]).any(),
            all_fit=plain.count() == VALUE.count(),
        )
        return _Size(**fetch(measures).select(pl.exclude("all_fit").max(), pl.all("all_fit")).row(0, named=True))

    @cached_property
    def _iso_grain(self) -> Grain:
        is_day = VALUE.str.contains(ISO_DAY)
        _, days, clocks, times = self.tally.count(
            is_day, is_day & (VALUE.str.len_bytes() > 10), VALUE.str.contains(ISO_TIME)
        )
        return "datetime" if clocks else "time" if times and not days else "date"

    def all_read(self, type: DataType) -> bool:
        """Whether every value can be read as these numbers or dates, which spares a run counting those that cannot."""
        if type.kind is not Kind.DATETIME:
            size = self.size(type)
            return size.all_fit and size.digits + size.scale <= PRECISION
        if type not in self._all_dates:
            filled, read = self.tally.count(self.moments(type, VALUE).expr.is_not_null())
            self._all_dates[type] = read == filled
        return self._all_dates[type]

    def moments(self, type: DataType, text: pl.Expr) -> Moments:
        if type.format:
            return Moments(date_format(type.format).read(text), date_format(type.format).grain)
        return Moments(read_iso(text, self._iso_grain), self._iso_grain)


@dataclass(frozen=True, eq=False)
class Texts(Cells):
    declared: DataType | None = None  # else inferred, when first needed
    fixed: bool = False  # a person declared it, so it outlasts steps that rewrite the cells
    floating: bool = field(default=False, kw_only=True)  # its source held floats, and so will a typed output
    made_from: Cells | None = field(default=None, kw_only=True)  # the column that a step rewrote into these
    habits: Habits | None = field(default=None, kw_only=True)  # of the source that these come straight from
    evidence: Evidence | None = field(default=None, kw_only=True)  # the table supplies it on storing the cells

    @classmethod
    def of(cls, text: str) -> "Texts":
        expr = pl.lit(text or None, pl.String)
        return cls(expr, TEXT, evidence=Evidence(Coding(pl.LazyFrame({ROW: [1]})), expr), constant=text)

    @classmethod
    def written(cls, text: pl.Expr, made_from: Cells | None = None) -> "Texts":
        """Text that a step made. Where it is empty, it is missing."""
        return cls(text.replace("", None), made_from=made_from)

    @property
    def known(self) -> Evidence:
        assert self.evidence, "only cells in a table can be examined"
        return self.evidence

    @property
    def type(self) -> DataType:
        return self.declared or self.known.inference.type

    @property
    def has_decimal_commas(self) -> bool:
        """As far as is known without a look at the values."""
        return self.known.habits.commas_elsewhere or (self.declared is not None and self.declared.point == ",")

    @property
    def is_empty(self) -> bool:
        return not self.declared and self.known.inference == Inference(settled=False)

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
            return self.known.moments(spelling, self.expr)
        size = self.known.size(spelling)
        all_plain = not spelling.format and self.known.all_read(spelling)
        plain = self.expr if all_plain else spelling.plain_number(self.expr)
        if size.digits + size.scale > PRECISION:
            estimate, digits = plain.cast(pl.Float64, strict=False), min(size.digits, PRECISION)
            if size.written_digits <= _FLOAT_DIGITS:
                return Numbers.floats(estimate)
            exact = plain.cast(pl.Decimal(PRECISION, PRECISION - digits), strict=False)  # long ids must stay apart
            return Numbers(unless_cut_short(exact, estimate), digits, PRECISION - digits)
        if size.has_points or size.has_exponents:
            plain = plain.cast(pl.Decimal(PRECISION, size.scale), strict=False)
        return Numbers(plain.cast(exact_dtype(size.digits, size.scale), strict=False), size.digits, size.scale)

    def all_read_as(self, kind: Kind) -> bool:
        return kind is Kind.TEXT or (kind is not Kind.BOOLEAN and self.known.all_read(self._spelling(kind)))
