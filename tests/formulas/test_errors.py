import pytest
from hypothesis import given
from hypothesis import strategies as st

from prepwork import PrepworkError
from prepwork.core.formulas import FUNCTIONS

DATA = {"region": ["north", None], "price": ["1.5", "-2"], "sold": ["2026-01-02", None]}


@pytest.mark.parametrize(
    ("formula", "says", "points_at"),
    [
        ("UPPER(regoin)", 'Did you mean "region"?', "regoin"),
        ("1 + ROUDN(price)", 'Did you mean "ROUND"?', "ROUDN"),
        ("price * sold", '"sold" is a date, but a number is needed', "sold"),
        ("YEAR(price + 1)", "price + 1 is a number, but a date is needed", "price + 1"),
        ("LEFT(region)", "LEFT(text, length)", "LEFT(region)"),
        ("DATEADD(sold, 1, days)", "must be year, quarter", "days"),
        ("price = 1", "write ==", "="),
        ("price > 1 and price < 2", "write &&", "and"),
        ("Unit Price * 2", "goes in braces", "Price"),
        ('UPPER("a)', "never closed", '"'),
        ("MATCHES(region, /(/)", "not a valid pattern", "MATCHES(region, /(/)"),
    ],
)
def test_an_error_says_what_is_wrong_and_points_at_it(compute, formula, says, points_at):
    with pytest.raises(PrepworkError) as raised:
        compute(formula, **DATA)
    cause, shown, carets = str(raised.value).split("\n")
    assert says in cause
    assert shown[carets.index("^") : len(carets)] == points_at


def test_deep_nesting_is_refused_and_a_long_sum_is_not(compute):
    assert compute(" + ".join(["x"] * 120)) == ["120"]
    with pytest.raises(PrepworkError, match="nests more than"):
        compute("ABS(" * 2000 + "x" + ")" * 2000)


leaves = st.sampled_from(
    [*DATA, "1", "-0.5", "1e30", "''", "'a'", "'dd/MM/yyyy'", "true", "NULL()", "day", "/a|/", "[price]"]
)


def calls(arguments):
    def call(name):
        count = len(FUNCTIONS[name].parameters)
        return st.lists(arguments, min_size=max(count - 1, 0), max_size=count).map(lambda a: f"{name}({', '.join(a)})")

    return st.sampled_from(sorted(FUNCTIONS)).flatmap(call)


@pytest.mark.parametrize("verb", ["derive", "aggregate group: region", "window group: region order: -price"])
@given(formula=calls(st.one_of(leaves, leaves, calls(leaves))))
def test_any_formula_gives_a_result_or_a_clear_error(run, verb, formula):
    try:
        assert len(run(DATA, f"{verb} value: {formula}").rows) == 2
    except PrepworkError as error:
        assert "^" in str(error)
