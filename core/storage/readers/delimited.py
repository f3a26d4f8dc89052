"""Delimited text.

Polars parses every block, but loses rows or characters to a stray quote without a word. So each block is checked first,
and its odd rows are written again with proper quotes.
"""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from ...table import ROW
from .dialects import ONE_COLUMN, Dialect
from .gathering import Gathering
from .quoting import Quoting
from .reading import Keep, Mishap, Reading, check_width, field, numbered
from .text import LONGEST_LINE, Text

_LINE = pl.col("line")


def parse(block: bytes, separator: str, width: int, *, quotes: bool = True) -> pl.DataFrame:
    """Rows that are written by the book. Short ones are padded, and a long one raises."""
    names = list(map(field, range(width)))
    return pl.read_csv(
        separator.join(["_"] * width).encode() + b"\n" + block,  # else a blank or an odd first row misleads Polars
        separator=separator,
        has_header=False,
        schema=dict.fromkeys(names, pl.String),
        quote_char='"' if quotes else None,
        null_values=[""],
    ).slice(1)


def lines_of(block: bytes) -> pl.LazyFrame:
    return pl.scan_lines(b"_\n" + block).slice(1)


def read(text: Text, dialect: Dialect, keep: Keep, most: int | None) -> Reading:
    layout = dialect.layout
    gathering = Gathering(layout, keep, one_column=dialect.separator == ONE_COLUMN)
    blocks = _Blocks(dialect)
    above = len("".join(dialect.split.written[: layout.rows_above]).encode())
    for block in chain([text.first[above:]], text):
        gathering.add(blocks.cells(block, last=text.ended))
        if gathering.has_enough(most):
            break
    separator = None if dialect.separator == ONE_COLUMN else dialect.separator
    notes = [*dialect.notes, *blocks.notes(), *text.notes]
    found = {"separator": separator, "encoding": text.encoding}
    return gathering.reading("delimited", found, notes, ended=text.ended)


class _Blocks:
    def __init__(self, dialect: Dialect) -> None:
        self._quoting: Quoting = dialect.split.quoting
        self._spaced, self._area = dialect.spaced, dialect.layout.area
        self._next_row = dialect.layout.rows_above + 1
        header = next(iter(dialect.table), [""])
        self._expected = max((i + 1 for i, name in enumerate(header) if name.strip()), default=1)
        self._named = len(header)
        self._width = max(map(len, dialect.table), default=1)
        self._unfinished = b""
        self._short = Mishap("fewer cells than the header, and the rest count as missing")
        self._long = Mishap("more cells than the header, which are kept in added columns")
        self._stray = Mishap("a quote that is not properly closed, which is kept as text")
        self._merged = Mishap("a quoted cell that seems to hold whole rows; if it should not, remove its quotes")

    def notes(self) -> Iterator[str]:
        for mishap in (self._short, self._long, self._stray, self._merged):
            yield from mishap.notes()

    def cells(self, block: bytes, *, last: bool) -> pl.DataFrame:
        block, self._unfinished = self._unfinished + block, b""
        block += b"\n" * (bool(block) and not block.endswith((b"\n", b"\r")))
        rows, quotes, spans_lines = None, True, False
        if b'"' in block or b"\r" in block:
            marked = lines_of(block).filter(_LINE.str.contains_any(['"', "\r"]))
            odd = marked.filter(~_LINE.str.contains(self._quoting.by_the_book)).collect()["line"]
            if len(odd):
                marks = marked.collect()["line"]
                spans_lines = odd.str.contains(f"{self._quoting.unfinished}|\r").any()
                if not marks.str.contains(self._quoting.opens_a_cell).any():
                    quotes = False  # as with 5" pipe in a file that quotes nothing
                elif not marks.str.join("\n").str.contains(self._quoting.by_the_book).item():
                    rows = self._mended(self._rows(block, spans_lines=spans_lines, last=last))
                    block = (rows + "\n").str.join().cast(pl.Binary).item()
        frame = self._parsed(block, quotes=quotes, spans_lines=spans_lines)
        self._report(frame, block, rows, quotes=quotes, spans_lines=spans_lines)
        self._next_row += frame.height
        if self._spaced:
            return frame.with_columns(pl.exclude(ROW, field(0)).str.strip_prefix(" ").replace("", None))
        return frame

    def _rows(self, block: bytes, *, spans_lines: bool, last: bool = True) -> pl.Series:
        """Without their line ends. A row that goes on in the next block is put aside for that."""
        if not spans_lines:
            return lines_of(block).collect()["line"]
        pattern = self._quoting.row if last or len(block) > LONGEST_LINE else self._quoting.row_or_start
        rows = pl.Series([block]).cast(pl.String).str.extract_all(pattern).explode()
        if pattern != self._quoting.row and rows.tail(1).str.contains(self._quoting.unfinished).item():
            rows, self._unfinished = rows.head(-1), rows[-1].encode()
        return rows.str.strip_chars_end("\r\n")

    def _mended(self, rows: pl.Series) -> pl.Series:
        places = (~rows.str.contains(self._quoting.by_the_book)).arg_true()
        cut = list(map(self._quoting.split, rows.gather(places)))
        self._note(
            self._stray, places.filter(pl.Series([stray for _, stray in cut], dtype=pl.Boolean)) + self._next_row
        )
        between = f'"{self._quoting.separator}"'
        mended = ['"' + between.join([cell.replace('"', '""') for cell in cells]) + '"' for cells, _ in cut]
        return rows.scatter(places, pl.Series(mended, dtype=pl.String))

    def _widths(self, rows: pl.Series, *, quotes: bool) -> pl.Series:
        bare = _LINE.str.replace_all(self._quoting.quoted, "") if quotes else _LINE
        counts = bare.str.count_matches(self._quoting.separator, literal=True) + 1
        return rows.to_frame("line").lazy().select(counts).collect().to_series()

    def _parsed(self, block: bytes, *, quotes: bool, spans_lines: bool) -> pl.DataFrame:
        check_width(self._width)
        try:
            frame = parse(block, self._quoting.separator, self._width, quotes=quotes)
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):  # a row is longer than any so far
            self._width = max(self._widths(self._rows(block, spans_lines=spans_lines), quotes=quotes))
            check_width(self._width)
            frame = parse(block, self._quoting.separator, self._width, quotes=quotes)
        return numbered(frame, self._next_row)

    def _report(
        self, frame: pl.DataFrame, block: bytes, rows: pl.Series | None, *, quotes: bool, spans_lines: bool
    ) -> None:
        cells = [pl.col(field(position)) for position in range(self._width)]
        if extra := cells[self._named :]:
            self._note(self._long, frame.filter(pl.any_horizontal(cell.is_not_null() for cell in extra))[ROW])
        if self._expected > 1 and (lacking := frame[field(self._expected - 1)]).has_nulls():
            rows = self._rows(block, spans_lines=spans_lines) if rows is None else rows
            places = lacking.is_null().arg_true()
            suspects = rows.gather(places)
            is_blank = suspects.str.strip_chars(f' \t"{self._quoting.separator}') == ""
            is_short = self._widths(suspects, quotes=quotes) < self._expected
            self._note(self._short, places.filter(is_short & ~is_blank) + self._next_row)
        if spans_lines and self._named > 1:
            # Two stray quotes in one column make a well-formed cell of all that is between them.
            mark = self._quoting.mark
            merged = (
                (cell.str.count_matches(mark) == cell.str.count_matches("\n") * (self._named - 1))
                & ~cell.str.contains(f"{mark} ")
                & cell.str.contains("\n", literal=True)
                for cell in cells
            )
            tall = frame.lazy().filter(pl.any_horizontal(cell.str.contains("\n", literal=True) for cell in cells))
            self._note(self._merged, tall.collect().filter(pl.any_horizontal(merged))[ROW])

    def _note(self, mishap: Mishap, rows: pl.Series) -> None:
        mishap.add(rows.filter(rows <= self._area.last_row) if self._area.last_row else rows)
