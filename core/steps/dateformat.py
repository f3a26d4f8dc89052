from dataclasses import replace
from functools import partial
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas.functions.dates import dateformat, parsedate
from ..table import Kind, Moments, Table
from ..table.date_formats import date_format
from ..wording import counted, listed
from .parameters import Columns
from .selectors import selected
from .step import Step, advanced


class DateFormat(Step):
    """Write dates in another format. Mismatched cells stay as they are.

    Example: dateformat col: ordered format: 'd MMM yyyy'
    """

    verb = "dateformat"
    title = "Format dates"
    known_as: ClassVar = (
        "date format",
        "iso date",
        "reformat dates",
        "weekday",
        "day of week",
        "day name",
        "mixed dates",
    )

    col: Columns = Field(title="Columns", min_length=1)
    format: str = Field(title="Format", description="Such as yyyy-MM-dd, dd/MM/yyyy, M/d/yyyy or EEEE for the weekday.")
    from_: tuple[str, ...] = advanced((), "Read them in these formats", "For mixed ones. The first that fits counts.")

    def summary(self) -> str:
        return f"Write {listed(self.col)} as {self.format}" + f", from {listed(self.from_)}" * bool(self.from_)

    def apply(self, table: Table) -> Table:
        written = {}
        for name in selected(table, self.col):
            cells = replace(table.cells(name), label=f'"{name}"')
            dates = parsedate(cells.text(), list(self.from_)) if self.from_ else cells.read(Kind.DATETIME)
            assert isinstance(dates, Moments)
            text = dateformat(dates, self.format)
            written[name] = text.at(pl.coalesce(text.expr, cells.text()))
            if "yy" in date_format(self.format).tokens:
                table = table.warn(~dates.datetime().dt.year().is_between(1969, 2068), partial(_other_century, name))
            if self.from_ or not cells.all_read_as(Kind.DATETIME):
                table = table.warn(
                    cells.expr.is_not_null() & dates.expr.is_null(), partial(_left, name), f"{name} is mismatched"
                )
        # A format that a person set for the old text must not outlast it.
        return table.overwrite(written, keeping_types=False)


def _left(name: str, rows: int) -> str:
    return f'"{name}" is not a date in {counted(rows, "row")}, and stays as it is there.'


def _other_century(name: str, rows: int) -> str:
    return (
        f'in {counted(rows, "row")}, the two digits of the year in "{name}" will read as another century. Write yyyy.'
    )
