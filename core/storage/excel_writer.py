"""Tables to Excel. Numbers and dates are typed where Excel can hold them exactly; all else stays text."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from ..errors import PrepworkError
from ..table import Booleans, Cells, Moments, Numbers, Table
from ..table.cells import quotient
from ..wording import counted

SHEET_ROWS = 1_048_575  # below the header
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767
_EXCEL_DIGITS = 15
_BATCH = 10_000
_DATE_LAYOUTS = {"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm:ss", "time": "hh:mm:ss"}


def _as_excel_number(values: Cells) -> pl.Expr:
    """Missing where the cell must be written as text."""
    if isinstance(values, Numbers):
        digits = values.text().str.replace_all("[^0-9]", "").str.strip_chars_start("0").str.len_bytes()
        return pl.when((digits <= _EXCEL_DIGITS) | (values.scale is None) | _long_fraction(values)).then(values.real())
    if isinstance(values, Moments):
        days = quotient(values.datetime().to_physical(), 86_400_000_000)
        in_calendar = values.datetime() >= datetime(1900, 3, 1)
        return days if values.grain == "time" else pl.when(in_calendar).then(days + 25_569)
    return values.expr if isinstance(values, Booleans) else pl.lit(None)


def _long_fraction(numbers: Numbers) -> pl.Expr:
    """A fraction that a float holds as written, such as one that came from a workbook."""
    return (numbers.expr != numbers.expr.floor()) & (numbers.real().cast(pl.String) == numbers.text())


def write_workbook(table: Table, target: Path, progress: Callable[[int], None]) -> list[str]:
    _check_fits(table)
    values = [column.cells.read(column.cells.type.kind.family) for column in table.columns]
    texts = [column.cells.text().alias(f"text{position}") for position, column in enumerate(table.columns)]
    frame = table.frame.select(*texts, *(_as_excel_number(cells).alias(str(i)) for i, cells in enumerate(values)))
    width, written = len(values), 0
    with Workbook(target, {"constant_memory": True, "use_zip64": True, "tmpdir": target.parent}) as book:
        bold = book.add_format({"bold": True})
        layouts = {grain: book.add_format({"num_format": layout}) for grain, layout in _DATE_LAYOUTS.items()}
        styles = [layouts[cells.grain] if isinstance(cells, Moments) else None for cells in values]

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for position, name in enumerate(table.names):
                sheet.set_column(position, position, min(max(len(name) + 2, 19 if styles[position] else 12), 40))
                sheet.write_string(0, position, name, bold)
            return sheet

        sheet = new_sheet()
        for batch in frame.collect_batches(chunk_size=_BATCH):
            for row in batch.iter_rows():
                if written and written % SHEET_ROWS == 0:
                    sheet = new_sheet()
                line = written % SHEET_ROWS + 1
                for position, (text, value) in enumerate(zip(row[:width], row[width:], strict=True)):
                    if isinstance(value, bool):
                        sheet.write_boolean(line, position, value)
                    elif value is not None:
                        sheet.write_number(line, position, value, styles[position])
                    elif text is not None:
                        sheet.write_string(line, position, text)
                written += 1
            progress(written)
    sheets = -(-written // SHEET_ROWS)
    return [f"The {counted(written, 'row')} take {sheets} sheets."] if sheets > 1 else []


def _check_fits(table: Table) -> None:
    if len(table.columns) > _SHEET_COLUMNS:
        raise PrepworkError(f"Excel holds {_SHEET_COLUMNS:,} columns, and this has more. Choose CSV or Parquet.")
    lengths = table.frame.select(c.cells.text().str.len_chars().max().alias(c.id) for c in table.columns).collect()
    for name, longest in zip(table.names, lengths.row(0), strict=True):
        if (longest or 0) > _CELL_CHARACTERS:
            raise PrepworkError(
                f'Excel holds {_CELL_CHARACTERS:,} characters in a cell, and "{name}" has more. Choose CSV or Parquet.'
            )
