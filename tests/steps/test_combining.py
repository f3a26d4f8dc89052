import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prepwork import PrepworkError

keys = st.lists(
    st.tuples(st.sampled_from(["a", "b", "c", None]), st.sampled_from([1, 2, 10, None])), min_size=1, max_size=6
)
CONDITIONS = {
    "current_dataset.k == ds.k": lambda a, b: a[0] and a[0] == b[0],
    "current_dataset.k == ds.k && ds.n == current_dataset.n": lambda a, b: all(a) and a == b,
    "ds.n < current_dataset.n": lambda a, b: a[1] and b[1] and b[1] < a[1],
    "current_dataset.k == ds.k && current_dataset.n <= ds.n": lambda a, b: all(a + b) and a[0] == b[0] and a[1] <= b[1],
}


def columns(rows):
    return {name: [row[place] for row in rows] for place, name in enumerate("kn")}


@pytest.mark.parametrize("type", ["inner", "left", "right", "outer", "leftOnly", "rightOnly", "unmatched"])
@given(ours=keys, theirs=keys, condition=st.sampled_from(sorted(CONDITIONS)))
def test_a_join_agrees_with_nested_loops(run, type, ours, theirs, condition):
    expected, matched = [], set()
    for i, a in enumerate(ours, start=1):
        found = [j for j, b in enumerate(theirs, start=1) if CONDITIONS[condition](a, b)]
        matched |= set(found)
        expected += [[str(i), str(j)] for j in found if type in ("inner", "left", "right", "outer")]
        expected += [[str(i), None]] * (not found and type in ("left", "outer", "leftOnly", "unmatched"))
    if type in ("right", "outer", "rightOnly", "unmatched"):
        expected += [[None, str(j)] for j in range(1, len(theirs) + 1) if j not in matched]
    step = f"join with: ds col: i = current_dataset.id, j = ds.id row: {condition} type: {type}"
    assert run(columns(ours), step, others={"ds": columns(theirs)}).rows == expected


def joined(run, ours, theirs, options=""):
    step = f"join with: ds col: current_dataset.id, j = ds.id row: current_dataset.k == ds.k {options}"
    return run({"k": ours}, step, others={"ds": {"k": theirs}})


@pytest.mark.parametrize(
    ("ours", "theirs", "options", "pairs"),
    [
        (["1.0", "2"], ["2.00", "1"], "", ["12", "21"]),
        (["13/02/2026"], ["2026-02-12", "2026-02-13"], "", ["12"]),
        (["007"], ["07", "007"], "", ["12"]),
        ([*"111111111", "n/a"], [*"222222222", "n/a"], "", ["1010"]),
        (["Ab c"], ["aBC", "ab c"], "", []),
        (["Ab c"], ["aBC", "ab c"], "ignoreCase: true", ["12"]),
        (["Ab c", " "], ["aBC", " "], "ignoreCase: true ignoreSpaces: true", ["11"]),
        (["7"], [" 7 ", "x"], "ignoreSpaces: true", ["11"]),
    ],
)
def test_how_keys_compare(run, ours, theirs, options, pairs):
    assert ["".join(row) for row in joined(run, ours, theirs, options).rows] == pairs


def test_a_number_key_meets_a_text_key_and_says_how(run):
    result = joined(run, ["7", "8"], ["007", "A8"])
    assert result.rows == [["1", "1"]]
    assert result.warns("007 matches 7")
    assert joined(run, ["7"], ["2026-01-02"]).warns("hardly ever match")


def test_a_join_reports_rows_that_it_drops_and_adds(run):
    result = joined(run, ["a", "b"], ["a", "a", "a"])
    assert result.warns('1 row is without a match in "ds", and left out')
    assert result.warns("adds 2 rows")


def test_a_range_join_builds_no_cross_product(run):
    size = 100_000  # ten billion pairs
    bands = {"low": range(0, 2 * size, 2), "high": range(1, 2 * size, 2)}
    step = (
        "join with: ds col: current_dataset.n, ds.low row: current_dataset.n >= ds.low && current_dataset.n <= ds.high"
    )
    assert run({"n": range(size)}, step, others={"ds": bands})["low"] == [str(n - n % 2) for n in range(size)]


def test_a_join_keeps_the_current_rows_origin_and_takes_all_columns_by_default(run):
    steps = "join with: ds type: cross", "derive value: $sourcerownumber as: 'row'"
    result = run("a,b\n1,2\n", *steps, others={"ds": "b,c\n3,4\n5,6\n"})
    assert (result.names, result.rows) == (["a", "b", "b1", "c", "row"], [[*"12342"], [*"12562"]])


def test_a_lookup_never_adds_rows_and_reports_repeats_and_misses(run):
    reference = "k,v,w\na,first,1\na,second,2\n,none,3\n"
    step = "lookup with: ds col: current_dataset.k key: ds.k take: v"
    result = run({"k": ["a", None, "z"], "last": "xyz"}, step, others={"ds": reference})
    assert (result.names, result["v"]) == (["id", "k", "v", "last"], ["first", None, None])
    assert result.warns("for 1 row the key is repeated")
    assert result.warns("2 rows have no match")


@pytest.mark.parametrize(
    ("options", "names", "last"),
    [
        ("", "a b c d", [None, "3", "4", "5"]),
        ("by: position", "a b d", ["3", "4", "5"]),
        ("keep: shared", "b", ["3"]),
        ("match: [ds, c, 'a']", "a b d", ["4", "3", "5"]),
        ("match: [ds, c, 'b']", "a b b1 d", [None, "4", "3", "5"]),
    ],
)
def test_union_aligns_columns(run, options, names, last):
    result = run("a,b\n1,2\n", f"union with: ds {options}", others={"ds": "b,c,d\n3,4,5\n"})
    assert (result.names, result.rows[-1], len(result.rows)) == (names.split(), last, 2)


def test_union_loses_no_value_and_no_meaning_to_differing_types(run):
    ours = {"d": ["03/04/2026", "25/04/2026"], "x": ["1.50", "2"], "e": [None, None]}
    theirs = {"d": ["03/04/2026", "04/25/2026"], "x": ["n/a", "007"], "e": ["1,5", "1.000"]}
    result = run(ours, "union with: ds", "window value: MONTH(d), e + 0 as: 'month', 'n'", others={"ds": theirs})
    assert (result["d"], result["x"]) == (ours["d"] + theirs["d"], ours["x"] + theirs["x"])
    assert (result["month"], result["n"]) == (["4", "4", "3", "4"], [None, None, "1.5", "1000"])
    assert result.warns('"x" mixes Number and Text')


def test_pivot_gives_every_value_a_column_and_counts_nothing_as_zero(run):
    data = {"g": "aab", "k": ["x", None, "x"], "n": ["0.1", "0.2", "0.25"]}
    result = run(data, "pivot col: k group: g value: SUM(n), COUNT() limit: 1")
    assert result.names == ["g", "sum_n_x", "row_count_x", "sum_n_missing", "row_count_missing"]
    assert result.rows == [["a", "0.1", "1", "0.2", "1"], ["b", "0.25", "1", None, "0"]]
    assert result.warns("2 values")


def test_a_hidden_column_can_be_read_but_is_not_handed_on(run):
    assert run("a,b\n1,2\n", "hide col: a", "set col: a value: 5", "derive value: a + b").rows == [["2", "7"]]
    assert run("a,b\n1,2\n", "hide col: a", "show col: *").names == ["a", "b"]


def test_origins_follow_rows_through_unions_filters_and_sorts(run, file, tmp_path):
    files = [file("n\n1\n4\n", "jan.csv"), file("n\n3\n", "feb.csv")]
    escaped = (tmp_path / "ds.csv").as_posix().replace("/", "\\/")
    steps = (
        "union with: ds",
        "keep row: n > 1",
        "sort order: n",
        f"derive value: $filepath == '{escaped}' || $filepath == '{files[0].as_posix()}' as: 'named'",
        "metadata add: source_system, source_file, source_row",
    )
    assert run(files, *steps, others={"ds": "n\n0\n2\n"}).rows == [
        ["2", "true", "Delimited text", "ds.csv", "3"],
        ["3", "false", "Delimited text", "feb.csv", "2"],
        ["4", "true", "Delimited text", "jan.csv", "3"],
    ]


def test_after_an_aggregate_the_origin_is_missing_and_the_step_says_so(run):
    result = run({"n": [1]}, "aggregate value: SUM(n)", "derive value: $filepath")
    assert (result.rows, result.warns("no single source row")) == ([["1", None]], True)


def test_metadata_tells_dates_and_the_person(workspace, wrangled):
    editor = wrangled({"n": [1]}, "metadata add: source_created, date_imported, date_wrangled, wrangled_by")
    job = workspace.jobs.run(editor.id)
    assert workspace.jobs.head(job.id).to_frame().row(0)[2:] == (*[f"{datetime.now(UTC):%Y-%m-%d}"] * 3, job.created_by)


ABOUT = "source_system,source_author,source_date_create\nExcel,Joe Guy,12/9/15\n"


def test_a_one_row_dataset_fills_every_row(run):
    assert run({"n": [1, 2]}, "metadata with: about", others={"about": ABOUT})["source_author"] == ["Joe Guy"] * 2
    with pytest.raises(PrepworkError, match="must have one row"):
        run({"n": [1]}, "metadata with: about", others={"about": ABOUT + "CSV,Ann,1/1/15\n"})


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("union with: dss", 'Did you mean "ds"'),
        ("join with: ds", "which columns must match"),
        ("join with: ds row: k == ds.k", "current_dataset.k"),
        ("join with: ds row: current_dataset.k != ds.k", "compare a column of each side"),
        ("join with: ds row: current_dataset.k == ds.kk", '"ds" has no column "kk"'),
        ("lookup with: ds col: current_dataset.k key: other.k", "should be a column of ds"),
    ],
)
def test_a_faulty_step_says_why(run, step, says):
    with pytest.raises(PrepworkError, match=re.escape(says)):
        run({"k": "a"}, step, others={"ds": {"k": "a"}})


def test_the_same_text_with_two_meanings_is_reported_and_is_no_duplicate(run):
    theirs = {"d": ["03/02/2026", "01/25/2026"]}
    result = run({"d": ["03/02/2026", "25/01/2026"]}, "union with: ds", "deduplicate col: d", others={"ds": theirs})
    assert (len(result.rows), result.warns("mixes Date/time (dd/MM/yyyy) and Date/time (MM/dd/yyyy)")) == (4, True)


def test_a_range_that_matches_almost_every_pair_is_refused_quickly(run):
    numbers = {"n": range(30_000)}
    with pytest.raises(PrepworkError, match="pairs of rows, and the limit"):
        run(numbers, "join with: ds row: current_dataset.n < ds.n", others={"ds": numbers})


def test_a_join_that_would_explode_is_refused_quickly(run):
    keys = {"k": ["a", "b"] * 15_000}
    with pytest.raises(PrepworkError, match=r"about 400,000,000 pairs.*remove the duplicates"):
        run(keys, "join with: other row: current_dataset.k == other.k", others={"other": keys})
