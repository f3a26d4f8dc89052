"""What text files and sheets share below the header: the range, blank rows, and columns that hold nothing."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest

import polars as pl

from ...table import ROW
from ..options import ReadOptions
from .layout import Layout, Row, filled
from .reading import CHUNK_ROWS, Keep, Mishap, Reading, check_width, column_names, field, numbered

_FOOTER_ROWS = 4
_TOTAL = re.compile(
    r"(?i)\W*(?:(?:grand|overall) )?(?:totals?|totale|totaal|totalt|sum|summe|suma|gesamt|итого|合計|合计)\W*"
)


class Gathering:
    """A row with no value at all is no row. In a single column it is a missing value, unless only such rows follow."""

    def __init__(self, layout: Layout, *, one_column: bool) -> None:
        self._layout, self._one_column = layout, one_column
        self._width = max((i + 1 for i, name in enumerate(layout.names) if name.strip()), default=1)
        self._rows, self._below = 0, pl.DataFrame()  # the row after the range
        self._header = layout.names[:3] if filled(layout.names[:3]) == len(layout.names[:3]) > 1 else ()
        self._repeated = Mishap("the header again, and is kept as data")
        self._last_filled = layout.rows_above
        self._blank, self._last_rows = Mishap("left out"), pl.DataFrame()

    def has_enough(self, most: int | None) -> bool:
        return bool(self._below.width) or (most is not None and self._rows > most)

    def add_rows(self, rows: Iterable[Row], keep: Keep) -> None:
        """All rows, from the first. Short ones are padded, and long ones add columns."""
        first, last = self._layout.rows_above + 1, self._layout.area.last_row
        rows = islice(rows, first - 1, last and last + 1)
        while batch := list(islice(rows, CHUNK_ROWS)):
            check_width(max(map(len, batch)))
            columns = list(zip_longest(*batch)) or [("",) * len(batch)]
            frame = pl.DataFrame(pl.Series(field(i), c, pl.String).replace("", None) for i, c in enumerate(columns))
            self.add(numbered(frame, first), keep)
            first += len(batch)

    def add(self, frame: pl.DataFrame, keep: Keep) -> None:
        area = self._layout.area
        rows, *cells = frame.get_columns()
        cells = [column.alias(field(i)) for i, column in enumerate(cells[area.first_column : area.end_column])]
        if not cells:
            return
        frame = pl.DataFrame([rows, *cells])
        if area.last_row and frame.height and rows[-1] > area.last_row:
            self._below = frame.filter(pl.col(ROW) == area.last_row + 1)
            frame = frame.filter(pl.col(ROW) <= area.last_row)
        cells = frame.get_columns()[1:]
        frame = frame if self._layout.keeps_blanks else self._without_blanks(frame, cells)
        if self._header and frame.width > len(self._header) and (frame[field(0)] == self._header[0]).any():
            self._repeated.add(frame.filter(pl.col(field(i)) == name for i, name in enumerate(self._header))[ROW])
        # A separator at the end of each line, or formatting beside a sheet's table, makes no column.
        self._width = max([self._width, *(i + 1 for i, c in enumerate(cells) if c.null_count() < len(c))])
        if frame.height:
            self._rows, self._last_rows = self._rows + frame.height, frame.tail(_FOOTER_ROWS)
            keep(frame[:, : self._width + 1])

    def extend(self, later: "Gathering", shift: int) -> None:
        """By the rows that follow its own, whose numbers lack `shift`."""
        if not later._rows:
            return
        if not self._layout.keeps_blanks:
            self._blank.add(pl.int_range(self._last_filled + 1, self._layout.rows_above + shift + 1, eager=True))
        self._blank.extend(later._blank, shift)
        self._repeated.extend(later._repeated, shift)
        self._rows, self._width = self._rows + later._rows, max(self._width, later._width)
        self._last_filled, last_rows = later._last_filled + shift, later._last_rows.with_columns(pl.col(ROW) + shift)
        self._last_rows = pl.concat([self._last_rows, last_rows], how="diagonal").tail(_FOOTER_ROWS)

    def _without_blanks(self, frame: pl.DataFrame, cells: Sequence[pl.Series]) -> pl.DataFrame:
        if self._one_column or all(column.has_nulls() for column in cells[1:]):
            first = pl.col(field(0)) if self._one_column else pl.col(field(0)).str.strip_chars().replace("", None)
            frame = frame.filter(pl.any_horizontal(first.is_not_null(), pl.exclude(ROW, field(0)).is_not_null()))
        if not frame.height:
            return frame
        span = pl.int_range(self._last_filled + 1, frame[ROW][-1] + 1, eager=True).alias(ROW)
        self._last_filled = span[-1]
        if len(span) > frame.height and self._one_column:
            return span.to_frame().join(frame, on=ROW, how="left", maintain_order="left")
        if len(span) > frame.height:
            self._blank.add(span.filter(~span.is_in(frame[ROW].implode())))
        return frame

    def _outgrown(self) -> Iterator[str]:
        for row, *cells in self._below.iter_rows():
            if len(texts := list(filter(None, cells))) * 2 > self._width and not _TOTAL.fullmatch(texts[0]):
                yield f"the table seems to go on below the range, from row {row}. Those rows are left out."

    def _totals(self) -> Iterator[tuple[int, str]]:
        """They are kept, since a firm may be called Total."""
        for row, *cells in self._last_rows.iter_rows() if self._rows > 2 and not self._one_column else ():
            if _TOTAL.fullmatch(label := next(filter(None, cells), "")):
                yield row, f'row {row} starts with "{label}". If it adds up the others, remove it with a step.'

    def reading(self, format: str, found: Mapping[str, object], notes: list[str], *, ended: bool = True) -> Reading:
        layout, is_whole = self._layout, ended or bool(self._below.width)
        totals = dict(self._totals()) if is_whole else {}
        outline = {"header_row": layout.header_row, "header_rows": layout.header_rows, "decimal": layout.decimal}
        return Reading(
            format=format,
            names=column_names([*layout.names, *[""] * self._width][: self._width]),
            rows=self._rows,
            found=ReadOptions.model_validate(outline | dict(found)),
            notes=[
                *layout.notes,
                *self._blank.notes("blank row", "blank rows"),
                *notes,
                *self._repeated.notes(),
                *self._outgrown(),
                *totals.values(),
            ],
            totals=totals,
            complete=is_whole,
            title=layout.title,
        )
