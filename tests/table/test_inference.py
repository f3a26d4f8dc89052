import pytest


@pytest.fixture
def type_of(workspace, file):
    return lambda *values: workspace.sources.preview(file({"x": values})).view.columns[1].type


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1", "-20", None], "Number"),
        (["1.50", "2e3"], "Number"),
        (["0", "1"], "Number"),
        (["1.234", "2.345"], "Number"),
        (["Yes", "no", "Y"], "True/false"),
        (["007", "12", "13"], "Text"),
        (["1" * 39, "2"], "Text"),
        (["NaN", "Infinity"], "Text"),
        (["1.2.3", "1.2.10"], "Text"),
        (["1,234.5", "12"], "Number (#,##0.00)"),
        (["1.234,56", "1.234"], "Number (#.##0,00)"),
        (["$1,200", "$3"], "Number ($#,##0.00)"),
        (["5%", "12.5%"], "Number (#,##0.00%)"),
        (["$5", "€6"], "Text"),
        (["2026-01-31", "2026-02-01T10:00:00Z"], "Date/time"),
        (["1/2/2026", "25/12/2026"], "Date/time (dd/MM/yyyy)"),
        (["01/02/26 3:04 PM", "12/25/26 11:00 AM"], "Date/time (MM/dd/yy hh:mm a)"),
        (["3 March 2026", "14 Apr 2026"], "Date/time (dd MMM yyyy)"),
        (["Mar 3, 2026"], "Date/time (MMM dd, yyyy)"),
        ([*"123456789", "n/a"], "Number"),
        ([*"12345678", "n/a", "n/a"], "Text"),
    ],
)
def test_a_column_gets_the_type_that_its_values_fit(type_of, values, expected):
    assert type_of(*values) == expected


@pytest.mark.parametrize(
    "values", [["01/02/2026", "03/04/2026"], ["25/02/2026", "02/25/2026", "01/02/2026"], ["1,234", "999"]]
)
def test_values_that_read_two_ways_stay_text_with_a_warning(run, values):
    result = run({"due": values})
    assert result["due"] == values
    assert result.warns('"due"')


def test_setting_the_type_settles_the_doubt(run):
    steps = "settype col: due type: 'Datetime','MM/dd/yyyy'", "derive value: MONTH(due) as: 'month'"
    result = run({"due": ["01/02/2026"]}, *steps)
    assert (result["month"], result.warnings) == (["1"], [])


def test_the_last_of_many_rows_settles_day_and_month(compute):
    assert compute("MONTH(d)", d=["01/02/2026"] * 150_000 + ["13/02/2026"])[0] == "2"


def test_a_type_is_found_behind_a_long_run_of_placeholders(run):
    assert run({"x": ["n/a"] * 2000 + ["10", "9"] * 15_000}, "sort order: x")["x"][0] == "9"


def test_rewritten_numbers_are_not_read_in_their_old_format(run):
    steps = "replace col: x on: ',' with: '.'", "derive value: x * 1 as: 'y'"
    assert run({"x": ["1,234", "2,5"]}, *steps)["y"] == ["1.234", "2.5"]


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1.234,56", "-0,5", "7"], ["1234.56", "-0.5", "7"]),
        (["$1,200.50", "($4.00)", "-$3"], ["1200.5", "-4", "-3"]),
        (["5%", "0.25 %"], ["0.05", "0.0025"]),
        (["1 234,5", " 6 "], ["1234.5", "6"]),
    ],
)
def test_formatted_numbers_have_their_value(compute, texts, numbers):
    assert compute("x + 0", x=texts) == numbers
