import pytest

from prepwork import PrepworkError


def test_unpivot_keeps_each_columns_meaning_and_picks_up_new_ones(run):
    data = 'id,eu,us,none\n1,"1.234,5","1,234.25",\n'
    result = run(data, "unpivot except: id as: 'where', 'amount'", "derive value: amount * 2")
    assert [row[1:] for row in result.rows] == [
        ["eu", "1.234,5", "2469"],
        ["us", "1,234.25", "2468.5"],
        ["none", None, None],
    ]


def test_names_of_two_parts_give_a_key_and_measures(run):
    result = run("Store,Jan Sales,Jan Profit,Late Feb Sales\nQuay,5,1,7\n", "unpivotparts except: Store as: 'month'")
    assert result.names == ["Store", "month", "Sales", "Profit"]
    assert result.rows == [["Quay", "Jan", "5", "1"], ["Quay", "Late Feb", "7", None]]
    with pytest.raises(PrepworkError, match='"Total" has no two parts'):
        run("Store,Jan Sales,Total\nQuay,5,5\n", "unpivotparts except: Store")


def test_splitting_into_rows_can_keep_the_delimiter_and_loses_no_row(run):
    data = {"s": ["[a] one [b] two ", None, " "]}
    result = run(data, "splitrows col: s on: '[' keepDelimiter: start trim: true dropEmpty: true")
    assert result.rows == [["1", "[a] one"], ["1", "[b] two"], ["2", None], ["3", None]]
    assert run({"s": ["a;;b"]}, "splitrows col: s on: ';'")["s"] == ["a", None, "b"]


@pytest.mark.parametrize("pattern", [r"/(\w+)-(\d+)?/", r"/(?=\w)(\w+)-(\d+)?/"])
def test_the_groups_of_a_pattern_become_columns(run, pattern):
    result = run({"s": ["BK-12", "TL-", "none"]}, f"extract col: s on: {pattern} groups: true")
    assert [row[2:] for row in result.rows] == [["BK", "12"], ["TL", None], [None, None]]


def test_json_is_unnested_and_flattened_without_losing_a_digit(run):
    data = {"o": ['{"a.b": 1.10, "l": [{"n": 40017700123456789012341}, 2]}', "oops"]}
    result = run(data, "unnest col: o", "flatten col: l", "unnest col: l keys: 'n' pluck: true")
    assert [row[2:] for row in result.rows] == [
        ["1.10", "{}", "40017700123456789012341"],
        ["1.10", "2", None],
        [None] * 3,
    ]
    assert result.warns('"o" is neither an object nor an array in 1 row')


SHEET = "North,2025,2026\nSales,1,2\nStaff,3,4\n\nSouth,2026,2027\nSales,5,6\n"


@pytest.mark.parametrize("header_row", [0, 1])
@pytest.mark.parametrize("step", ["blocks", "blocks row: $sourcerownumber == 5 || $sourcerownumber == 1"])
def test_tables_in_one_sheet_are_stacked_by_name(run, header_row, step):
    result = run(SHEET, step, header_row=header_row)
    assert result.names == ["table", "item", "2025", "2026", "2027"]
    assert result.rows == [
        ["North", "Sales", "1", "2", None],
        ["North", "Staff", "3", "4", None],
        ["South", "Sales", None, "5", "6"],
    ]
    assert result.warns("not all of the 2 tables have 2025 and 2027")


def test_a_tables_label_may_stand_above_its_header(run):
    result = run(
        "North,\nitem,n\na,1\n\nSouth,\nitem,n\nb,2\n", "blocks label: above", header_row=0, keep_blank_rows=True
    )
    assert result.rows == [["North", "a", "1"], ["South", "b", "2"]]


def test_a_title_and_a_header_of_two_rows_are_taken_from_each_file(run, file):
    files = [file(f"Year {year},,\n,Jan,\nStore,Sales,Profit\nQuay,{year},1\n", f"{year}.csv") for year in (25, 26)]
    steps = "liftcell col: column1", "delete row: $sourcerownumber == 1", "header rows: 2 repeats: true"
    result = run(files, steps[0], steps[1], "header rows: 2", "keep row: $sourcerownumber > 3", header_row=0)
    assert result.names[:3] == ["Store", "Jan Sales", "Jan Profit"]
    assert [row[-1] for row in result.rows] == ["Year 25", "Year 26"]
    assert run(files, *steps[1:], header_row=0)["Jan Sales"] == ["25", "26"]


def test_rows_are_generated_between_two_columns_or_alone(run):
    data = {"a": ["2026-01-31", "2026-05-01", None], "b": ["2026-03-31", "2026-04-01", "2026-01-01"]}
    result = run(data, "generate from: a to: b unit: month as: 'm'")
    assert (result["id"], result["m"]) == ([*"11123"], ["2026-01-31", "2026-02-28", "2026-03-31", None, None])
    assert result.warns("2 rows have no range")
    assert run(data, "generate from: MIN(id) to: 7 by: 3 unit: number alone: true").rows == [["1"], ["4"], ["7"]]
    with pytest.raises(PrepworkError, match="limit is 100,000,000"):
        run(data, "generate from: 1 to: 1e12 unit: number")


def test_a_sample_of_a_long_range_stops_short(wrangled):
    sample = wrangled({"x": [1, 2]}, "generate from: 1 to: 40000000 unit: number").sample()
    assert (sample.view.rows, sample.facts.complete) == (50_000, False)


def test_missing_dates_are_added_in_the_columns_format_and_in_each_group(run):
    data = "shop,day,n\nb,31/03/2026,1\na,28/02/2026,2\nb,31/01/2026,3\n"
    assert run(data, "complete col: day unit: month group: shop").rows == [
        ["a", "28/02/2026", "2"],
        ["b", "31/01/2026", "3"],
        ["b", "28/02/2026", None],
        ["b", "31/03/2026", "1"],
    ]
    assert len(run(data, "complete col: day unit: month group: shop from: MIN(day) to: '2026-04-01'").rows) == 8
    assert run({"n": [3, 1, None]}, "complete col: n unit: number").rows == [
        ["2", "1"],
        [None, "2"],
        ["1", "3"],
        ["3", None],
    ]


@pytest.mark.parametrize("key", ["`{alpha}+`", r"/(?<!x)([a-z])+/"])
def test_a_repeated_key_takes_its_last_value(run, key):
    result = run(
        {"s": ['a=1;junk;b=;a=x="y"', "junk", None]}, f"extractkv col: s key: {key} valueafter: '=' delimiter: ';'"
    )
    assert result["extractkv_s"] == ['{"b":"","a":"x=\\"y\\""}', "{}", None]


def test_plain_and_nested_arrays_flatten_alike(run):
    result = run({"l": ['["a, b", "", 1.50, true]', '[ "a, b", "", 1.50, true ]', "[01]"]}, "flatten col: l")
    assert result["l"] == [*["a, b", None, "1.50", "true"] * 2, "[01]"]


def test_a_range_tells_its_unit_by_its_bounds(run):
    assert run({"x": [1]}, "generate from: 2026-01-31 to: 2026-02-01 alone: true").rows == [
        ["2026-01-31"],
        ["2026-02-01"],
    ]
    assert run({"x": [1, 3]}, "complete col: x")["x"] == ["1", "2", "3"]
    with pytest.raises(PrepworkError, match="same bounds"):
        run({"x": [1, 3]}, "generate from: 1 to: x alone: true")
