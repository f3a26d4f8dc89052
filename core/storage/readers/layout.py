"""From the first rows of cells to a table's outline: which rows are the header, and what they call the columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import mode

from ...errors import PrepworkError
from ...table.headings import joined
from ...wording import listed
from ..options import NO_HEADER, Area, ReadOptions

Row = Sequence[str]

_LOOKED_AT = 200
_DECIMAL_COMMA = re.compile(r"\W*(?:[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})|[0-9]{1,3}(?:\.[0-9]{3})+,[0-9]+)\W*")
_DECIMAL_POINT = re.compile(r"\W*(?:[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})|[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]+)\W*")
_NUMBER = re.compile(r"[-+(]?[$€£]?[-+]?[0-9]*[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?[%)]?")
_DATE = re.compile(r"[0-9]{1,4}[-/.](?:[0-9]{1,2}|[A-Za-z]{3})[-/.][0-9]{2,4}(?:[T ].*)?")
_SORTS = {
    "date": _DATE,
    "number": _NUMBER,
    "email": re.compile(r"[^@\s]+@[^@\s]+\.\w+"),
    "code": re.compile(r"[A-Z]{1,4}-?(?!19|20)[0-9]{3,}"),
}


@dataclass(frozen=True)
class Layout:
    area: Area
    header_row: int  # from 1, or NO_HEADER
    header_rows: int
    names: Row
    title: str
    decimal: str | None  # the mark that its first numbers show
    notes: tuple[str, ...]
    keeps_blanks: bool

    @property
    def rows_above(self) -> int:
        """Above the first row of data."""
        return self.header_row + self.header_rows - 1 if self.header_row else self.area.first_row - 1


def rows_needed(options: ReadOptions) -> int:
    return _LOOKED_AT + max(options.header_row or 0, Area.of(options.range).first_row)


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _sort_of(cell: str) -> str:
    cell = cell.strip()
    return next((sort for sort, form in _SORTS.items() if form.fullmatch(cell)), "text") if cell else ""


def _contrast(row: Row, below: Sequence[Row]) -> tuple[list[str], int]:
    """Over columns of numbers, dates or codes: the row's cells of the same sort, and how many are of another."""
    alike, unlike = [], 0
    for cell, *column in zip_longest(row, *below[:50], fillvalue=""):
        sorts = [sort for sort in map(_sort_of, column) if sort]
        usual = max(sorted(set(sorts)), key=sorts.count, default="text")
        if usual != "text" and sorts.count(usual) >= 0.8 * len(sorts) and cell.strip():
            if _sort_of(cell) == usual:
                alike.append(cell.strip())
            else:
                unlike += 1
    return alike, unlike


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    alike, unlike = _contrast(row, below)
    among_years = any(
        cell in alike and len(column) > 1 and all(re.fullmatch(r"(19|20)\d\d", other) for other in column)
        for cell, *column in zip_longest(row, *below[:50], fillvalue="")
    )
    if not among_years and all(
        cell.isdecimal() and len(cell) < 5 for cell in alike
    ):  # years and counting numbers are common as names
        numbers = [int(cell) for cell in alike]
        counting = len(numbers) > 2 and all(b - a == 1 for a, b in pairwise(numbers))
        years = all(1900 <= number <= 2100 for number in numbers) and len(set(numbers)) == len(numbers)
        if counting or (years and not any(cell in other for other in below for cell in alike)):
            alike = []
    columns = zip_longest(row, *(other for other in below if other != row), fillvalue="")
    again = [column.count(cell) for cell, *column in columns if len(cell.strip()) > 2 and cell in column]
    recurs = len(row) > 1 and (len(again) > max(1, len(row) / 2) or max(again, default=0) > 2)
    return len(alike) > unlike * 4 or (recurs and not unlike)


def _is_label(row: Row) -> bool:
    """Such as `Account:, 12345`, which is no header although it may be as wide as one."""
    return filled(row) == 2 and row[0].rstrip().endswith(":") and not row[1].rstrip().endswith(":")


def _first_table_row(rows: Sequence[Row]) -> int:
    """The first row, unless what follows shows that it is a title."""
    places = [place for place, row in enumerate(rows) if filled(row)]
    usual = sorted(filled(rows[place]) for place in places)[len(places) * 3 // 4]
    length = mode(len(rows[place]) for place in places)
    for count, place in enumerate(places[:30]):
        row, above = rows[place], [rows[other] for other in places[:count]]
        if filled(row) * 2 <= usual:
            continue
        alike, unlike = _contrast(row, rows[place + 1 :])
        heads_columns = unlike and not alike
        set_apart = above and (not filled(rows[place - 1]) or len(above[-1]) != len(row) or _is_label(above[-1]))
        if above and all(filled(title) * 2 <= usual for title in above):
            lone_titles = usual > 2 and all(filled(title) == 1 for title in above) and not alike
            return place if heads_columns or lone_titles or (set_apart and filled(above[0]) == 1) else places[0]
        if set_apart and heads_columns:
            return place
        if filled(row) >= usual and len(row) == length and not _is_label(row):
            break
    return places[0]


def find_layout(rows: Sequence[Row], options: ReadOptions) -> Layout:
    """`rows` are the first ones, blank ones included."""
    area, height = Area.of(options.range), options.header_rows or 1
    inside = [row[area.first_column : area.end_column] for row in rows[area.first_row - 1 : area.last_row]]
    rows = [*[()] * (area.first_row - 1), *inside]
    if not any(map(filled, rows)):
        raise PrepworkError(f"it has nothing in the range {options.range}." if options.range else "it is empty.")
    header_row, notes = options.header_row, []
    if header_row is None:
        header_row = _header_row(rows, height, is_there=options.header_rows is not None)
    if header_row and header_row + height - 1 > len(rows):
        raise PrepworkError(f"it has no row {header_row + height - 1} to take the header from.")
    above = rows[: max(header_row - 1, 0)]
    titles = [" ".join(filter(None, map(str.strip, row))) for row in above if filled(row) and row[0][:4] != "sep="]
    if options.header_row is None and titles and not options.keep_title:
        shown = listed((f'"{title[:60]}"' for title in titles), most=3)
        notes.append(f"row {header_row} is taken as the header. Skipped above it: {shown}.")
    if options.header_row is None and header_row == NO_HEADER:
        notes.append(
            "the first row looks like data, so the columns are numbered. If it is the header, set the header row."
        )
    names = joined(rows[header_row - 1 : header_row - 1 + height]) if header_row else ()
    return Layout(
        area,
        header_row,
        height,
        names,
        "\n".join(titles),
        _decimal_mark(rows[header_row:]),
        tuple(notes),
        options.keep_blank_rows,
    )


def _header_row(rows: Sequence[Row], height: int, *, is_there: bool) -> int:
    place = _first_table_row(rows)
    top = place
    while top > max(place - height + 1, 0) and filled(rows[top - 1]):  # a sparse upper row looks like a title
        top -= 1
    has_title = any(map(filled, rows[:place]))
    return top + 1 if has_title or is_there or not _is_data(rows[place], rows[place + 1 :]) else NO_HEADER


def _decimal_mark(rows: Sequence[Row]) -> str | None:
    cells = [cell for row in rows for cell in row[:200] if len(cell) < 30]
    commas = sum(bool(_DECIMAL_COMMA.fullmatch(cell)) for cell in cells if "," in cell)
    points = sum(bool(_DECIMAL_POINT.fullmatch(cell)) for cell in cells if "." in cell)
    return "," if commas > points else "." if points else None
