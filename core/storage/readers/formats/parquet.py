"""Parquet. A column keeps its machine type where Prepwork has one that holds every value; the rest become text."""

from collections.abc import Collection
from typing import IO

import polars as pl

from ....errors import PrepworkError
from ....table import json_text
from ....table.types import DATETIME, NUMBER, TEXT
from ..reading import Keep, Native, Reading, column_names, field, numbered
from .registry import file_format

_CHUNK_CELLS = 5_000_000


@file_format(b"PAR1", "parquet")
def read(
    file: IO[bytes], keep: Keep, most: int | None, rows: slice = slice(None), as_text: Collection[int] = ()
) -> Reading:
    """`as_text` are the positions of columns whose other rows do not fit a machine type."""
    try:
        return _read(pl.scan_parquet(file)[rows], keep, most, as_text)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0]
        raise PrepworkError(f"it is a Parquet file that is damaged, encrypted or cut off ({cause}).") from None


def _read(frame: pl.LazyFrame, keep: Keep, most: int | None, as_text: Collection[int]) -> Reading:
    schema, total = frame.collect_schema(), frame.select(pl.len()).collect().item()
    if not schema:
        raise PrepworkError("it is empty.")
    frame = frame if most is None else frame.head(most + 1)
    columns = [(pl.nth(position), dtype) for position, dtype in enumerate(schema.dtypes())]
    checks = (fits_natively(*column).alias(field(position)) for position, column in enumerate(columns))
    cells, native, declared = [], {}, {}
    for position, ((column, dtype), fits) in enumerate(
        zip(columns, frame.select(checks).collect().row(0), strict=True)
    ):
        if kind := fits and position not in as_text and _native(dtype):
            native[position] = kind
        elif dtype.is_numeric() or isinstance(dtype, pl.Datetime):
            declared[position] = (NUMBER if dtype.is_numeric() else DATETIME).words
        elif dtype in (pl.String, pl.Categorical, pl.Enum):
            declared[position] = TEXT.words
        # Through its shortest text, a 32-bit 0.1 stays 0.1.
        kept = column.cast(pl.String).cast(pl.Float64) if dtype == pl.Float32 else column
        cells.append((kept if kind else _text(column, dtype)).alias(field(position)))
    rows = 0
    for chunk in frame.select(cells).collect_batches(chunk_size=_CHUNK_CELLS // len(cells)):
        keep(numbered(chunk, rows + 1))
        rows += chunk.height
    names, complete = column_names(schema), rows == total
    return Reading(
        format="Parquet", names=names, rows=rows, complete=complete, estimate=total, native=native, declared=declared
    )


def fits_natively(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype.is_integer():
        return (column.cast(pl.Float64).abs() < 1e18).all()
    if dtype.is_float():
        return column.is_finite().all()
    if isinstance(dtype, pl.Datetime) and dtype.time_unit == "ns":
        return (column.dt.nanosecond() % 1000 == 0).all()
    return pl.lit(True)


def _native(dtype: pl.DataType) -> Native | None:
    """A decimal is none, since its text keeps `1.50` as it is. Nor is a time in a zone, whose text has the offset."""
    if dtype.is_integer() or dtype.is_float():
        return "whole" if dtype.is_integer() else "real"
    if isinstance(dtype, pl.Datetime):
        return None if dtype.time_zone else "datetime"
    others: dict[object, Native] = {pl.Boolean: "boolean", pl.Date: "date", pl.Time: "time"}
    return others.get(dtype.base_type())


def _text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.Datetime):
        return column.dt.strftime("%Y-%m-%d %H:%M:%S%.f" + "%:z" * bool(dtype.time_zone))
    if dtype.is_nested():
        return json_text.encoded(column)
    if dtype == pl.Duration:
        return column.dt.to_string("iso")
    return (column.bin.encode("hex") if dtype == pl.Binary else column.cast(pl.String)).replace("", None)
