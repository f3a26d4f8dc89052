"""The frame columns that say where each row came from. They are missing where a row has no single origin."""

import polars as pl

FILE, SHEET, ROW = "file", "sheet", "row"
ORIGIN = {FILE: pl.String, SHEET: pl.String, ROW: pl.Int64}
