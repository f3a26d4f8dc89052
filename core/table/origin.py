"""The frame columns that say where each row came from. They are missing where a row has no single origin."""

import polars as pl

FILE, SHEET, ROW = "file", "sheet", "row"
ORIGIN = {FILE: pl.String, SHEET: pl.String, ROW: pl.Int64}

# Accounting and tracing add columns of their own, which stay with their rows through every step but a grouping.
CARRY = "carried "
CARRIED = pl.selectors.starts_with(CARRY)


def without_origin(frame: pl.LazyFrame) -> pl.LazyFrame:
    """For rows that a step has made."""
    return frame.drop(CARRIED).with_columns(pl.lit(None, dtype).alias(name) for name, dtype in ORIGIN.items())
