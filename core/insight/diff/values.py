"""When two cells of a column are equal though their text is not."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ...table import Cells, DataType, Kind, Texts
from ...table.date_formats import date_format, read_iso
from ...table.number_formats import number_format
from ...table.types import read_boolean, spelled_differently

A, B = SIDES = 0, 1

_FINER_THAN_READ = r":[0-9]{2}\.[0-9]{6}0*[1-9]"  # times are read to the microsecond


@dataclass(eq=False)
class Shared:
    """A column that both sides have. Inferring its types takes a pass over it, so that is put off until needed."""

    name: str
    cells: tuple[Cells, Cells]
    stored: tuple[pl.Series, pl.Series]
    exact: bool

    @cached_property
    def types(self) -> tuple[DataType, DataType] | None:
        """None if it is compared as text. That holds if either side is text, since 7 may be what is left of 007."""
        if self.exact or (a := self.cells[A].type).kind.family is Kind.TEXT:
            return None
        b = self.cells[B].type
        currencies = {number_format(type.format).symbol for type in (a, b) if type.point and type.format} - {"", "%"}
        return (a, b) if a.kind.family is b.kind.family and len(currencies) < 2 else None

    @property
    def is_typed(self) -> bool:
        """Whether both types are known without inference."""
        return all(not isinstance(cells, Texts) or cells.declared for cells in self.cells)

    @property
    def text_misleads(self) -> bool:
        """Whether the same text can stand for two values, as 03/04/2026 can."""
        return self.types is not None and spelled_differently(self.types)

    def texts(self, side: int, rows: pl.Series | None = None) -> pl.Series:
        return self._select(side, rows, self.cells[side].text())

    def values(self, side: int, rows: pl.Series | None = None) -> pl.Series:
        """One spelling for each value. A cell that has none keeps its text."""
        cells = self.cells[side]
        if not self.types:
            return self.texts(side, rows)
        text = cells.text() if isinstance(cells, Texts) else cells.read(cells.type.kind.family).text()
        # With the other side's format to fall back on, a cell that only one of them can read still equals itself.
        formats = dict.fromkeys([self.types[side], self.types[1 - side]])
        return self._select(side, rows, pl.coalesce(*("=" + _value(text, t) for t in formats), "?" + cells.text()))

    def keys(self) -> tuple[pl.Series, pl.Series]:
        """Each side's values. Plain whole numbers need no inference, and are far quicker to join."""
        a, b = (self._select(side, None, _plain_whole(self.cells[side].text())) for side in SIDES)
        if [a.null_count(), b.null_count()] == [stored.null_count() for stored in self.stored]:
            return a, b
        return self.values(A), self.values(B)

    def warnings(self) -> list[str]:
        if self.exact:
            return []
        a, b = self.cells
        if self.is_typed and a.type.kind.family is not b.type.kind.family:
            return [f'"{self.name}" is {a.type.kind.noun} in A and {b.type.kind.noun} in B, so it is compared as text.']
        doubts = (c.known.doubt() for c in self.cells if isinstance(c, Texts) and not c.declared and c.known.asked)
        return [f'"{self.name}" {doubt}. It is compared as text.' for doubt in doubts if doubt][:1]

    def _select(self, side: int, rows: pl.Series | None, expr: pl.Expr) -> pl.Series:
        stored = self.stored[side] if rows is None else self.stored[side].gather(rows)
        if expr.meta.is_column():
            return stored
        return stored.to_frame().lazy().select(expr).collect().to_series()


def _plain_whole(text: pl.Expr) -> pl.Expr:
    """Missing unless it is a positive whole number or 0, in the one way to write it."""
    return pl.when((text >= "1") | (text == "0")).then(text.cast(pl.UInt64, strict=False))


def _value(text: pl.Expr, type: DataType) -> pl.Expr:
    if type.kind is Kind.BOOLEAN:
        return read_boolean(text).cast(pl.String)
    if type.kind is not Kind.DATETIME:
        return _scientific(type.plain_number(text))
    text = pl.when(~text.str.contains(_FINER_THAN_READ)).then(text)
    if not type.format:
        return pl.coalesce(_instant(read_iso(text, "datetime")), read_iso(text, "time").dt.to_string("%T%.f"))
    format = date_format(type.format)
    return format.read(text).dt.to_string("%T%.f") if format.grain == "time" else _instant(format.read(text))


def _instant(moment: pl.Expr) -> pl.Expr:
    return moment.cast(pl.Datetime("us")).to_physical().cast(pl.String)


def _scientific(plain: pl.Expr) -> pl.Expr:
    """Sign, digits and exponent, worked out on the text: no type of number holds every one without rounding."""
    written = plain.str.replace("E", "e", literal=True).str.strip_chars_start("+-").str.split_exact("e", 1)
    parts = written.struct[0].str.split_exact(".", 1)
    fraction = parts.struct[1].fill_null("")
    digits = (parts.struct[0] + fraction).str.strip_chars_start("0")
    exponent = written.struct[1].cast(pl.Int64).fill_null(0) + digits.str.len_bytes() - fraction.str.len_bytes()
    sign = pl.when(plain.str.starts_with("-")).then(pl.lit("-")).otherwise(pl.lit(""))
    spelled = pl.concat_str(sign, digits.str.strip_chars_end("0"), pl.lit("e"), exponent)
    return pl.when(digits == "").then(pl.lit("0")).otherwise(spelled)
