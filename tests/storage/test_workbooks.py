import zipfile
from datetime import date, datetime, time

import pytest
from xlsxwriter import Workbook

from prepwork import PrepworkError


@pytest.fixture
def book(tmp_path):
    with Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        book.add_worksheet("Empty")
        book.add_worksheet("Cover").write("A1", "Exported on Monday")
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
    assert run(book, sheet="Notes").rows == run(book, sheet="notes").rows == [["hello"]]
    with pytest.raises(PrepworkError, match='Did you mean "Notes"'):
        run(book, sheet="Note")


@pytest.fixture
def regions(tmp_path):
    with Workbook(tmp_path / "regions.xlsx") as book:
        for name in ("North", "South", "Targets", "Secret"):
            sheet = book.add_worksheet(name)
            sheet.write("A1", f"{name} in 2026")
            sheet.merge_range("A3:A4", "Store")
            sheet.merge_range("B3:C3", "Jan")
            sheet.merge_range("D3:E3", "Feb")
            sheet.write_row("B4", ["Sales", "Profit"] * 2)
            sheet.merge_range("A5:A6", "Quay")
            sheet.write_row("B5", [10, 1, 20, 2])
            sheet.write_row("B6", [30, 3, 40, 4])
            sheet.write_row("A8", ["Total", 40, 4, 60, 6])
        sheet.hide()
    return tmp_path / "regions.xlsx"


def test_merged_names_make_a_header_of_two_rows(run, regions):
    result = run(regions)
    assert result.names == ["Store", "Jan Sales", "Jan Profit", "Feb Sales", "Feb Profit"]
    assert result.names == run(regions, header_rows=2).names == run(regions, header_row=3, header_rows=2).names
    assert result.warns("rows 3 and 4")
    assert (result["Store"], result.warns("1 merged range below")) == (["Quay", None, "Total"], True)
    assert run(regions, fill_merged=True)["Store"] == ["Quay", "Quay", "Total"]


def test_a_range_keeps_the_sheets_row_numbers(run, regions):
    result = run(regions, "derive value: $sourcerownumber as: 'row'", range="d4:E6", sheet="South")
    assert (result.names, result.rows) == (["Sales", "Profit", "row"], [["20", "2", "5"], ["40", "4", "6"]])
    with pytest.raises(PrepworkError, match="nothing in the range"):
        run(regions, range="H1:J9")


def test_sheets_are_stacked_with_their_names_and_titles(run, regions):
    assert run(regions, sheet="*")["sheet"][::3] == ["North", "South", "Targets"]
    assert run(regions, sheet=["Secret", "*th"])["sheet"][::3] == ["Secret", "North", "South"]
    result = run(regions, skip_sheets=["Targets"], keep_title=True, range="A1:E5")
    assert [row[-2:] for row in result.rows] == [["North", "North in 2026"], ["South", "South in 2026"]]


def test_formulas_that_nobody_calculated_are_reported(run, tmp_path):
    with Workbook(tmp_path / "made.xlsx") as book:
        book.add_worksheet().write_column("A1", ["total", "=1+1"])
    assert run(tmp_path / "made.xlsx").warns("never calculated")


def test_filling_merged_cells_is_refused_where_they_cannot_be_seen(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("content.xml", "")
    with pytest.raises(PrepworkError, match="cannot be filled in an ods file"):
        run(tmp_path / "a.ods", fill_merged=True)
