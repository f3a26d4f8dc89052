"""Tables to CSV, JSON Lines and Parquet, and to a file that keeps everything a table knows."""

import io
import json
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import IO, Any, Literal

import polars as pl

from ..errors import PrepworkError
from ..table import ORIGIN, Booleans, Cells, Context, Kind, Numbers, Table, json_text
from ..table.blending import Blended
from ..table.coding import Coded, Coding
from ..table.description import Description, describe, restore
from ..table.inert import inert, inert_names
from ..table.sites import site
from ..wording import listed
from .atomic import replacing
from .typed import typed, typed_cells

Format = Literal["csv", "tsv", "spreadsheet.csv", "xlsx", "parquet", "jsonl"]

_BY_EXTENSION: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
}
_COLUMNS_KEY = "prepwork.columns"


def format_of(path: str | Path) -> Format:
    if (ending := Path(path).suffix.lower()) not in _BY_EXTENSION:
        raise PrepworkError(f"Cannot write {path}: its name must end in {listed(_BY_EXTENSION, last='or')}.")
    return _BY_EXTENSION[ending]


def csv_rows(table: Table, format: Format) -> pl.LazyFrame:
    """Every cell exactly as written, or for a spreadsheet with a mark before text that it would run as a formula."""
    if format != "spreadsheet.csv":
        return table.texts()
    frame = table.named(map(inert, _with_one_decimal_mark(table)))
    return frame.rename(dict(zip(table.names, inert_names(table.names), strict=True)))


def _with_one_decimal_mark(table: Table) -> list[pl.Expr]:
    """A spreadsheet reads all columns in one way. So where commas meet points, all become points."""
    cells = [column.cells for column in table.columns]
    may_mix = table.has_decimal_commas or any(isinstance(own, Blended) for own in cells)
    values = {own: own.read(Kind.NUMBER) for own in cells if may_mix and own.type.point}
    commas = {own for own in values if own.type.point == "," or isinstance(own, Blended)}
    is_mixed = any(
        isinstance(own, Blended) or (own not in commas and isinstance(read, Numbers) and read.scale != 0)
        for own, read in values.items()
    )

    def with_point(own: Cells) -> pl.Expr:
        swapped = own.text().str.replace_all(r"[.\s]", "").str.replace(",", ".", literal=True)
        valid = values[own].text() if isinstance(own, Blended) else swapped
        return pl.when(values[own].expr.is_null()).then(own.text()).otherwise(valid)

    return [with_point(own) if is_mixed and own in commas else own.text() for own in cells]


def rows_sink(rows: pl.LazyFrame, target: Path | IO[bytes], format: Format, *, is_start: bool = True) -> pl.LazyFrame:
    return rows.sink_csv(
        target,
        separator="\t" if format == "tsv" else ",",
        include_header=is_start,
        include_bom=is_start and format == "spreadsheet.csv",
        null_value='""' if len(rows.collect_schema()) == 1 else "",  # else the row would be a blank line
        lazy=True,
    )


def csv_sink(table: Table, target: Path | IO[bytes], format: Format) -> pl.LazyFrame:
    return rows_sink(csv_rows(table, format), target, format)


class _Hasher(io.BytesIO):
    def __init__(self) -> None:
        self.hash = sha256()

    def write(self, data: Any) -> int:
        self.hash.update(data)
        return len(data)


def content_hash(table: Table) -> str:
    """Of the table as CSV, since Polars' own hashes change with its version. The order of columns does not count."""
    hasher = _Hasher()
    csv_sink(table.with_columns(map(table.column, sorted(table.names))), hasher, "csv").collect()
    return hasher.hash.hexdigest()


def stored_hash(path: Path, values: Path | None = None) -> str:
    return content_hash(read_table(path, values))


def _write_json_lines(table: Table, target: Path) -> list[str]:
    """Put together as text, since Polars would write an exact number as a string."""
    cells, notes = typed_cells(table)
    entries = {
        name: values.text() if isinstance(values, Numbers | Booleans) else json_text.as_json(values)
        for name, values in zip(table.names, cells, strict=True)
    }
    lines = table.frame.select(json_text.object_of(entries))
    lines.sink_csv(target, include_header=False, quote_style="never")
    return notes


def write(table: Table, target: Path, format: Format, progress: Callable[[int], None] = lambda _: None) -> list[str]:
    """Returns notes for the user. The table is read several times, so it should be a stored one."""
    if format == "xlsx":
        from .excel_writer import write_workbook  # XlsxWriter is slow to import

        return write_workbook(table, target, progress)
    if format == "parquet":
        frame, notes = typed(table)
        frame.sink_parquet(target)
        return notes
    if format == "jsonl":
        return _write_json_lines(table, target)
    csv_sink(table, target, format).collect()
    return []


def table_sink(table: Table, target: Path, values: Path | None = None) -> pl.LazyFrame:
    """Rows with their origins, and columns with their types, as `read_table` takes them up again.

    Given a second file for their values, columns that have codes are stored as those.
    """
    ids = [column.id for column in table.columns]
    coded = table.coding.only(ids if values else ())
    description = describe(table) | {"codes": {id: own.code for id, own in coded.columns.items()}}
    if values and coded.columns:
        with replacing(values) as draft:
            pl.DataFrame([own.values.implode().alias(id) for id, own in coded.columns.items()]).write_ipc(draft)
    frame = table.frame.select(*ORIGIN, *coded.codes, *(id for id in ids if id not in coded.columns))
    metadata = {_COLUMNS_KEY: json.dumps(description)}
    return frame.sink_parquet(target, compression="snappy", statistics=False, metadata=metadata, lazy=True)


def read_table(path: Path, values: Path | None = None) -> Table:
    description: Description = json.loads(pl.read_parquet_metadata(path)[_COLUMNS_KEY])
    rows = Coding(site().opened(pl.scan_parquet(path, glob=False)))
    if values and (codes := description.get("codes")):
        rows = rows.adding({own.name: Coded(codes[own.name], own[0]) for own in pl.read_ipc(values.read_bytes())})
    return restore(rows, description, Context())
