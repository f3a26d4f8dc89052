"""Workers read a source themselves. Only what they have to say about it comes back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import polars as pl
from distributed import Future

from ...errors import PrepworkError, SourceMissingError
from ...storage.places import File, Status
from ...storage.readers.portions import Chunks, Portion, portions_of
from ...storage.source import Source
from ...table import ROW, Context
from ..encoding import Dictionaries
from ..loading import Loaded, Piece, stack
from .parts import Parts, Spread
from .workers import Workers


@dataclass(frozen=True)
class _Read:
    tables: list[Chunks]
    outcome: Any
    mark: int  # of a database's rows, which may be others when a lost worker's task is done again

    def __sizeof__(self) -> int:
        return sum(int(chunk.estimated_size()) for chunks in self.tables for chunk in chunks)

    def about(self) -> "_Read":
        return _Read([[chunk.clear() for chunk in chunks] for chunks in self.tables], self.outcome, self.mark)


@dataclass(frozen=True)
class _File:
    """As the machine that started the job sees it."""

    source: Source
    file: File
    status: Status | None

    def check(self) -> None:
        """A worker may have no file of that name, or another one."""
        if not self.status:
            return
        try:
            now = self.file.status_now()
        except SourceMissingError:
            raise PrepworkError(
                f"A worker cannot see {self.file.location}. Sources must be in an object store, or on a disk that "
                "all machines share under the same path."
            ) from None
        if (now.size, now.modified) != (self.status.size, self.status.modified):
            raise PrepworkError(f"{self.file.location} changed while it was being read, or a worker has another copy.")

    def portions(self, size: int) -> Sequence[Portion]:
        self.check()
        return portions_of(self.source, self.file, size)

    def read(self, portion: Portion) -> _Read:
        self.check()
        tables, outcome = portion.read(self.source, self.file)
        self.check()
        rows = [] if self.status else [int(chunk.hash_rows().sum()) for chunks in tables for chunk in chunks]
        return _Read(tables, outcome, sum(rows) % 2**64)


def load(spread: Spread, source: Source, context: Context, watch: Callable[[int, int], None]) -> Loaded:
    def gather(frames: Iterator[pl.LazyFrame]) -> tuple[pl.LazyFrame, Dictionaries]:
        return spread.without_small_parts(spread.stacked(list(frames))), {}

    workers, alone = spread.workers, source.without_files()
    files = [_File(alone, file, None if source.options.is_database else file.status()) for file in source.files]
    portions = workers.results(workers.each(_File.portions, files, size=workers.part_bytes))
    started: dict[tuple[int, Portion], tuple[Future, _Read]] = {}
    while wanted := [(n, own) for n, each in enumerate(portions) for own in each if (n, own) not in started]:
        reads = workers.each(_File.read, (files[n] for n, _ in wanted), (own for _, own in wanted))
        about = workers.results(workers.each(_Read.about, reads), watch)
        started |= zip(wanted, zip(reads, about, strict=True), strict=True)
        portions = [
            each[0].revised(each, [started[n, own][1].outcome for own in each]) for n, each in enumerate(portions)
        ]
    pieces = [
        piece
        for n, each in enumerate(portions)
        for piece in _pieces(workers, files[n].file, each[0], *zip(*(started[n, own] for own in each), strict=True))
    ]
    return stack(pieces, source.options, context, gather)


def _pieces(
    workers: Workers, file: File, kind: Portion, reads: Sequence[Future], about: Sequence[_Read]
) -> Iterator[Piece]:
    for table, (reading, shifts) in enumerate(kind.settled([own.outcome for own in about])):
        schema = Piece(file, reading, [c.lazy() for own in about for c in own.tables[table]]).frame.collect_schema()
        marks = (own.mark for own in about)
        parts = workers.each(_table, reads, shifts, marks, repeat(table), schema=schema)
        yield Piece(file, reading, [Parts(parts, schema).lazy()])


def _table(read: _Read, shift: int, mark: int, table: int, schema: pl.Schema) -> pl.DataFrame:
    if read.mark != mark:
        raise PrepworkError("A worker was lost, and the database has changed since it read it. Run the job again.")
    rows = pl.concat([schema.to_frame(), *read.tables[table]], how="diagonal_relaxed")
    return rows.with_columns(pl.col(ROW) + shift)
