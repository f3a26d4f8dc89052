import time

import pytest

from prepwork import PrepworkError
from prepwork.core.formulas import FUNCTIONS


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_holds(compute, name):
    formula, gives = FUNCTIONS[name].example
    assert FUNCTIONS[name].help
    assert compute(formula, x=[1, 2, None, 2]) == (gives if isinstance(gives, list) else [gives] * 4)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs_on_no_rows(run, name):
    result = run({"x": [1]}, "keep row: false", f"derive value: {FUNCTIONS[name].example[0]} as: 'y'")
    assert ("y" in result.names, result.rows) == (True, [])


def test_not_equal_is_true_for_missing_and_mismatched_cells(compute):
    assert compute("x != 1", x=["1.0", None, "n/a", *"22222222"])[:4] == ["false", "true", "true", "true"]


def test_mismatched_values_count_as_missing_and_are_reported(run):
    result = run({"x": [*"123456789", "n/a"]}, "aggregate value: SUM(x), COUNTA(x)")
    assert result.rows == [["45", "10"]]
    assert result.warns('"x" is not a number in 1 row')


def test_a_literal_in_an_aggregate_counts_for_each_row(run):
    assert run({"x": [5, 6, 7]}, "aggregate value: SUM(1), COUNTIF(true), SUM(1 + 1)").rows == [["3", "3", "6"]]


def test_text_that_a_function_empties_is_missing(compute):
    assert compute("ISMISSING(TRIM(s))", s=["  ", "a"]) == ["true", "false"]


def test_a_search_may_come_from_a_column(compute):
    data = {"s": ["a.b", "axb", "q"], "old": [".", ".", None]}
    assert compute("SUBSTITUTE(s, old, '$1')", **data) == ["a$1b", "axb", None]
    assert compute("MATCHES(s, old)", **data) == ["true", "false", "false"]
    assert compute("FIND(s, old)", **data) == ["1", None, None]


def test_look_around_and_back_references_work(compute):
    assert compute(r"MATCHES(s, /(.)\1/)", s=["book", "boat", None]) == ["true", "false", "false"]
    assert compute(r"FIND(s, /(?<=\$)\d/)", s=["1 for $2"]) == ["7"]


def test_a_regex_cannot_hang(compute):
    started = time.monotonic()
    with pytest.raises(PrepworkError, match="takes too long"):
        compute(r"MATCHES(s, /^(?=.)(a|aa|a?)+\1$/)", s=["a" * 200 + "!"])
    assert time.monotonic() - started < 30


def test_a_fraction_where_a_count_is_needed_is_reported(run):
    assert run({"s": ["abc"]}, "derive value: LEFT(s, 1.5)").warns("1.5 is not a whole number")


@pytest.mark.parametrize("name", [name for name, function in FUNCTIONS.items() if function.reach != "row"])
def test_the_example_holds_in_each_group(run, name):
    formula, gives = FUNCTIONS[name].example
    data = {"x": [1, 1, 2, 2, None, None, 2, 2], "g": "ab" * 4}
    result = run(data, f"derive value: {formula} group: g as: 'y'")["y"]
    assert result[::2] == result[1::2] == (gives if isinstance(gives, list) else [gives] * 4)
    if FUNCTIONS[name].reach == "aggregate":
        assert run(data, f"aggregate value: {formula} group: g as: 'y'")["y"] == [gives] * 2


def test_a_regex_that_is_slow_on_every_value_or_to_compile_is_stopped(compute):
    with pytest.raises(PrepworkError, match="takes too long"):
        compute(r"MATCHES(s, /^(?=.)(a|aa|a?)+\1$/)", s=[f"{'a' * 15}!{n}" for n in range(9000)])
    with pytest.raises(PrepworkError, match="repeats more than"):
        compute("MATCHES(s, /((a{999}){999}){999}/)", s=["a"])


@pytest.mark.parametrize(
    ("type", "valid", "invalid"),
    [
        ("Emailaddress", "o'neil+x@mail.example.org", "a@b"),
        ("Url", "example.org/a?b=1", "not a url"),
        ("Phone", "(212) 555-0100", "555-01"),
        ("Phone", "+49 151 1234567", "+1"),
        ("Zipcode", "00501-1234", "501"),
        ("State", "new york", "ZZ"),
        ("SSN", "078-05-1120", "78-05-1120"),
        ("Creditcard", "4111 1111 1111 1111", "4111 1111 1111 1112"),
        ("Gender", "Female", "Q"),
        ("Httpcodes", "404", "604"),
        ("Object", '{"a": [1]}', "[1]"),
    ],
)
def test_the_forms_of_types(compute, type, valid, invalid):
    assert compute(f"ISVALID(s, '{type}')", s=[valid, invalid, None]) == ["true", "false", "false"]


@pytest.mark.parametrize(
    ("token", "found"),
    [("url", "https://a.org/x?y=1"), ("phone", "(212) 555-0100"), ("zip", "10001"), ("state", "New York"),
     ("bool", "Yes"), ("month", "March"), ("month-abbrev", "Mar"), ("time", "9:05 pm")],
)  # fmt: skip
def test_pattern_tokens(run, token, found):
    text = "Yes: see https://a.org/x?y=1, call (212) 555-0100, New York 10001, by 3 March 9:05 pm."
    assert run({"s": [text]}, f"extract col: s on: `{{{token}}}`")["s1"] == [found]


def test_a_percentile_falls_on_the_right_row(run):
    assert run({"x": range(101)}, "aggregate value: PERCENTILE(x, 29, lower), PERCENTILE(x, 57, higher)").rows == [
        ["29", "57"]
    ]


def test_sums_across_columns_and_in_arrays_are_exact(compute):
    assert (
        compute("LISTSUM([a, b])", a=["$1,000.10"], b=["0.2"])
        == compute("LISTSUM(l)", l=["[1000.1, 0.2]"])
        == ["1000.3"]
    )


def test_random_numbers_differ_by_row_and_call_and_repeat_with_a_seed(compute):
    rows = {"x": range(300)}
    assert compute("RAND(1)", **rows) == compute("RAND(1)", **rows) != compute("RAND(2)", **rows)
    assert set(compute("RAND() == RAND()", **rows)) == {"false"}
    assert set(compute("RANDBETWEEN(-1, 1)", **rows)) == {"-1", "0", "1"}


def test_a_zone_may_come_from_a_column(compute):
    zones = ["Asia/Tokyo", "Europe/Paris", None, "Asia/Tokyo"]
    assert compute("HOUR(CONVERTFROMUTC('2026-01-01 12:00', z))", z=zones) == ["21", "13", None, "21"]


def test_what_is_no_address_has_no_host(compute):
    assert compute("HOST(u)", u=["N/A", "http:/x.com", "http://localhost:80/a", "X.org/a"]) == [
        None,
        None,
        "localhost",
        "x.org",
    ]


def test_a_date_in_a_formula_is_read_like_the_column_beside_it(compute):
    assert compute("DATEDIF(d, '05/03/2026', day)", d=["28/02/2026"]) == ["5"]


def test_numvalue_does_not_take_a_decimal_comma_for_a_group_in_silence(run):
    result = run({"s": ["1.234,56", "1,5", "a", "b"]}, "derive value: NUMVALUE(s) as: 'n'")
    assert (result["n"][0], result.warns("looks like a decimal mark")) == (None, True)
