import json
from datetime import date, datetime
from decimal import Decimal

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import prepwork
from prepwork.core.storage import excel_writer

DATA = {
    "zip": ["00501", "90210"],
    "price": ["$1,200.50", "-$3.00"],
    "sold": ["25/12/2026", "01/01/1850"],
    "parcel": ["40017700123456789012341", "12"],
    "stock": ["5", "n/a"],
    "=note": ["=1+1", "-5"],
}
RECIPE = "settype col: stock type: 'Integer'"


def test_parquet_is_typed_and_loses_no_mismatched_value(file, tmp_path):
    result = prepwork.apply(file(DATA), RECIPE, tmp_path / "out.parquet")
    first, second = pl.read_parquet(tmp_path / "out.parquet").rows()
    assert first == (
        1,
        "00501",
        Decimal("1200.50"),
        date(2026, 12, 25),
        Decimal("40017700123456789012341"),
        "5",
        "=1+1",
    )
    assert second[5] == "n/a"
    assert '"stock" is written as text' in result.warnings[0]


def test_excel_is_typed_only_where_it_can_be_exact(file, tmp_path):
    recipe = RECIPE + "\nderive value: DATETIME(2026, 1, 2, 3, 4, 5)"
    result = prepwork.apply(file(DATA), recipe, tmp_path / "out.xlsx")
    sheet = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    _, first, second = sheet.to_python()
    moment = datetime(2026, 1, 2, 3, 4, 5)
    assert first == [1, "00501", 1200.5, "25/12/2026", "40017700123456789012341", "5", "=1+1", moment]
    assert second == [2, "90210", -3, "01/01/1850", "12", "n/a", "-5", moment]
    assert [warning.split('"')[1] for warning in result.warnings] == ["sold", "parcel", "stock"]


def test_json_lines_keep_numbers_exact_and_text_as_text(file, tmp_path):
    prepwork.apply(file(DATA | {'a"b': ["x\ny", None]}), RECIPE, tmp_path / "out.jsonl")
    first, second = (
        json.loads(line, parse_float=Decimal) for line in (tmp_path / "out.jsonl").read_text().splitlines()
    )
    assert list(first.values()) == [
        1,
        "00501",
        Decimal("1200.5"),
        "2026-12-25",
        40017700123456789012341,
        "5",
        "=1+1",
        "x\ny",
    ]
    assert (second["stock"], second['a"b']) == ("n/a", None)


def test_rows_that_no_sheet_holds_go_on_to_the_next(file, tmp_path, monkeypatch):
    monkeypatch.setattr(excel_writer, "SHEET_ROWS", 2)
    prepwork.apply(file({"x": "abcde"}), "drop col: id", tmp_path / "out.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "out.xlsx")
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]
    assert ["".join(cell for (cell,) in rows) for rows in sheets] == ["xab", "xcd", "xe"]


def test_the_spreadsheet_csv_runs_no_formula(workspace, wrangled):
    job = workspace.jobs.run(wrangled(DATA, "drop col: zip, sold, parcel, stock").id)
    path, name = workspace.jobs.download(job.id, "spreadsheet.csv")
    assert name == "input.csv"
    assert path.read_text(encoding="utf-8") == "\ufeffid,price,'=note\n1,\"$1,200.50\",'=1+1\n2,-$3.00,-5\n"


def test_a_source_is_never_overwritten_even_through_a_link(file, tmp_path):
    source = file(DATA)
    (tmp_path / "link.csv").hardlink_to(source)
    with pytest.raises(prepwork.PrepworkError, match="it is a source"):
        prepwork.apply(source, "", tmp_path / "link.csv")


def test_a_failed_run_leaves_the_old_output(file, tmp_path):
    out = file("old", "out.csv")
    with pytest.raises(prepwork.PrepworkError, match="takes too long"):
        prepwork.apply(file({"s": ["a" * 200 + "!"]}), r"keep row: MATCHES(s, /^(?=.)(a|aa|a?)+\1$/)", out)
    assert out.read_text() == "old"
    assert not list(tmp_path.glob(".*"))


def test_what_only_looks_like_a_number_or_a_truth_stays_text(file):
    data = {"phone": ["+4915112345678"], "sku": ["12E3"], "country": ["NO"], "at": ["2026-01-02 10:00:00.1234567"]}
    assert prepwork.apply(file(data), "drop col: id").frame.to_dict(as_series=False) == data


def test_a_column_too_wide_for_any_number_type_stays_text(file):
    data = {"x": ["12345678901234567890", "0.1234567890123456789"]}
    assert prepwork.apply(file(data)).frame["x"].to_list() == data["x"]


def test_a_csv_for_spreadsheets_has_one_decimal_mark(file, tmp_path):
    source, out = (
        file("id;n\n1;-2.292,20\n2;0,5\n"),
        prepwork.Output(path=str(tmp_path / "out.csv"), for_spreadsheets=True),
    )
    written = []
    for recipe in ("", "derive value: n * 2 as: 'twice'"):
        prepwork.apply(source, recipe, out)
        written.append((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1])
    assert written == ['1,"-2.292,20"', "1,-2292.20,-4584.4"]
