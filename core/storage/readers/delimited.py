"""Delimited text.

Polars parses every block, but loses rows or characters to a stray quote without a word. So each block is first made
to go by the book, while the one before is being parsed.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

import polars as pl

from ...table import ROW
from .dialects import ONE_COLUMN, Dialect
from .gathering import Gathering
from .quoting import Block, Quoting
from .reading import Keep, Mishap, Reading, check_width, field, numbered
from .text import LONGEST_LINE, Text

WORTH_A_GLANCE = 500_000  # bytes; for fewer, importing NumPy would take longer than it saves

_HIDDEN = "\ufdd0"  # reserved for a program's own use
_LINE = pl.col("line")


def parse(block: bytes, separator: str, width: int) -> pl.DataFrame:
    """Rows that are written by the book. Short ones are padded, and a long one raises."""
    first = block[: block.find(b"\n")]
    # Polars takes the width from the first row, and a first byte such as x for a sign of compression.
    is_plain = first.count(separator.encode()) == width - 1 and b'"' not in first and _starts_plainly(first)
    return pl.read_csv(
        block if is_plain else separator.join(["_"] * width).encode() + b"\n" + block,
        separator=separator,
        has_header=False,
        schema=dict.fromkeys(map(field, range(width)), pl.String),
        null_values=[""],
    ).slice(0 if is_plain else 1)


def _starts_plainly(block: bytes) -> bool:
    return block[:1].isalnum() and block[:1] != b"x"


def lines_of(block: bytes) -> pl.DataFrame:
    return pl.read_lines(block) if _starts_plainly(block) else pl.read_lines(b"_\n" + block).slice(1)


def masking(quotes: str) -> Callable[[bytes], bytes]:
    """Hides the quotes that are text in a file with another way of quoting than the usual one."""
    if quotes == "backslash":
        return lambda data: b"\\".join(part.replace(b'\\"', _HIDDEN.encode()) for part in data.split(b"\\\\"))
    return lambda data: data.replace(b'"', _HIDDEN.encode()) if quotes == "none" else data


def start_of(text: Text, quotes: str) -> str:
    """From which the dialect is told."""
    return masking(quotes)(text.first[: 1 << 22]).decode(errors="ignore")


def read(text: Text, dialect: Dialect, quotes: str, keep: Keep, most: int | None) -> Reading:
    rows = Rows(dialect, quotes)
    rows.read(text, keep, most)
    return rows.reading(text.encoding, text.notes, ended=text.ended)


class Rows:
    """Those of a file, or of a stretch of it. They are handed over, and only what is to be said of them stays here."""

    def __init__(self, dialect: Dialect, quotes: str, rest: bytes = b"") -> None:
        self._dialect, self._quotes, self._cells = dialect, quotes, _Cells(dialect)
        self._gathering = Gathering(dialect.layout, one_column=dialect.separator == ONE_COLUMN)
        self.rest = rest  # the start of a row that goes on in the next block

    def read(self, text: Text, keep: Keep, most: int | None, *, starts: bool = True, ends: bool = True) -> None:
        """`starts` and `ends` say whether the file does so where the text does."""
        dialect, mask = self._dialect, masking(self._quotes)
        above = len(dialect.above.encode()) if starts else 0
        shown = pl.exclude(ROW).str.replace_all(_HIDDEN, '"', literal=True)

        def unmasked(chunk: pl.DataFrame) -> None:
            keep(chunk if self._quotes == "double" else chunk.with_columns(shown))

        with ThreadPoolExecutor(1) as parser:
            parsing: Future[None] | None = None
            for data in chain([mask(text.first)[above:]], map(mask, text)):
                is_last = (ends and text.ended) or len(self.rest) > LONGEST_LINE
                block = _by_the_book(self.rest + data, dialect.split.quoting, last=is_last)
                self.rest = block.rest
                if parsing:
                    parsing.result()
                parsing = parser.submit(lambda block: self._gathering.add(self._cells.of(block), unmasked), block)
                if most is not None or dialect.layout.area.last_row:
                    parsing.result()
                    if self._gathering.has_enough(most):
                        break
        if parsing:
            parsing.result()

    def extend(self, later: "Rows") -> int:
        """By the next stretch. Returns what its rows' numbers lack."""
        shift = self._cells.extend(later._cells)
        self._gathering.extend(later._gathering, shift)
        return shift

    def reading(self, encoding: str, notes: list[str], *, ended: bool = True) -> Reading:
        dialect = self._dialect
        found = {"separator": None if dialect.separator == ONE_COLUMN else dialect.separator, "encoding": encoding}
        made = self._gathering.reading("delimited", found, [*dialect.notes, *self._cells.notes(), *notes], ended=ended)
        if self._quotes != "double":
            made.names = [name.replace(_HIDDEN, '"') for name in made.names]
        return made


def _by_the_book(data: bytes, quoting: Quoting, *, last: bool) -> Block:
    data += b"\n" * (bool(data) and not data.endswith((b"\n", b"\r")))
    if b'"' not in data and b"\r" not in data:
        return Block(data)
    if len(data) > WORTH_A_GLANCE:
        from .glance import glance

        if (seen := glance(data, quoting.separator)) and not (last and seen.rest):
            return seen
    rows, rest = _rows(data, quoting.row if last else quoting.row_or_start), b""
    if not last and rows.tail(1).str.contains(quoting.unfinished).item():
        rows, rest = rows.head(-1), rows[-1].encode()
    rows = rows.str.strip_chars_end("\r\n")
    places = (~rows.str.contains(quoting.by_the_book)).arg_true()
    cut, between = list(map(quoting.split, rows.gather(places))), f'"{quoting.separator}"'
    mended = ['"' + between.join([cell.replace('"', '""') for cell in cells]) + '"' for cells, _ in cut]
    data = (rows.scatter(places, pl.Series(mended, dtype=pl.String)) + "\n").str.join().cast(pl.Binary).item()
    unclosed = [place for place, (_, stray) in zip(places, cut, strict=True) if stray]
    return Block(data, rest, len(data) if data.count(b"\n") > len(rows) else 0, unclosed)


def _rows(data: bytes, pattern: str) -> pl.Series:
    return pl.Series("line", [data]).cast(pl.String).str.extract_all(pattern).explode()


class _Cells:
    """Parses one block after another, and keeps track of the rows that are not as the header has it."""

    def __init__(self, dialect: Dialect) -> None:
        self._quoting, self._spaced, self._area = dialect.split.quoting, dialect.spaced, dialect.layout.area
        self._first_row = self._next_row = dialect.layout.rows_above + 1
        header = next(iter(dialect.table), [""])
        self._named = len(header)
        self._expected = max((i + 1 for i, name in enumerate(header) if name.strip()), default=1)
        self._width = max(map(len, dialect.table), default=1)
        self._short = Mishap("fewer cells than the header, and the rest count as missing")
        self._long = Mishap("more cells than the header, which are kept in added columns")
        self._stray = Mishap("a quote that is not properly closed, which is kept as text")
        self._merged = Mishap(
            "a quoted cell that seems to hold whole rows; if it should not, read quotes as plain text"
        )

        self._mishaps = self._short, self._long, self._stray, self._merged

    def notes(self) -> Iterator[str]:
        for mishap in self._mishaps:
            yield from mishap.notes()

    def extend(self, later: "_Cells") -> int:
        shift = self._next_row - later._first_row
        for own, theirs in zip(self._mishaps, later._mishaps, strict=True):
            own.extend(theirs, shift)
        self._next_row = later._next_row + shift
        return shift

    def of(self, block: Block) -> pl.DataFrame:
        frame = numbered(self._parsed(block.data), self._next_row)
        self._note(self._stray, frame[ROW].gather(list(block.unclosed)))
        self._note_widths(frame, block.data)
        if 1 < self._named <= block.longest and block.lines != frame.height:
            self._note_merged(frame)
        self._next_row += frame.height
        if block.stand_in:
            masked = (
                cells.name
                for cells in frame[list(block.masked), 1:]
                if cells.str.contains(block.stand_in, literal=True).any()
            )
            frame = frame.with_columns(pl.col(masked).str.replace_all(block.stand_in, '"', literal=True))
        if self._spaced:
            return frame.with_columns(pl.exclude(ROW, field(0)).str.strip_prefix(" ").replace("", None))
        return frame

    def _parsed(self, data: bytes) -> pl.DataFrame:
        check_width(self._width)
        try:
            return parse(data, self._quoting.separator, self._width)
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):  # a row is longer than any so far
            self._width = max(self._widths(_rows(data, self._quoting.row)))
            check_width(self._width)
            return parse(data, self._quoting.separator, self._width)

    def _widths(self, rows: pl.Series) -> pl.Series:
        counts = _LINE.str.replace_all(self._quoting.quoted, "").str.count_matches(self._quoting.mark) + 1
        return rows.to_frame().lazy().select(counts).collect().to_series()

    def _note_widths(self, frame: pl.DataFrame, data: bytes) -> None:
        beyond = range(self._named, min(self._width, self._area.end_column or self._width))
        if extra := [pl.col(field(position)).is_not_null() for position in beyond]:
            self._note(self._long, frame.select(pl.col(ROW).filter(pl.any_horizontal(extra))).to_series())
        if self._expected > 1 and (last := frame[field(self._expected - 1)]).has_nulls():
            rows = lines_of(data)["line"]
            rows = (rows if len(rows) == frame.height else _rows(data, self._quoting.row)).filter(last.is_null())
            is_blank = rows.str.strip_chars(f' \t\r\n"{self._quoting.separator}') == ""
            is_short = self._widths(rows) < self._expected
            self._note(self._short, frame[ROW].filter(last.is_null()).filter(is_short & ~is_blank))

    def _note_merged(self, frame: pl.DataFrame) -> None:
        """Two stray quotes in one column make a well-formed cell of all that is between them."""
        mark = self._quoting.mark
        for cells in frame[:, 1:]:
            if (tall := cells.str.contains("\n", literal=True)).any():
                texts = cells.filter(tall).str
                is_rows = texts.count_matches(mark) == texts.count_matches("\n") * (self._named - 1)
                self._note(self._merged, frame[ROW].filter(tall).filter(is_rows & ~texts.contains(f"{mark} ")))

    def _note(self, mishap: Mishap, rows: pl.Series) -> None:
        mishap.add(rows.filter(rows <= self._area.last_row) if self._area.last_row else rows)
