from datetime import date, datetime, time

import pytest
from xlsxwriter import Workbook

from prepwork import PrepworkError


@pytest.fixture
def book(tmp_path):
    with Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Sales")
        sheet.write("B1", "Quarterly sales")
        sheet.write_row("B3", ["code", "amount", "when"])
        sheet.write_row("B4", ["007", 16, date(2026, 3, 4)])
        sheet.write_row("B6", ["NA", 0.00001, datetime(2026, 3, 4, 5, 6)])
        sheet.write_row("B7", [True, None, time(7, 30)])
        sheet.write_formula("C7", "=1/0", None, "#DIV/0!")
        book.add_worksheet("Notes").write_column("A1", ["note", "hello"])
    return tmp_path / "book.xlsx"


def test_cells_come_as_stored_with_the_sheets_row_numbers(run, book):
    result = run(book, "derive value: $sourcerownumber as: 'row'")
    assert result.names == ["code", "amount", "when", "row"]
    assert result.rows == [
        ["007", "16", "2026-03-04", "4"],
        ["NA", "0.00001", "2026-03-04 05:06:00", "6"],
        ["true", "#DIV/0!", "07:30:00", "7"],
    ]
    assert result.warns("Quarterly sales")
    assert result.warns('only the sheet "Sales"')


def test_a_sheet_is_chosen_by_name(run, book):
    assert run(book, sheet="Notes").rows == [["hello"]]
    with pytest.raises(PrepworkError, match='Did you mean "Notes"'):
        run(book, sheet="notes")
