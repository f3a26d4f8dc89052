"""Excel and OpenDocument workbooks. Cells become text: numbers as stored, dates and times in ISO form."""

from datetime import datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ..errors import PrepworkError
from ..matching import did_you_mean
from ..table import ROW
from ..wording import listed
from .layout import LOOKED_AT, blank_rows_note, column_names, find_layout, to_frame
from .source import Reading, ReadOptions


def stage(path: Path, options: ReadOptions, target: Path) -> Reading:
    """Parse one sheet into an Arrow file: the one named, else the first that holds anything."""
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = _worksheets(book)
            if options.sheet is not None and options.sheet not in sheets:
                hint = did_you_mean(options.sheet, sheets) or f" Its sheets are {listed(sheets, most=12)}."
                raise PrepworkError(f'it has no sheet "{options.sheet}".{hint}')
            names = sheets if options.sheet is None else [options.sheet]
            candidates = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            sheet = next((sheet for sheet in candidates if sheet.start), None)
            if sheet is None or sheet.start is None:
                raise PrepworkError(
                    "it is empty." if options.sheet is None else f'the sheet "{options.sheet}" is empty.'
                )
            rows: list[list[str]] = [[]] * sheet.start[0]
            rows += [[_text(cell) for cell in row] for row in sheet.to_python(preserve_errors=True)]
    except PasswordError:
        raise PrepworkError("it is protected by a password. Save a copy without one.") from None
    except CalamineError as error:
        raise PrepworkError(f"it is not a workbook, or it is damaged ({error}).") from None
    layout = find_layout(rows[: LOOKED_AT + sheet.start[0] + (options.header_row or 0)], options.header_row)
    frame = to_frame(rows, layout)
    frame.write_ipc(target)
    notes = [*layout.notes, *blank_rows_note(frame[ROW], layout)]
    if options.sheet is None and len(sheets) > 1:
        notes.append(f'only the sheet "{sheet.name}" was read, of {listed(sheets)}.')
    found = ReadOptions(sheet=sheet.name, header_row=layout.header_row)
    return Reading(
        names=column_names(layout, frame.width - 1), rows=frame.height, found=found, notes=notes, sheets=sheets
    )


def _worksheets(book: CalamineWorkbook) -> list[str]:
    """Visible ones first."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case CellError():
            return cell.value
        case bool():
            return "true" if cell else "false"
        case float():
            written = repr(cell)
            plain = f"{Decimal(written):f}" if "e" in written and 1e-15 < abs(cell) < 1e21 else written
            return plain.removesuffix(".0")
        case datetime() if cell.time() == time():
            return cell.date().isoformat()
        case timedelta():
            minutes, seconds = divmod(abs(cell.total_seconds()), 60)
            clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
            return "-" + clock if cell < timedelta() else clock
    return str(cell)
