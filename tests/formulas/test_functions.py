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
