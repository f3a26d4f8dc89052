"""Rows with their origin spelled out, for a person who must find them in the source."""

import polars as pl

from .cells import Numbers
from .origin import FILE, ROW, SHEET
from .table import Table
from .texts import Texts
from .types import TEXT


def with_origin(table: Table) -> Table:
    file = pl.concat_str(
        pl.col(FILE).str.extract("[^/]*$", 0), "(" + pl.col(SHEET) + ")", separator=" ", ignore_nulls=True
    )
    return table.insert(
        [("source_file", Texts(file.replace("", None), TEXT)), ("source_row", Numbers(pl.col(ROW), 10))]
    )
