"""From rows of cells to a table: which row is the header, and what the columns are called."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from statistics import mode

import polars as pl

from ..errors import PrepworkError
from ..matching import distinct_names
from ..table import ROW
from ..table.table import MOST_COLUMNS
from ..wording import counted, listed
from .source import NO_HEADER, field

Row = Sequence[str]

LOOKED_AT = 200
_BATCH = 20_000
_NUMBER = re.compile(r"[-+(]?[$€£]?[-+]?[0-9]*[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?[%)]?")
_DATE = re.compile(r"[0-9]{1,4}[-/.](?:[0-9]{1,2}|[A-Za-z]{3})[-/.][0-9]{2,4}(?:[T ].*)?")


@dataclass(frozen=True)
class Layout:
    header_row: int  # from 1, or NO_HEADER
    names: Row
    notes: tuple[str, ...] = ()


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _sort_of(cell: str) -> str:
    cell = cell.strip()
    return "" if not cell else "date" if _DATE.fullmatch(cell) else "number" if _NUMBER.fullmatch(cell) else "text"


def _contrast(row: Row, below: Sequence[Row]) -> tuple[list[str], int]:
    """Over columns of numbers or dates: the row's cells that are of the same sort, and how many are of another."""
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
    if all(cell.isdecimal() and len(cell) < 5 for cell in alike):  # years and counting numbers are common as names
        numbers = [int(cell) for cell in alike]
        counting = len(numbers) > 2 and all(b - a == 1 for a, b in pairwise(numbers))
        years = all(1900 <= number <= 2100 for number in numbers) and len(set(numbers)) == len(numbers)
        if counting or (years and not any(cell in other for other in below for cell in alike)):
            alike = []
    columns = zip_longest(row, *(other for other in below if other != row), fillvalue="")
    recurs = len(row) > 1 and any(len(cell.strip()) > 2 and column.count(cell) > 2 for cell, *column in columns)
    return len(alike) > unlike * 4 or (recurs and not unlike)


def _first_table_row(rows: Sequence[Row]) -> int:
    """The first row, unless what follows shows that it is a title. A row as wide as the table never is."""
    places = [place for place, row in enumerate(rows) if filled(row)]
    usual = sorted(filled(rows[place]) for place in places)[len(places) * 3 // 4]
    length = mode(len(rows[place]) for place in places)
    for count, place in enumerate(places[:30]):
        row, above = rows[place], [rows[other] for other in places[:count]]
        if filled(row) * 2 <= usual:
            continue
        alike, unlike = _contrast(row, rows[place + 1 :])
        heads_columns = unlike and not alike
        set_apart = above and (not filled(rows[place - 1]) or len(above[-1]) != len(row))
        if above and all(filled(title) * 2 <= usual for title in above):
            lone_titles = usual > 2 and all(filled(title) == 1 for title in above) and not alike
            return place if heads_columns or lone_titles or (set_apart and filled(above[0]) == 1) else places[0]
        if set_apart and heads_columns:
            return place
        if filled(row) >= usual and len(row) == length:
            break
    return places[0]


def find_layout(rows: Sequence[Row], header_row: int | None) -> Layout:
    """`rows` are the first ones, blank ones included."""
    if not any(map(filled, rows)):
        raise PrepworkError("it is empty.")
    if header_row is not None:
        if header_row > len(rows):
            raise PrepworkError(f"it has no row {header_row} to take the header from.")
        return Layout(header_row, rows[header_row - 1] if header_row else ())
    place = _first_table_row(rows)
    titles = [" ".join(filter(None, map(str.strip, row)))[:60] for row in rows[:place] if filled(row)]
    if titles:
        shown = listed((f'"{title}"' for title in titles), most=3)
        return Layout(place + 1, rows[place], (f"row {place + 1} is taken as the header. Skipped above it: {shown}.",))
    if _is_data(rows[place], rows[place + 1 :]):
        note = "the first row looks like data, so the columns are numbered. If it is the header, set the header row."
        return Layout(NO_HEADER, (), (note,))
    return Layout(place + 1, rows[place])


def column_names(layout: Layout, width: int) -> list[str]:
    if width > MOST_COLUMNS:
        raise PrepworkError(f"it has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    names = [*layout.names, *[""] * width][:width]
    return distinct_names([name.strip() or f"column{place}" for place, name in enumerate(names, start=1)], "{}_{}", 2)


def to_frame(rows: Iterable[Row], layout: Layout) -> pl.DataFrame:
    """The rows below the header, each with its number. Short rows are padded, and long ones add columns."""
    rows, first = islice(rows, layout.header_row, None), layout.header_row + 1
    parts = [pl.DataFrame(schema={ROW: pl.Int64} | {field(i): pl.String for i in range(len(layout.names))})]
    while batch := list(islice(rows, _BATCH)):
        column_names(layout, max(map(len, batch)))  # refuses a width past the limit
        columns = (
            pl.Series(field(i), cells, pl.String).replace("", None) for i, cells in enumerate(zip_longest(*batch))
        )
        parts.append(pl.DataFrame([pl.int_range(first, first + len(batch), eager=True).alias(ROW), *columns]))
        first += len(batch)
    frame = without_blanks(pl.concat(parts, how="diagonal").lazy(), max(part.width for part in parts) - 1).collect()
    # A separator at the end of each line, or formatting beside a sheet's table, makes no column.
    unused = [
        not "".join(layout.names[i : i + 1]).strip() and frame[field(i)].null_count() == frame.height
        for i in range(frame.width - 1)
    ]
    width = max((i + 1 for i, empty in enumerate(unused) if not empty), default=1)
    return frame.select(ROW, *map(field, range(width)))


def without_blanks(frame: pl.LazyFrame, width: int) -> pl.LazyFrame:
    """A row with no value at all is no row. In a single column, it is a missing value."""
    cells = [pl.col(field(position)) for position in range(width)]
    if width == 1:
        return frame.filter(pl.col(ROW) <= pl.col(ROW).filter(cells[0].is_not_null()).max())
    return frame.filter(pl.any_horizontal(cell.is_not_null() for cell in cells))


def blank_rows_note(numbers: pl.Series, layout: Layout) -> list[str]:
    """From the numbers of the rows that were kept."""
    previous = numbers.shift(fill_value=layout.header_row)
    gaps = (previous + 1).filter(numbers - previous > 1)
    if gaps.is_empty():
        return []
    blank = numbers[-1] - layout.header_row - len(numbers)
    return [f"{counted(blank, 'blank row')} left out, at row {listed(gaps.head(100))}."]
