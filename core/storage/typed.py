"""A table's columns for a format that has types. A column with a value that the format would lose stays text."""

from collections.abc import Callable

import polars as pl

from ..table import Cells, Kind, Numbers, Table, Texts
from ..table.types import TEXT
from ..wording import counted

_FLOAT_DIGITS = 15


def typed_cells(table: Table, holds: Callable[[Cells], pl.Expr] | None = None) -> tuple[list[Cells], list[str]]:
    """With a note on each that stays text. `holds` says which valid values the format can hold exactly."""
    values = [column.cells.read(column.cells.type.kind.family) for column in table.columns]
    tests = []
    for column, read in zip(table.columns, values, strict=True):
        is_beyond = _too_fine(column.cells) | (~holds(read) if holds else False)
        tests += [column.cells.expr.is_not_null() & read.expr.is_null(), read.expr.is_not_null() & is_beyond]
    _, *counts = table.coding.counts(tests)
    cells: list[Cells] = []
    notes = []
    for column, read, mismatched, beyond in zip(table.columns, values, counts[::2], counts[1::2], strict=True):
        kind, count = column.cells.type.kind, mismatched or beyond
        if isinstance(column.cells, Texts) and column.cells.floating and kind is Kind.NUMBER and not count:
            read = Numbers(column.cells.expr.cast(pl.Float64), scale=None)
        cells.append(Texts(column.cells.text(), TEXT) if count else read)
        if count:
            why = f"not {kind.noun}" if mismatched else "more than this format holds exactly"
            notes.append(
                f'"{column.name}" is written as text, because {counted(count, "value is", "values are")} {why}.'
            )
    return cells, notes


def _too_fine(cells: Cells) -> pl.Expr:
    """Times are held to the microsecond, and numbers to what a float holds if the column spans over 38 digits."""
    if isinstance(cells, Texts) and cells.type.kind is Kind.DATETIME:
        return cells.text().str.contains(r":[0-9]{2}\.[0-9]{6}0*[1-9]")
    if isinstance(cells, Texts) and cells.type.point and not cells.all_read_as(Kind.NUMBER):
        return cells.text().str.replace_all("[eE].*|[^0-9]", "").str.strip_chars("0").str.len_bytes() > 17
    return pl.lit(False)


def typed(table: Table) -> tuple[pl.LazyFrame, list[str]]:
    cells, notes = typed_cells(table)
    return table.named(values.expr for values in cells), notes


def fits_a_float(numbers: Numbers) -> pl.Expr:
    """A long whole number does not, since it is most likely an id. A fraction that came from a float does."""
    if numbers.scale is None:
        return pl.lit(True)
    digits = numbers.text().str.replace_all("[^0-9]", "").str.strip_chars_start("0").str.len_bytes()
    same = numbers.text().cast(pl.Float64).cast(pl.String) == numbers.text()
    return (digits <= _FLOAT_DIGITS) | ((numbers.expr != numbers.expr.floor()) & same)
