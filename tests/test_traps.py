"""Silent errors that users of other tools have reported, each with its right value."""

from xlsxwriter import Workbook

JOINED = {"ref": 'k,name\nred,Foundry\n,Unfiled\n"",Unfiled\nred,Second\n'}


def sheet(path, cells):
    with Workbook(path) as book:
        page = book.add_worksheet()
        for number, row in cells.items():
            page.write_row(number - 1, 0, row)
    return path


def test_one_late_value_settles_day_and_month_for_its_column(run):
    result = run(
        {"a": ["03/04/2026", "25/08/2026"], "b": ["04/06/2026", "08/27/2026"]}, "set col: a, b value: MONTH($col)"
    )
    assert result["a"] == result["b"] == ["4", "8"]


def test_dates_that_read_both_ways_stay_text_with_a_warning(run):
    result = run({"due": ["02/03/2026", "11/04/2026"]})
    assert (result["due"], result.warns('"due" has dates')) == (["02/03/2026", "11/04/2026"], True)


def test_a_missing_key_matches_nothing(run):
    result = run('id,k\n1,\n2,""\n', "join with: ref row: current_dataset.k == ref.k type: left", others=JOINED)
    assert result["name"] == [None, None]


def test_a_lookup_adds_no_row(run):
    result = run({"k": ["red"]}, "lookup with: ref col: current_dataset.k key: ref.k", others=JOINED)
    assert (result["name"], result.warns("first match")) == (["Foundry"], True)


def test_leading_zeros_and_long_ids_stay(run):
    data = {"zip": ["007", "90210"], "parcel": ["40017700123456789012341", "9007199254740993"]}
    result = run(data, "keep row: id > 0")
    assert (result["zip"], result["parcel"]) == (data["zip"], data["parcel"])


def test_na_none_and_null_are_text(run):
    result = run({"code": ["NA", "None", "null", "NA"]}, "aggregate value: SUM(id) group: code")
    assert result.rows == [["NA", "5"], ["None", "2"], ["null", "3"]]


def test_not_equal_keeps_missing(run):
    assert run({"status": ["open", "closed", None]}, "keep row: status != 'closed'")["id"] == ["1", "3"]


def test_halves_round_away_from_zero(compute):
    assert compute("ROUND(x, 2)", x=["0.125", "-0.045", "1.005", "2.675"]) == ["0.13", "-0.05", "1.01", "2.68"]


def test_blank_rows_in_a_sheet_shift_no_row_number(run, tmp_path):
    book = sheet(tmp_path / "a.xlsx", {1: ["item", "qty"], 2: ["bolts", 4], 4: ["nuts", 9], 7: ["pins", 2]})
    assert run(book, "derive value: $sourcerownumber as: 'row'")["row"] == ["2", "4", "7"]


def test_late_text_in_a_workbooks_numbers_is_kept(run, tmp_path):
    cells = {1: ["line", "part"]} | {n: [n, 5000 + n] for n in range(2, 1102)} | {1102: [1102, "K-77"]}
    assert run(sheet(tmp_path / "a.xlsx", cells), "keep row: line > 1100")["part"] == ["6101", "K-77"]


def test_files_are_stacked_by_name_not_position(run, file):
    assert run([file("a,b\n1,2\n", "jan.csv"), file("b,a\n4,3\n", "feb.csv")]).rows == [["1", "2"], ["3", "4"]]


def test_an_inch_mark_swallows_no_row(run):
    result = run('sku,item\nP2,3" nail\nP3,"washer, flat"\nP5,12" ruler\n')
    assert result["item"] == ['3" nail', "washer, flat", '12" ruler']


def test_a_sum_of_nothing_is_missing_and_not_zero(run):
    result = run({"g": "nss", "x": [None, 5, -5]}, "aggregate value: SUM(x) group: g")
    assert result.rows == [["n", None], ["s", "0"]]
