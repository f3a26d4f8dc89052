"""Excel and OpenDocument workbooks. Cells become text: numbers as stored, dates and times in ISO form."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...errors import PrepworkError
from ...matching import did_you_mean
from ...wording import counted, listed
from ..options import ReadOptions
from ..patterns import NamePattern
from .gathering import Gathering
from .layout import Layout, filled, find_layout, rows_needed
from .reading import Keep, Reading

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, as row and column from 0

_COVER_ROWS = 10
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v>0?</v>|</c>)")


def read(file: IO[bytes], options: ReadOptions, keep: Keep) -> Iterator[Reading]:
    """The sheets that the options name, or else the first that holds a table."""
    has_merges, notes = _glance(file, options)
    file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            names, found = _worksheets(book), False
            loaded = (book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in _chosen(names, options))
            sheets: Iterable[CalamineSheet] = (sheet for sheet in loaded if sheet.start)
            if options.sheet is None and not options.stacks_sheets:
                sheets = _first_table(sheets)
                notes += [f'only the sheet "{s.name}" was read, of {listed(names)}.' for s in sheets if len(names) > 1]
            for sheet in sheets:
                reading = _read_sheet(sheet, (has_merges and sheet.merged_cell_ranges) or [], options, keep)
                yield reading.model_copy(update={"sheets": list(names), "notes": reading.notes + notes})
                notes, found = [], True
    except PasswordError:
        raise PrepworkError("it is protected by a password. Save a copy without one.") from None
    except BaseException as error:
        if (
            not isinstance(error, CalamineError) and type(error).__name__ != "PanicException"
        ):  # Rust's, with no name here
            raise
        if "Cell limit" in str(error):
            raise PrepworkError("a sheet spans over 100 million cells, which is the limit. Is one far out?") from None
        raise PrepworkError(f"it is not a workbook, or it is damaged ({error}).") from None
    if not found:
        raise PrepworkError(
            f'the sheet "{options.sheet}" is empty.' if isinstance(options.sheet, str) else "it is empty."
        )


def _first_table(sheets: Iterable[CalamineSheet]) -> list[CalamineSheet]:
    """A few lines in one column are a cover note, if a table follows."""
    notes = []
    for sheet in sheets:
        if sheet.width > 1 or sheet.height > _COVER_ROWS:
            return [sheet]
        notes.append(sheet)
    return notes[:1]


def _chosen(sheets: dict[str, bool], options: ReadOptions) -> list[str]:
    """A hidden sheet is stacked only if it is named in full."""
    if options.sheet is None and not options.stacks_sheets:
        return list(sheets)
    chosen: list[str] = []
    for wanted in [options.sheet] if isinstance(options.sheet, str) else options.sheet or ["*"]:
        same = [name for name in sheets if name.casefold() == wanted.casefold()]  # as Excel has it
        like = [name for name, shown in sheets.items() if shown and NamePattern(wanted).matches(name)]
        if not same and not like:
            hint = did_you_mean(wanted, sheets) or f" Its sheets are {listed(sheets, most=12)}."
            raise PrepworkError(f'it has no sheet "{wanted}".{hint}')
        chosen += same or like
    skipped = [NamePattern(name) for name in options.skip_sheets]
    return [name for name in dict.fromkeys(chosen) if not any(pattern.matches(name) for pattern in skipped)]


def _read_sheet(sheet: CalamineSheet, merges: list[Merge], options: ReadOptions, keep: Keep) -> Reading:
    top, left = sheet.start or (0, 0)
    margin = [""] * left if options.range else []  # a range counts columns from A
    rows: list[list[str]] = [[]] * top
    cells = sheet.to_python(preserve_errors=True)
    rows += [[*margin, *[cell if type(cell) is str else _text(cell) for cell in row]] for row in cells]
    merges = [((a, b - left + len(margin)), (c, d - left + len(margin))) for (a, b), (c, d) in merges]
    merges = [((a, b), end) for (a, b), end in merges if top <= a < len(rows) and 0 <= b < len(rows[a]) and rows[a][b]]
    try:
        layout, notes = _outline(rows[: rows_needed(options) + top], merges, options)
    except PrepworkError as error:
        raise PrepworkError(f'in the sheet "{sheet.name}", {error}') from error
    below = [m for m in merges if layout.rows_above <= m[0][0] < (layout.area.last_row or len(rows))]
    if options.fill_merged:
        for (first_row, first), (last_row, last) in below:
            for row in rows[first_row : last_row + 1]:
                row[first : last + 1] = [rows[first_row][first]] * len(row[first : last + 1])
    elif below and options.fill_merged is None:
        where = f"the first in row {min(below)[0][0] + 1}"
        how = "Only the first cell of each holds the value; choose to fill merged cells if all should."
        notes.append(f"it has {counted(len(below), 'merged range')} below the header, {where}. {how}")
    width = len(rows[-1][layout.area.first_column : layout.area.end_column])
    gathering = Gathering(layout, one_column=width == 1)
    gathering.add_rows(rows, keep)
    return gathering.reading("workbook", {"sheet": sheet.name, "decimal": None}, notes)


def _outline(rows: list[list[str]], merges: Sequence[Merge], options: ReadOptions) -> tuple[Layout, list[str]]:
    """Names that are merged across columns, with a name below for each of those, make a header of two rows."""
    layout = find_layout(rows, options)
    if options.header_row is not None or options.header_rows is not None:
        return layout, []
    for upper in (layout.header_row - 2, layout.header_row - 1):
        spans = [(first, last) for (row, first), (_, last) in merges if row == upper and last > first]
        lower = rows[upper + 1] if spans and upper + 1 < len(rows) else []
        named = [cell for first, last in spans for cell in lower[first : last + 1]]
        if (
            named
            and upper + 1 >= layout.area.first_row
            and filled(rows[upper]) > 1
            and all(re.search(r"[^\W\d]", cell) for cell in named)
        ):
            taller = find_layout(rows, options.but(header_row=upper + 1, header_rows=2))
            skipped = f' Skipped above it: "{taller.title[:100]}".' * bool(taller.title)
            return taller, [f"rows {upper + 1} and {upper + 2} are taken together as the header.{skipped}"]
    return layout, []


def _glance(file: IO[bytes], options: ReadOptions) -> tuple[bool, list[str]]:
    """Whether to ask for merged cells, a second parse that fails for OpenDocument; and a note on formulas."""
    if not zipfile.is_zipfile(file):
        return True, []
    with zipfile.ZipFile(file) as book:
        if "content.xml" in book.namelist() and options.fill_merged:
            raise PrepworkError("merged cells cannot be filled in an ods file. Save it as .xlsx, or add a Fill step.")
        if "xl/workbook.xml" not in book.namelist():
            return "content.xml" not in book.namelist(), []
        # Programs that write formulas leave it to Excel to work them out, and store nothing or 0 meanwhile.
        left_to_excel, merges, formulas = b"fullCalcOnLoad" in book.read("xl/workbook.xml"), False, False
        for name in (name for name in book.namelist() if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name)):
            with book.open(name) as sheet:
                part = b""
                while more := sheet.read(1 << 22):
                    part = part[-20:] + more
                    merges |= b"mergeCell " in part
                    formulas |= left_to_excel and b"</f>" in part and bool(_NO_RESULT.search(part))
    return merges, ["it has formulas that were never calculated, and read as empty or 0. Save it in Excel."] * formulas


def _worksheets(book: CalamineWorkbook) -> dict[str, bool]:
    """Whether each is visible. Those come first."""
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    return dict(sorted(((s.name, s.visible == SheetVisibleEnum.Visible) for s in sheets), key=lambda s: not s[1]))


def _text(cell: object) -> str:
    match cell:
        case float():
            written = repr(cell)
            plain = f"{Decimal(written):f}" if "e" in written and 1e-15 < abs(cell) < 1e21 else written
            return plain.removesuffix(".0")
        case CellError():
            return cell.value
        case bool():
            return "true" if cell else "false"
        case datetime() if cell.time() == time():
            return cell.date().isoformat()
        case timedelta():
            minutes, seconds = divmod(abs(cell.total_seconds()), 60)
            clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
            return "-" + clock if cell < timedelta() else clock
    return str(cell)
