from random import Random

from hypothesis import given
from hypothesis import strategies as st

MIXED = ["10", None, "n/a", "9", "-1", "9.0"]
AS_NUMBER = "settype col: x type: 'Float'"


def test_sort_puts_mismatched_then_missing_last_both_ways(run):
    assert run({"x": MIXED}, AS_NUMBER, "sort order: x")["x"] == ["-1", "9", "9.0", "10", "n/a", None]
    assert run({"x": MIXED}, AS_NUMBER, "sort order: -x")["x"] == ["10", "9", "9.0", "-1", "n/a", None]


def test_keep_and_delete_part_the_rows_between_them(run):
    assert run({"x": MIXED}, AS_NUMBER, "keep row: x > 0")["x"] == ["10", "9", "9.0"]
    assert run({"x": MIXED}, AS_NUMBER, "delete row: x > 0")["x"] == [None, "n/a", "-1"]


def test_groups_go_by_value_and_duplicates_by_text(run):
    groups = run({"x": MIXED}, AS_NUMBER, "aggregate value: COUNT() group: x")
    assert groups.rows == [["10", "1"], [None, "1"], ["n/a", "1"], ["9", "2"], ["-1", "1"]]
    assert groups.warns("written in several ways")
    assert run({"x": MIXED * 2}, "deduplicate col: x")["x"] == MIXED


def test_an_aggregate_of_no_rows_is_one_row(run):
    assert run({"x": [1]}, "keep row: false", "aggregate value: COUNT(), SUM(x), 7").rows == [["0", None, "7"]]


def test_order_is_stable_on_many_shuffled_rows(run):
    random = Random(1)
    keys = [str(random.randrange(50_000)) for _ in range(300_000)]
    first = {}
    for row, key in enumerate(keys, start=1):
        first.setdefault(key, str(row))
    assert run({"k": keys}, "deduplicate col: k")["id"] == list(first.values())
    assert run({"k": keys}, "aggregate value: COUNT() group: k")["k"] == list(first)
    assert run({"k": keys}, "sort order: k")["id"] == [
        str(i + 1) for i in sorted(range(len(keys)), key=lambda i: int(keys[i]))
    ]


def test_a_row_keeps_its_source_number(run):
    steps = "sort order: -x", "keep row: x > 1", "derive value: $sourcerownumber as: 'row'"
    assert run("x,y\n1,a\n\n2,b\n3,c\n", *steps)["row"] == ["5", "4"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 5), st.sampled_from(["p", "q", None])), min_size=1
    )
)
def test_windows_agree_with_a_plain_model(run, rows):
    columns = {name: [row[i] for row in rows] for i, name in enumerate("gks")}
    result = run(columns, "window value: FILL(s), PREV(s), RANK() group: g order: -k as: 'fill', 'prev', 'rank'")
    for index, (group, key, _) in enumerate(rows):
        peers = sorted((i for i, row in enumerate(rows) if row[0] == group), key=lambda i: -rows[i][1])
        so_far = [rows[i][2] for i in peers[: peers.index(index) + 1]]
        assert result["fill"][index] == next(filter(None, reversed(so_far)), None)
        assert result["prev"][index] == [None, *so_far][-2]
        assert result["rank"][index] == str(1 + sum(rows[i][1] > key for i in peers))


@given(
    st.lists(
        st.sampled_from(["007", "1.50", "n/a", "NA", " 1 ", "1e3", "TRUE", 'a "b"', "x\ny", "1" * 25, None]), min_size=1
    )
)
def test_columns_that_no_step_writes_come_out_as_they_came_in(run, values):
    steps = "derive value: x * 2", AS_NUMBER, "sort order: x", "sort order: id", "rename col: x to: 'y'"
    assert run({"x": values}, *steps, header_row=1)["y"] == values
