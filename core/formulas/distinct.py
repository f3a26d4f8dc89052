"""For what Polars lacks: Python, called once for each distinct value."""

import json
from collections.abc import Callable
from typing import Any

import polars as pl

_MOST_REMEMBERED = 1_000_000


def per_distinct(compute: Callable[..., object], *arguments: pl.Expr, dtype: pl.DataType | None = None) -> pl.Expr:
    """Text, unless `dtype` says otherwise. It is missing where an argument is.

    Results are remembered, since a run may pass over the same rows again to find a type or to count a warning.
    """
    known: dict[tuple[Any, ...], object] = {}
    dtype = dtype or pl.String()

    def batch(rows: pl.Series) -> pl.Series:
        given = rows.struct.unnest()
        distinct = given.drop_nulls().unique()
        wanted = distinct.rows()
        results = [known[row] if row in known else compute(*row) for row in wanted]
        if len(known) < _MOST_REMEMBERED:
            known.update(zip(wanted, results, strict=True))
        found = distinct.with_columns(result=_series(results, dtype))
        return given.join(found, on=given.columns, how="left", maintain_order="left")["result"]

    rows = pl.struct(argument.alias(str(place)) for place, argument in enumerate(arguments))
    return rows.map_batches(batch, return_dtype=dtype, is_elementwise=True)


def _series(results: list[object], dtype: pl.DataType) -> pl.Series:
    if dtype != pl.List or not results:
        return pl.Series(results, dtype=dtype)
    return (
        pl.Series([json.dumps(results)]).str.json_decode(pl.List(dtype)).explode()
    )  # far faster than a Series of each list
