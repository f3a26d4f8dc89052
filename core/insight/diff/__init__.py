"""Two whole tables compared: rows added, removed and changed, cell by cell."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import polars as pl

from ...errors import MissingColumnError
from ...table import Table
from .pairs import POSITIONS, ROW_A, ROW_B, by_content, by_key, likely_key, not_written_alike, positions, unpaired
from .result import ColumnSummary, Diff, Rows, escaped
from .values import SIDES, A, B, Shared

__all__ = ["ColumnSummary", "Diff", "Rows", "compare", "escaped", "shared_names"]


def shared_names(a: Table, b: Table) -> list[str]:
    theirs = set(b.names)
    return [name for name in a.names if name in theirs]


def compare(a: Table, b: Table, keys: Sequence[str] = (), *, exact: bool = False) -> Diff:
    """With no keys, rows are compared as a multiset. With `exact`, cells are compared by their text alone."""
    keys, tables = list(dict.fromkeys(keys)), (a, b)
    _check(keys, tables)
    frames = [table.frame.select(column.id for column in table.columns).collect() for table in tables]
    shared = {
        name: Shared(
            name, (a.cells(name), b.cells(name)), (frames[A][a.column(name).id], frames[B][b.column(name).id]), exact
        )
        for name in shared_names(a, b)
    }
    columns, key = list(shared.values()), [shared[name] for name in keys]
    if key:
        pairs, warnings = by_key(key, columns)
    else:
        pairs, warnings = by_content(columns, *(positions(frame.height) for frame in frames)), []
    pairs = pairs.sort(ROW_A)
    lone = [unpaired(frames[side].height, pairs[POSITIONS[side]]) for side in SIDES]
    removed, added = (Rows.of(tables[side], frames[side], lone[side]) for side in SIDES)
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        found = list(pool.map(partial(_unlike_cells, pairs, not_written_alike(pairs, columns)), columns))
    cells = _numbered(pl.concat([_no_cells(pairs), *found]), key)
    return Diff(
        keys=keys,
        rows_a=frames[A].height,
        rows_b=frames[B].height,
        only_in_a=[name for name in a.names if name not in shared],
        only_in_b=[name for name in b.names if name not in shared],
        removed=removed,
        added=added,
        changed=cells.filter("changed").drop("changed"),
        written_differently=cells.remove("changed").drop("changed"),
        columns=[
            ColumnSummary(name, int(own["changed"].sum()), int((~own["changed"]).sum()))
            for name, own in zip(shared, found, strict=True)
            if own.height
        ],
        rows_reordered=not pairs[ROW_B].is_sorted(),
        columns_reordered=list(shared) != shared_names(b, a),
        likely_key=likely_key(columns, *lone) if removed and added and not key else [],
        warnings=warnings + [warning for column in columns for warning in column.warnings()],
    )


def _check(keys: Sequence[str], tables: Sequence[Table]) -> None:
    for side, table in zip("AB", tables, strict=True):
        try:
            list(map(table.column, keys))
        except MissingColumnError as error:
            raise MissingColumnError(error.column, error.hint, side) from None


def _no_cells(pairs: pl.DataFrame) -> pl.DataFrame:
    texts = dict.fromkeys(["column", "old", "new"], pl.String)
    return pl.DataFrame(schema={**pairs.schema, **texts, "changed": pl.Boolean})


def _unlike_cells(pairs: pl.DataFrame, rewritten: pl.DataFrame, column: Shared) -> pl.DataFrame:
    """Those that differ in text or in value. Reading values is slow, so text decides wherever it can."""

    def cells_of(rows: pl.DataFrame) -> pl.DataFrame:
        old, new = (column.texts(side, rows[POSITIONS[side]]) for side in SIDES)
        return rows.with_columns(column=pl.lit(column.name), old=old, new=new, changed=True)

    unlike = pl.col("old").ne_missing(pl.col("new"))
    cells = cells_of(rewritten).filter(unlike)
    if cells.drop_nulls().is_empty() and not column.is_typed:
        return cells
    cells = cells_of(pairs) if column.text_misleads else cells
    changed = column.values(A, cells[ROW_A]).ne_missing(column.values(B, cells[ROW_B]))
    return cells.with_columns(changed=changed).filter(pl.col("changed") | unlike)


def _numbered(cells: pl.DataFrame, key: Sequence[Shared]) -> pl.DataFrame:
    """Row by row, with each row's key and its numbers from 1."""
    cells = cells.sort(ROW_A, maintain_order=True)
    if key:
        cells.insert_column(2, pl.DataFrame({c.name: c.texts(A, cells[ROW_A]) for c in key}).to_struct("key"))
    return cells.with_columns(pl.col(POSITIONS) + 1)
