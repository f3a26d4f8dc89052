from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

numbers = st.builds(
    lambda units, scale: Decimal(units).scaleb(-scale), st.integers(-(10**11), 10**11), st.integers(0, 7)
)
pairs = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=6)


def plain(number):
    return f"{number.normalize(Context(prec=99)) + 0:f}" if number else "0"


@given(pairs)
def test_sums_differences_and_products_are_exact(run, pairs):
    columns = {name: [f"{pair[i]:f}" for pair in pairs] for i, name in enumerate("ab")}
    result = run(columns, "window value: a + b, a - b, a * b, SUM(a), a < b as: 'add', 'sub', 'mul', 'sum', 'less'")
    with localcontext(prec=99):
        assert result["add"] == [plain(a + b) for a, b in pairs]
        assert result["sub"] == [plain(a - b) for a, b in pairs]
        assert result["mul"] == [plain(a * b) for a, b in pairs]
        assert result["sum"][0] == plain(sum(a for a, _ in pairs))
        assert result["less"] == [str(a < b).lower() for a, b in pairs]


@given(st.lists(numbers, min_size=1, max_size=6), st.integers(-3, 5))
def test_rounding_is_on_the_decimal_as_written_also_for_floats(run, values, places):
    formulas = f"ROUND(x, {places}), ROUND(x / 1, {places}), TRUNC(x, {places})"
    result = run({"x": [f"{value:f}" for value in values]}, f"window value: {formulas} as: 'exact', 'float', 'cut'")
    unit = Decimal(1).scaleb(-places)
    assert result["exact"] == result["float"] == [plain(value.quantize(unit, ROUND_HALF_UP)) for value in values]
    assert result["cut"] == [plain(value.quantize(unit, ROUND_DOWN)) for value in values]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("9223372036854775807 + 1", "9223372036854775808"),
        ("4294967296 * 4294967296", "18446744073709551616"),
        ("0.3 / 0.1", "3"),
        ("FLOOR(4.35 * 100)", "435"),
        ("0 / -5", "0"),
        ("LEN('a') - 2", "-1"),
        (f"{'9' * 38} - 1", "9" * 37 + "8"),
        ("ROUND(1 / 3, 2) + ROUND(2 / 3, 2) * 3", "2.34"),
        ("1e-300 * 2", "2e-300"),
    ],
)
def test_edges(compute, formula, expected):
    assert compute(formula) == [expected]


@pytest.mark.parametrize("formula", ["x * x", "x + x", "SUM(x)"])
def test_an_overflow_is_missing_and_reported(run, formula):
    result = run({"x": ["9" * 38, "9" * 38]}, f"derive value: {formula} as: 'y'")
    assert result["y"] == [None, None]
    assert result.warns("38 digits")


def test_one_overflow_spoils_no_other_row(compute):
    assert compute("x * x", x=["9" * 25, "1.5", "12345678901"]) == [None, "2.25", "152415787526596567801"]


def test_a_late_value_widens_the_scale(run):
    assert run({"x": ["0.1"] * 100_000 + ["0.00005"]}, "aggregate value: SUM(x)").rows == [["10000.00005"]]


def test_dividing_by_zero_is_reported_unless_a_condition_guards_it(run):
    assert run({"x": [0, 2]}, "derive value: 1 / x").warns("divides by zero")
    assert run({"x": [0, 2]}, "derive value: IF(x == 0, 0, 1 / x)").warnings == []


@given(st.lists(numbers, min_size=2, max_size=6), st.sampled_from([3, 7, 100]))
def test_a_quotient_is_the_nearest_float(compute, values, divisor):
    results = compute(f"x / {divisor}", x=[f"{value:f}" for value in values])
    assert [float(text) for text in results] == [float(Fraction(value) / divisor) for value in values]


def test_cents_divided_by_100_stay_exact(compute):
    assert compute("FLOOR(x / 100 * 100)", x=[115, 435, 820]) == ["115", "435", "820"]


def test_a_product_too_small_to_hold_is_reported_and_never_zero(run):
    result = run({"x": ["2.5"]}, "derive value: x * 1e-20 * 1e-20 as: 'y'")
    assert (result["y"], result.warns("38 digits")) == ([None], True)


def test_one_extreme_value_does_not_merge_long_ids(run):
    ids = ["1234567890123456789", "1234567890123456788", "1e-30"]
    assert run({"x": ids}, "aggregate value: COUNT() group: x")["x"] == ids
