"""Delimited text.

Polars is fastest, but loses rows or characters to a stray quote without a word. So it reads only files whose lines have
been checked to be well-formed rows; the `csv` module reads the rest.
"""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import chardet
import polars as pl

from ..errors import PrepworkError
from ..table import ROW
from ..wording import counted, listed
from .layout import LOOKED_AT, Layout, Row, blank_rows_note, column_names, filled, find_layout, to_frame, without_blanks
from .source import Head, Reading, ReadOptions, field

LONGEST_CELL = 50_000_000
_HEAD_BYTES = 1 << 25
_SNIFFED_BYTES = 1 << 20
_SEPARATORS = "\t;|,"  # on a tie the comma loses, since it is common inside values
_ONE_COLUMN = "\x1f"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")

csv.field_size_limit(LONGEST_CELL)


@dataclass(frozen=True)
class _Dialect:
    encoding: str
    separator: str
    layout: Layout
    spaced: bool = False  # a space follows every separator, and belongs to it
    ends_full: bool = False  # every row so far has its last cell

    @property
    def found(self) -> ReadOptions:
        separator = None if self.separator == _ONE_COLUMN else self.separator
        return ReadOptions(separator=separator, encoding=self.encoding, header_row=self.layout.header_row)


class _Rows:
    """Rows as the `csv` module reads them, except that a quote that is never properly closed swallows nothing."""

    def __init__(self, lines: Iterable[str], separator: str) -> None:
        self._lines, self._separator = iter(lines), separator
        self._again: deque[str] = deque()
        self._of_this_row: list[str] = []
        self.stray_quotes: list[int] = []
        self.widths: list[int] = []
        self.characters = 0

    def _feed(self) -> Iterator[str]:
        while (line := self._again.popleft() if self._again else next(self._lines, None)) is not None:
            self._of_this_row.append(line)
            yield line

    def __iter__(self) -> Iterator[Row]:
        reader = csv.reader(self._feed(), delimiter=self._separator, strict=True)
        while True:
            self._of_this_row.clear()
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error:
                self._again.extendleft(reversed(self._of_this_row[1:]))
                del self._of_this_row[1:]
                row = self._split(self._of_this_row[0].rstrip("\r\n"))
                self.stray_quotes.append(len(self.widths) + 1)
                reader = csv.reader(self._feed(), delimiter=self._separator, strict=True)
            if len(self._of_this_row) == 1 and f'{self._separator} "' in self._of_this_row[0]:
                row = self._split(self._of_this_row[0].rstrip("\r\n"))
            if len(row) == 1 and self._separator != _ONE_COLUMN and row[0].isspace():
                row = []
            self.widths.append(len(row) if any(row) else 0)
            self.characters += sum(map(len, self._of_this_row))
            yield row

    def _split(self, line: str) -> list[str]:
        """A field is unquoted only if it is well formed, spaces before it aside; any other keeps its quotes as text."""
        separator = re.escape(self._separator)
        fields = re.findall(rf'(?: *"((?:[^"]|"")*)"|([^{separator}]*)){separator}', line + self._separator)
        return [quoted.replace('""', '"') or bare for quoted, bare in fields]


def _encoding(data: bytes, options: ReadOptions) -> str:
    if options.encoding:
        return options.encoding
    era = chardet.EncodingEra.MODERN_WEB
    detected = chardet.detect(data, encoding_era=era, max_bytes=len(data) or 1, compat_names=False)
    if detected["encoding"] is None:
        raise PrepworkError("it is neither delimited text nor an Excel workbook.")
    return detected["encoding"]


def _lines(data: bytes, encoding: str, errors: str = "strict") -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig" if encoding in _UNICODE[:2] else encoding, errors, newline="")


def _sniff(data: bytes, options: ReadOptions) -> _Dialect:
    encoding = _encoding(data, options)
    lines = list(_lines(data[:_SNIFFED_BYTES], encoding, errors="replace"))
    if len(data) > _SNIFFED_BYTES and len(lines) > 1:
        lines.pop()
    declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
    candidates = options.separator or (declared and declared[1]) or _SEPARATORS
    looked_at = LOOKED_AT + (options.header_row or 0)
    separator = max(candidates, key=lambda separator: _regularity(lines, separator))
    layout = find_layout(list(islice(_Rows(lines, separator), looked_at)), options.header_row)
    if len(candidates) > 1 and (len(layout.names) == 1 or not _regularity(lines, separator)[-1]):
        separator = _ONE_COLUMN
        layout = find_layout(list(islice(_Rows(lines, separator), looked_at)), options.header_row)
    rows = [
        row
        for row in islice(_Rows(lines, separator), layout.header_row - 1 if layout.header_row else 0, looked_at)
        if filled(row)
    ]
    spaced = len(rows) > 1 and all(row[1:] and all(cell[:1] in ("", " ") for cell in row[1:]) for row in rows)
    return _Dialect(encoding, separator, layout, spaced and all(rows[0]), all(row[-1] for row in rows))


def _regularity(lines: list[str], separator: str) -> tuple[bool, bool, float]:
    """Whether quotes make sense, whether every row is split, and the share of rows with the commonest width."""
    rows = _Rows(lines, separator)
    widths = [len(row) for row in islice(rows, LOOKED_AT) if filled(row)]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return False, False, 0
    return len(rows.stray_quotes) * 2 < len(widths), split.total() == len(widths), max(split.values()) / len(widths)


def _read(
    data: bytes, dialect: _Dialect, options: ReadOptions, most: int | None
) -> tuple[Reading, pl.DataFrame, _Rows]:
    layout = dialect.layout
    rows = _Rows(_lines(data, dialect.encoding), dialect.separator)
    cells = ([*row[:1], *(cell.removeprefix(" ") for cell in row[1:])] for row in rows) if dialect.spaced else rows
    try:
        frame = to_frame(islice(cells, most and most + layout.header_row), layout)
    except UnicodeError as error:
        raise PrepworkError(
            f"it is not {dialect.encoding} text after row {len(rows.widths):,}. Set the encoding."
        ) from error
    notes = [*layout.notes, *blank_rows_note(frame[ROW], layout), *_irregular_rows(rows, layout, frame.width - 1)]
    if dialect.encoding not in _UNICODE and not options.encoding:
        notes.append(f"it is not UTF-8, and was read as {dialect.encoding}. If accents look wrong, set the encoding.")
    names = column_names(layout, frame.width - 1)
    return Reading(names=names, rows=frame.height, found=dialect.found, notes=notes), frame, rows


def _irregular_rows(rows: _Rows, layout: Layout, width: int) -> Iterator[str]:
    widths = list(islice(enumerate(rows.widths, start=1), layout.header_row, None))
    expected = min(len(layout.names), width) or next((count for _, count in widths if count), 0)
    problems = {
        "fewer cells than the header, and the rest count as missing": [row for row, n in widths if 0 < n < expected],
        "more cells than the header, which are kept in added columns": [
            row for row, n in widths if n > len(layout.names or range(expected)) and width > expected
        ],
        "a quote that is not properly closed, which is kept as text": rows.stray_quotes,
    }
    for problem, numbers in problems.items():
        if numbers:
            yield f"{counted(len(numbers), 'row has', 'rows have')} {problem}: row {listed(numbers)}."


def _start(path: Path, size: int) -> tuple[bytes, bool]:
    with path.open("rb") as file:
        return file.read(size), not file.read(1)


def read_head(path: Path, options: ReadOptions, most: int) -> Head:
    data, whole = _start(path, _HEAD_BYTES)
    dialect = _sniff(data, options)
    if not whole:  # stop at a line's end, not inside a character
        text = data.decode("utf-8" if dialect.encoding in _UNICODE[:3] else dialect.encoding, errors="ignore")
        data = text[: max(text.rfind("\n"), text.rfind("\r")) + 1].encode(dialect.encoding.replace("ascii", "utf-8"))
    reading, frame, rows = _read(data, dialect, options, most + 1)
    if whole and len(rows.widths) <= most + dialect.layout.header_row:
        return Head(reading, frame, complete=True)
    bytes_per_character = 2 if dialect.encoding.startswith("utf-16") else 1
    estimate = round(frame.height * path.stat().st_size / (rows.characters * bytes_per_character))
    return Head(reading.model_copy(update={"rows": max(estimate, frame.height)}), frame.head(most), complete=False)


def stage(path: Path, options: ReadOptions, target: Path) -> Reading:
    """Parse the whole file into an Arrow file."""
    data, whole = _start(path, _SNIFFED_BYTES + 1)
    if not whole and options.encoding in (None, "utf-8"):
        as_utf8 = _sniff(data, options.model_copy(update={"encoding": "utf-8"}))
        if reading := _stage_with_polars(path, as_utf8, target):
            return reading
    data = path.read_bytes()  # all of it, since its first accent may be on its last line
    dialect = _sniff(data, options)
    reading, frame, _ = _read(data, dialect, options, None)
    frame.write_ipc(target)
    return reading


def _stage_with_polars(path: Path, dialect: _Dialect, target: Path) -> Reading | None:
    """Polars refuses a long row, and pads a short or blank one. So if the last column comes out full, a line with no
    quote cannot have been misread, and only the others need checking."""
    layout, width = dialect.layout, len(dialect.layout.names)
    if dialect.spaced or width < 2 or not layout.names[-1].strip():
        return None
    frame = pl.scan_csv(
        path,
        glob=False,
        has_header=False,
        skip_lines=layout.header_row,
        separator=dialect.separator,
        schema={field(position): pl.String for position in range(width)},
        null_values=[""],
        row_index_name=ROW,
        row_index_offset=layout.header_row + 1,
    )
    try:
        if not _lines_are_rows(path, dialect):
            return None
        (frame if dialect.ends_full else without_blanks(frame, width)).sink_ipc(target, compression="uncompressed")
    except pl.exceptions.PolarsError:  # a long row, not UTF-8, or too wide for one expression
        return None
    staged = pl.scan_ipc(target, glob=False)
    rows, gaps = staged.select(pl.len(), pl.col(field(width - 1)).null_count()).collect().row(0)
    if dialect.ends_full and gaps:
        return _stage_with_polars(path, replace(dialect, ends_full=False), target)
    blanks = [] if dialect.ends_full else blank_rows_note(staged.select(ROW).collect()[ROW], layout)
    return Reading(names=column_names(layout, width), rows=rows, found=dialect.found, notes=[*layout.notes, *blanks])


def _lines_are_rows(path: Path, dialect: _Dialect) -> bool:
    """Whether each line is one well-formed row of the header's width, or a blank."""
    separator, header_row = f"\\x{ord(dialect.separator):02x}", dialect.layout.header_row
    cell = rf'(?:[^"{separator}\r\x00]*|"(?:[^"\r\x00]|"")*")'
    line, lines = pl.col("line"), pl.scan_lines(path, glob=False).slice(header_row - 1)
    # A title that spans lines would put the count of lines out of step with that of rows.
    above = pl.scan_lines(path, glob=False).head(header_row - 1)
    if dialect.ends_full:
        lines = lines.filter(line.str.contains_any(['"', "\r", "\0"]))
    checks = ((above, "*"), (lines, f"{{{len(dialect.layout.names) - 1}}}"))
    return all(
        part.select(line.str.contains(rf"^\ufeff?(?:{cell}(?:{separator}{cell}){times})?$").all()).collect().item()
        for part, times in checks[header_row == 1 :]
    )
