"""One file in portions that several machines can read side by side, with the same outcome as one reading of it.

No portion knows what came before it. So each is read on a guess, and read again if the others show the guess wrong.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import IO, Any

import polars as pl

from ...errors import PrepworkError
from ..places import File
from ..source import Source
from . import delimited, files
from .dialects import ONE_COLUMN, Dialect, sniff
from .formats import parquet
from .reading import Reading
from .text import Text

Chunks = list[pl.DataFrame]
Settled = list[tuple[Reading, list[int]]]  # for each table: what its rows' numbers lack in each portion


@dataclass(frozen=True)
class Portion:
    """All of the file."""

    def read(self, source: Source, file: File) -> tuple[list[Chunks], Any]:
        """Each table's rows, and an outcome that is small enough to travel."""
        tables: list[Chunks] = [[]]
        readings = []
        for reading in source.read(file, lambda chunk: tables[-1].append(chunk)):
            readings.append(reading)
            tables.append([])
        return tables[:-1], readings

    @staticmethod
    def revised(portions: Sequence[Any], outcomes: Sequence[Any]) -> "Sequence[Portion]":
        """As they should have been read."""
        return portions

    @staticmethod
    def settled(outcomes: Sequence[Any]) -> Settled:
        return [(reading, [0]) for reading in outcomes[0]]


@dataclass(frozen=True)
class _Seen:
    rows: delimited.Rows
    encoding: str
    notes: list[str]


@dataclass(frozen=True)
class _Stretch(Portion):
    """The lines of delimited text that start between two bytes."""

    dialect: Dialect = field(compare=False, repr=False)
    start: int
    end: int
    is_last: bool
    encoding: str | None = None  # that an earlier stretch found
    rest: bytes = field(default=b"", repr=False)  # of a row with a quoted line break, begun in an earlier stretch

    def read(self, source: Source, file: File) -> tuple[list[Chunks], _Seen | None]:
        with file.open() as content:
            end = _line_start(content, self.end)
            data = io.BytesIO(content.read(end - content.seek(_line_start(content, self.start))))
        chunks: Chunks = []
        rows = delimited.Rows(self.dialect, source.options.quotes, self.rest)
        try:
            text = Text(data, source.options.encoding or self.encoding, starts=not self.start)
            rows.read(text, chunks.append, None, starts=not self.start, ends=self.is_last)
        except PrepworkError:  # which may come of a wrong guess
            return [], None
        return [chunks], _Seen(rows, text.encoding, text.notes)

    @staticmethod
    def revised(portions: Sequence["_Stretch"], outcomes: Sequence[_Seen | None]) -> Sequence[Portion]:
        revised, rest, encoding = [], b"", ""
        for stretch, seen in zip(portions, outcomes, strict=True):
            differs = encoding and not (seen and seen.encoding in ("ascii", encoding))
            revised.append(replace(stretch, rest=rest, encoding=encoding if differs else stretch.encoding))
            if revised == portions[: len(revised)]:  # so all is certain up to here
                if not seen or not _has_plain_line_ends(seen.encoding):
                    return [Portion()]
                if not encoding and seen.encoding != "ascii":
                    encoding = seen.encoding.removesuffix("-sig")
            rest = seen.rows.rest if seen else b""
        return revised

    @staticmethod
    def settled(outcomes: Sequence[_Seen]) -> Settled:
        first, *later = outcomes
        shifts = [0, *(first.rows.extend(seen.rows) for seen in later)]
        deciding = next((seen for seen in outcomes if seen.encoding != "ascii"), first)
        return [(first.rows.reading(deciding.encoding, deciding.notes), shifts)]


@dataclass(frozen=True)
class _Slice(Portion):
    """Rows of a Parquet file. Polars reads only the row groups that hold them."""

    start: int
    end: int
    as_text: frozenset[int] = frozenset()

    def read(self, source: Source, file: File) -> tuple[list[Chunks], Reading]:
        chunks: Chunks = []
        with file.open() as content:
            return [chunks], parquet.read(content, chunks.append, None, slice(self.start, self.end), self.as_text)

    @staticmethod
    def revised(portions: Sequence["_Slice"], outcomes: Sequence[Reading]) -> Sequence[Portion]:
        native = [set(reading.native) for reading in outcomes]
        mixed = set.union(*native) - set.intersection(*native)
        return [replace(own, as_text=own.as_text | (mixed & has)) for own, has in zip(portions, native, strict=True)]

    @staticmethod
    def settled(outcomes: Sequence[Reading]) -> Settled:
        *shifts, rows = pl.Series([0, *(reading.rows for reading in outcomes)]).cum_sum()
        return [(outcomes[0].model_copy(update={"rows": rows, "estimate": rows}), shifts)]


def portions_of(source: Source, file: File, size: int) -> Sequence[Portion]:
    """Of about so many bytes, if the file is of a kind that can be cut."""
    if source.options.is_database or (whole := file.status().size) <= size:
        return [Portion()]
    with file.open() as content:
        if files.is_packed(content) or (file.listed and files.is_read_from_disk(content)):  # which is fetched whole
            return [Portion()]
        start = next(source.read(file, lambda _: None, most=1))
        if start.format == "Parquet" and (rows := start.estimate):
            step = rows * size // whole + 1
            return [_Slice(first, first + step) for first in range(0, rows, step)]
        return (start.format == "delimited" and _stretches(content, source, whole, size)) or [Portion()]


def _stretches(content: IO[bytes], source: Source, whole: int, size: int) -> list[_Stretch]:
    text = Text(content, source.options.encoding)
    dialect = sniff(delimited.start_of(text, source.options.quotes), source.options)
    if dialect.separator == ONE_COLUMN or dialect.layout.area.last_row or not _has_plain_line_ends(text.encoding):
        return []
    if b"\n" not in text.first:
        return []
    content.seek(0)
    for _ in range(dialect.above.count("\n")):
        content.readline()
    edges = [0, *range(content.tell() + size, whole, size), whole]
    return [_Stretch(dialect, start, end, is_last=end == whole) for start, end in pairwise(edges)]


def _line_start(content: IO[bytes], place: int) -> int:
    """The first at or after this place."""
    return content.seek(place - 1) + len(content.readline()) if place else 0


def _has_plain_line_ends(encoding: str) -> bool:
    """Whether text can be decoded from the start of any line."""
    has_modes = any(name in encoding.lower() for name in ("2022", "utf-7", "hz"))
    return not has_modes and "\n\n".encode(encoding.removesuffix("-sig")) == b"\n\n"
