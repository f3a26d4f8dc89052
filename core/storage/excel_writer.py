"""Tables to Excel. Numbers and dates are typed where Excel can hold a whole column of them exactly."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from ..errors import PrepworkError
from ..table import Cells, Moments, Numbers, Table
from ..table.cells import quotient
from ..wording import counted
from .typed import fits_a_float, typed_cells

SHEET_ROWS = 1_048_575  # below the header
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767
_BATCH = 10_000
_DATE_LAYOUTS = {"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm:ss", "time": "hh:mm:ss"}


def _holds(values: Cells) -> pl.Expr:
    if isinstance(values, Moments) and values.grain != "time":
        return values.datetime().is_between(datetime(1900, 3, 1), datetime(9999, 12, 31, 23, 59, 59))
    if isinstance(values, Numbers):
        return fits_a_float(values)
    return pl.lit(True)


def _as_excel_value(values: Cells) -> pl.Expr:
    if isinstance(values, Moments):
        days = quotient(values.datetime().to_physical(), 86_400_000_000)
        return days if values.grain == "time" else days + 25_569
    return values.real() if isinstance(values, Numbers) else values.expr


def write_workbook(table: Table, target: Path, progress: Callable[[int], None]) -> list[str]:
    _check_fits(table)
    values, notes = typed_cells(table, _holds)
    frame = table.frame.select(_as_excel_value(cells).alias(str(position)) for position, cells in enumerate(values))
    written = 0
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
                for position, value in enumerate(row):
                    if isinstance(value, str):
                        sheet.write_string(line, position, value)
                    elif isinstance(value, bool):
                        sheet.write_boolean(line, position, value)
                    elif value is not None:
                        sheet.write_number(line, position, value, styles[position])
                written += 1
            progress(written)
    sheets = -(-written // SHEET_ROWS)
    return notes + [f"The {counted(written, 'row')} take {sheets} sheets."] * (sheets > 1)


def _check_fits(table: Table) -> None:
    if len(table.columns) > _SHEET_COLUMNS:
        raise PrepworkError(f"Excel holds {_SHEET_COLUMNS:,} columns, and this has more. Choose CSV or Parquet.")
    lengths = table.frame.select(c.cells.text().str.len_chars().max().alias(c.id) for c in table.columns).collect()
    for name, longest in zip(table.names, lengths.row(0), strict=True):
        if (longest or 0) > _CELL_CHARACTERS:
            raise PrepworkError(
                f'Excel holds {_CELL_CHARACTERS:,} characters in a cell, and "{name}" has more. Choose CSV or Parquet.'
            )
