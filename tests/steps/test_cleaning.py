import pytest

from prepwork import PrepworkError
from prepwork.core.recipes.forms import as_formula


def test_filling_keeps_cells_as_written_and_stays_in_its_group(run):
    data = {"g": "aabb", "x": ["007", None, None, "n/a"], "y": [None, "1.50", None, None]}
    assert run(data, "fill col: x")["x"] == ["007", "007", "007", "n/a"]
    assert run(data, "fill col: x group: g")["x"] == ["007", "007", None, "n/a"]
    assert (
        run(data, "fill col: x direction: up")["x"] == run(data, "fill col: x order: -id")["x"] == ["007", *["n/a"] * 3]
    )
    assert run(data, "fill col: y, x direction: right")["y"] == ["007", "1.50", None, "n/a"]
    assert run(data, "fill col: x, y direction: left")["x"] == ["007", "1.50", None, "n/a"]


def test_filling_stops_at_the_next_file_and_says_so(run, file):
    files = [file("id,x\n1,a\n", "a.csv"), file("id,x\n2,\n", "b.csv")]
    assert (run(files, "fill col: x")["x"], run(files, "fill col: x").warns("another file")) == (["a", None], True)
    assert run(files, "fill col: x acrossSources: true")["x"] == ["a", "a"]


def test_one_row_per_key_never_prefers_a_missing_value(run):
    data = {"k": "abaab", "n": [2, 5, None, 9, 5]}
    assert run(data, "keepone group: k order: n")["id"] == ["1", "2"]
    assert run(data, "keepone group: k order: n which: last")["id"] == ["4", "5"]


@pytest.mark.parametrize(("ties", "ranks"), [("shared", "2241"), ("dense", "2231"), ("first", "2341")])
def test_ties_in_a_rank(run, ties, ranks):
    assert run({"n": [5, 5, 1, 10]}, f"rank order: -n ties: {ties}")["rank"] == [*ranks]


def test_values_are_mapped_once_and_whole(run):
    data = {"x": ["a", "b", "ab", None, "A"]}
    assert run(data, "mapvalues col: x mapping: ['a','b'], ['b','a']")["x"] == ["b", "a", "ab", None, "A"]
    step = "mapvalues col: x mapping: ['a',1], ['b',''] default: '?' ignoreCase: true as: 'y'"
    assert run(data, step)["y"] == ["1", None, "?", None, "1"]
    with pytest.raises(PrepworkError, match="both"):
        run(data, "mapvalues col: x mapping: ['a','b'], ['a','c']")


def test_mistyped_columns_are_merged_only_if_nothing_is_lost(run):
    data = "id,Amount,Amuont,Amounts\n1,5,,7\n2,,6,8\n"
    result = run(data, "unify col: Amount")
    assert (result.rows, result.warns('"Amuont" was merged')) == ([["1", "5", "7"], ["2", "6", "8"]], True)
    with pytest.raises(PrepworkError, match="different values in 1 row"):
        run(data, "unify col: Amount with: Amounts")


@pytest.mark.parametrize(
    ("style", "names"),
    [
        ("snake", ["unit_price", "order_id", "cafe_percent", "unit_price_2"]),
        ("title", ["Unit Price", "Order Id", "Café Percent", "Unit Price 2"]),
        ("camel", ["unitPrice", "orderId", "cafePercent", "unitPrice2"]),
    ],
)
def test_names_are_cleaned_and_stay_apart(run, style, names):
    assert run("Unit  Price ($),OrderID,Café %,unit-price\n1,2,3,4\n", f"cleannames style: {style}").names == names


def test_a_new_date_format_replaces_one_that_was_set(run):
    steps = "settype col: d type: 'Datetime','dd/MM/yyyy'", "dateformat col: d format: 'MM/dd/yyyy'"
    result = run({"d": ["01/02/2026", "soon"]}, *steps, "derive value: MONTH(d) as: 'm'")
    assert (result["d"], result["m"], result.warns("stays as it is")) == (["02/01/2026", "soon"], ["2", None], True)


def test_a_filter_takes_ranges_wildcards_and_types(run):
    data = {"a1": [1, 5, "x", 9], "a2": [1, 1, 1, None]}
    assert run(data, "filter missing: a* action: Delete")["id"] == ["1", "2", "3"]
    assert run(data, "filter col: a1 mismatched: 'Integer' action: Keep")["id"] == ["3"]
    assert run(data, "filter col: a2 exactly: 1 action: Delete")["id"] == ["4"]
    with pytest.raises(PrepworkError, match=r'Step 1 \(filter\): no column "b"[^\n]*$'):
        run(data, "filter col: b exactly: 1 action: Keep")


@pytest.mark.parametrize(
    ("typed", "formula"),
    [("north", "'north'"), ("Non-Sustainable", "'Non-Sustainable'"), ("2026-01-05", "'2026-01-05'"), ("007", "'007'"),
     ("Unit Price", "{Unit Price}"), ("n * 2", "n * 2"), ("-1.5", "-1.5"), ("'n'", "'n'"), ("MIN(m)", "MIN(m)"),
     ("Mum's car", r"'Mum\'s car'"), ("$limit", "$limit"), ("n/a", "'n/a'"), ("10-20", "'10-20'")],
)  # fmt: skip
def test_in_a_form_a_word_stands_for_itself(typed, formula):
    assert as_formula(typed, ["n", "Unit Price"]) == formula


def test_numbers_are_mapped_by_value_and_never_misread_in_their_format(run):
    assert run({"n": ["1.50", "1.5", "20.0", "3"]}, "mapvalues col: n mapping: [1.5,'x'], [20,'y']")["n"] == [*"xxy3"]
    commas = {"n": ["2,50", "1.200,00"]}
    assert run(commas, "mapvalues col: n mapping: [2.5,'1,125']", "aggregate value: SUM(n)").rows == [["1201.125"]]
    with pytest.raises(PrepworkError, match="has a thousands mark"):
        run(commas, "mapvalues col: n mapping: [2.5,1.125]")
    lookup = "lookup with: o col: current_dataset.k key: o.k default: 1.125"
    assert run({"k": "ab"}, lookup, "derive value: p * 1 as: 'y'", others={"o": 'k,p\na,"2.000,5"\n'})["y"] == [
        "2000.5",
        "1.125",
    ]


@pytest.mark.parametrize(
    "steps",
    [
        ["aggregate value: LISTSUM(LIST(n))"],
        ["nest col: n as: 'o'", "drop col: n", "unnest col: o", "aggregate value: SUM(n)"],
        ["aggregate value: TEXTJOIN(n, ';') as: 't'", "splitrows col: t on: ';'", "aggregate value: SUM(t)"],
        ["merge col: n, '' as: 'm'", "aggregate value: SUM(m)"],
    ],
)
def test_thousands_that_lose_their_format_on_the_way_are_not_summed_in_silence(run, steps):
    result = run({"n": ["1.200", "3.400", "2,5"]}, "keep row: n > 100", *steps)
    assert result.warns("may mark thousands") or result.warns("not plain numbers")


def test_a_year_that_two_digits_cannot_hold_is_reported(run):
    assert run({"d": ["1955-03-04"]}, "dateformat col: d format: 'dd/MM/yy'").warns("another century")
