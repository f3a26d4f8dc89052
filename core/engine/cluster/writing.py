"""Each worker writes its own parts beside the output, and one joins them. The machine that started the job then puts
the file in place, so that a job which failed or was cancelled publishes nothing."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import polars as pl

from ...errors import PrepworkError
from ...storage import outputs, writers
from ...storage.atomic import drafted
from ...storage.connections import Connection, Connections
from ...storage.outputs import Output
from ...storage.stores import is_url, store
from ...table import ORIGIN, Context, Table
from ...table.coding import Coding
from ...table.description import Description, describe, restore
from .parts import Plan, Spread

_WHOLE = "whole"

Write = Callable[[Table, Path], Any]


@dataclass(frozen=True)
class _Shelf:
    """A hidden folder that all machines reach."""

    location: str
    connection: Connection | None

    @contextmanager
    def adding(self, name: object) -> Iterator[Path]:
        if not is_url(self.location) and not Path(self.location).is_dir():
            raise PrepworkError(
                f"A worker cannot write to {Path(self.location).parent}. Outputs and the workspace must be in a store, "
                "or on a disk that all machines share under the same path."
            )
        with outputs.drafting(f"{self.location}/{name}", self.connection) as draft:
            yield draft

    def path(self, name: object, copy: Path) -> Path:
        if not is_url(self.location):
            return Path(self.location, str(name))
        with store(self.location, self.connection) as files:
            files.get_file(f"{self.location}/{name}", copy.as_posix())
        return copy


@contextmanager
def _shelf_for(location: str, connection: Connection | None) -> Iterator[_Shelf]:
    """If all goes well, its whole file takes the place of the one at this location."""
    if not is_url(location):
        with outputs.drafting(location, None) as draft, drafted(draft.parent) as folder:
            folder.mkdir()
            yield _Shelf(folder.as_posix(), None)
            (folder / _WHOLE).replace(draft)
        return
    shelf = _Shelf(f"{location.rpartition('/')[0]}/.{uuid4().hex}.part", connection)
    try:
        yield shelf
        with store(location, connection) as files:
            files.cp_file(f"{shelf.location}/{_WHOLE}", location)
    finally:
        with suppress(PrepworkError), store(location, connection) as files:
            files.rm(shelf.location, recursive=True)


@contextmanager
def writing(
    spread: Spread, table: Table, output: Output, connections: Connections, progress: Callable[[int], None]
) -> Iterator[list[str]]:
    """In place of `outputs.writing`."""
    if output.table:  # Dask would repeat the task of a lost worker, even one that had committed
        with brought(spread, table) as own, outputs.writing(own, output, connections, progress) as notes:
            yield notes
        return
    format = output.format
    with _shelf_for(output.path, output.connection_in(connections)) as shelf:
        if output.is_csv:
            rows = Plan(writers.csv_rows(table, format))
            written = rows.start(spread.workers, _write_csv, count(), shelf=shelf, format=format)
            yield spread.workers.results([spread.workers.one(_join_csv, written, shelf=shelf)])[0]
        else:
            yield _written(spread, table, shelf, lambda whole, draft: writers.write(whole, draft, format))


def store_table(spread: Spread, table: Table, path: Path) -> None:
    with _shelf_for(path.as_posix(), None) as shelf:
        _written(spread, table, shelf, lambda whole, draft: writers.table_sink(whole, draft).collect())


def stream(spread: Spread, table: Table, target: IO[bytes]) -> None:
    for part, rows in enumerate(spread.start(writers.csv_rows(table, "csv"))):
        writers.rows_sink(spread.workers.results([rows])[0].lazy(), target, "csv", is_start=not part).collect()


@contextmanager
def brought(spread: Spread, table: Table) -> Iterator[Table]:
    """To this machine's disk, a part at a time."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        parts = spread.start(_stored_columns(table))
        paths = [Path(folder, str(n)) for n in range(len(parts))]
        for part, path in zip(parts, paths, strict=True):
            spread.workers.results([part])[0].write_ipc(path)
        yield _opened(paths, describe(table))


def _stored_columns(table: Table) -> pl.LazyFrame:
    return table.frame.select(*ORIGIN, *(column.id for column in table.columns))


def _opened(paths: list[Path], description: Description) -> Table:
    return restore(Coding(pl.scan_ipc(paths, glob=False)), description, Context())


def _written(spread: Spread, table: Table, shelf: _Shelf, write: Write) -> Any:
    parts = Plan(_stored_columns(table)).start(spread.workers, _write_part, count(), shelf=shelf)
    joined = spread.workers.one(_join_parts, parts, shelf=shelf, description=describe(table), write=write)
    return spread.workers.results([joined])[0]


def _write_csv(rows: pl.LazyFrame, part: int, shelf: _Shelf, format: writers.Format) -> int:
    with shelf.adding(part) as draft:
        writers.rows_sink(rows, draft, format, is_start=not part).collect()
    return part


def _join_csv(parts: list[int], shelf: _Shelf) -> list[str]:
    with tempfile.TemporaryDirectory() as folder, shelf.adding(_WHOLE) as draft, draft.open("wb") as whole:
        for part in parts:
            with shelf.path(part, copy=Path(folder, "part")).open("rb") as own:
                shutil.copyfileobj(own, whole)
    return []


def _write_part(rows: pl.LazyFrame, part: int, shelf: _Shelf) -> int:
    with shelf.adding(part) as draft:
        rows.sink_ipc(draft, compression="lz4")
    return part


def _join_parts(parts: list[int], shelf: _Shelf, description: Description, write: Write) -> Any:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, shelf.adding(_WHOLE) as draft:
        return write(_opened([shelf.path(part, copy=Path(folder, str(part))) for part in parts], description), draft)
