import subprocess
import sys
from collections import Counter
from datetime import date
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import prepwork
from prepwork.core.insight.diff import compare
from prepwork.core.table import ORIGIN, Context, Table
from prepwork.core.table.types import NUMBER, TEXT

NAMES = ["id", "amount", "note"]
ROWS = st.lists(
    st.tuples(
        st.sampled_from([None, "1", "1.0", "2", "3", "4", "5", "6"]),
        st.sampled_from([None, "1.5", "1.50", "15e-1", "15", "-15", "0", "-0.0"]),
        st.sampled_from([None, "7", "007", "a"]),
    ),
    max_size=8,
)


def table(rows):
    frame = pl.LazyFrame(rows, dict.fromkeys(NAMES, pl.String), orient="row")
    frame = frame.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in ORIGIN.items())
    types = {"id": NUMBER, "amount": NUMBER, "note": TEXT}
    return Table.of_text(frame, dict(zip(NAMES, NAMES, strict=True)), Context()).assume(types)


def applied(diff, rows, *cells):
    kept = {number: list(row) for number, row in enumerate(rows, 1)}
    for cell in pl.concat(cells).iter_rows(named=True):
        row, place = kept[cell["row_a"]], NAMES.index(cell["column"])
        assert row[place] == cell["old"] != cell["new"]
        row[place] = cell["new"]
    assert [tuple(kept.pop(number)) for number in diff.removed.numbers] == diff.removed.frame.rows()
    return [*map(tuple, kept.values()), *diff.added.frame.rows()]


def values(rows):
    return Counter((id and Decimal(id), amount and Decimal(amount), note) for id, amount, note in rows)


@given(ROWS, ROWS, ROWS, st.sampled_from([[], ["id"], ["id", "note"]]), st.booleans())
def test_applying_a_diff_to_a_gives_b(common, only_a, only_b, keys, exact):
    a = common + only_a
    for b in only_b + common[::-1], a[::-1]:
        diff, meaning = compare(table(a), table(b), keys, exact=exact), Counter if exact else values
        assert Counter(applied(diff, a, diff.changed, diff.written_differently)) == Counter(b)
        assert meaning(applied(diff, a, diff.changed)) == meaning(b)
        assert diff.equal == (meaning(a) == meaning(b))


@pytest.fixture
def diff(file):
    return lambda a, b, *keys, **options: prepwork.diff(file(a, "a.csv"), file(b, "b.csv"), keys, **options)


def test_rows_are_added_removed_and_changed_by_key(diff):
    found = diff("id,x,y\n1,a,p\n2,b,q\n3,c,r\n", "id,y,x\n4,s,d\n2,,B\n1,p,a\n", "id")
    assert found.verdict == "Different: 1 row added, 1 removed, 1 changed and 1 the same."
    assert found.changed.rows() == [(2, 2, {"id": "2"}, "x", "b", "B"), (2, 2, {"id": "2"}, "y", "q", None)]
    assert (found.added.frame.rows(), found.removed.frame.rows()) == ([("4", "s", "d")], [("3", "c", "r")])
    assert [(column.name, column.changed) for column in found.columns] == [("x", 1), ("y", 1)]


@pytest.mark.parametrize(
    ("old", "new", "equal"),
    [
        ("1.50", "1.5", True),
        ("$1,200.50", "1200.5", True),
        ("50%", "0.5", True),
        ("25.03.2026", "2026-03-25", True),
        ("2026-03-25 00:00", "2026-03-25", True),
        ("TRUE", "true", True),
        ("007", "7", False),
        ("$5.00", "£5.00", False),
        ("a", "a ", False),
        ("0." + "1" * 45, "0." + "1" * 44 + "2", False),
        ("2026-03-25 10:00:00.0000001", "2026-03-25 10:00:00.0000002", False),
    ],
)
def test_values_are_equal_however_they_are_written(diff, old, new, equal):
    for keys in ["id"], ["x"], []:
        found = diff({"x": [old]}, {"x": [new]}, *keys)
        assert (found.equal, found.written_differently.height) == (equal, equal)
    assert not diff({"x": [old]}, {"x": [new]}, "id", exact=True).equal


def test_the_same_text_differs_where_it_means_another_day(diff):
    a, b = {"day": ["25/03/2026", "03/04/2026"]}, {"day": ["03/25/2026", "03/04/2026"]}
    assert diff(a, b, "id").changed["row_a"].to_list() == [2]
    assert diff(a, b, "day").added.numbers.to_list() == diff(a, b).added.numbers.to_list() == [2]
    assert "It is compared as text" in diff({"day": ["03/04/2026"]}, {"day": ["2026-04-03"]}).warnings[0]


@pytest.mark.parametrize("name", ["typed.parquet", "typed.xlsx"])
def test_a_typed_file_equals_its_csv(file, tmp_path, name):
    text = file("id,day,price,paid,code\n1,25.03.2026,1.50,yes,007\n2,26.03.2026,,no,010\n")
    prepwork.apply(text, "", tmp_path / name)
    assert prepwork.diff(text, tmp_path / name, "id").equal
    pl.DataFrame({"id": [1], "day": [date(2026, 3, 26)], "code": [7]}).write_parquet(tmp_path / "other.parquet")
    assert prepwork.diff(text, tmp_path / "other.parquet", "id").changed["column"].to_list() == ["day", "code"]


def test_repeated_and_missing_keys_pair_only_equal_rows(diff):
    found = diff("id,x\n1,a\n1,b\n,c\n,d\n2,e\n", "id,x\n1,b\n,d\n,z\n2,f\n2,g\n", "id")
    assert found.changed.is_empty()
    assert (found.removed.frame["x"].to_list(), found.added.frame["x"].to_list()) == (["a", "c", "e"], ["z", "f", "g"])
    assert [warning.partition(".")[0] for warning in found.warnings[:2]] == [
        "A has 2 rows with no key",
        'A has 2 rows with a repeated key, such as "1"',
    ]


def test_with_no_key_rows_are_a_multiset(diff):
    assert diff("x,y\n1,a\n2,b\n", "x,y\n2,b\n1,a\n").verdict == "Equal: 2 rows. Only the order of the rows differs."
    assert len(diff("x,y\n1,a\n1,a\n", "x,y\n1,a\n").removed) == 1
    assert diff("x,id\na,1\na,2\n", "x,id\na,1\nb,2\n").likely_key == ["id"]


def test_a_column_on_one_side_makes_them_unequal(diff):
    found = diff("id,x\n1,a\n", "id,y\n1,a\n", "id")
    assert (found.equal, found.only_in_a, found.only_in_b) == (False, ["x"], ["y"])
    assert len(diff("p,q\n1,a\n", "r,s\n1,a\n").added) == 1
    with pytest.raises(prepwork.PrepworkError, match='"B" has no column "x"'):
        diff("id,x\n1,a\n", "id,y\n1,a\n", "x")


def test_jobs_versions_and_files_compare_with_each_other(workspace, wrangled, work, file):
    editor = wrangled("id,n\n1,2\n2,0\n", "set col: n value: n * 2")
    job = workspace.jobs.submit(editor.id)
    work(workspace)
    editor.add("delete row: n == 0")
    new, old, first = (f"version:{version.id}" for version in editor.history.versions())
    assert workspace.compare(f"job:{job.id}", old).equal
    assert (
        workspace.compare(first, new, "id").verdict == "Different: 0 rows added, 1 removed, 1 changed and 0 the same."
    )
    assert prepwork.diff(f"job:{job.id}", file("id,n\n1,4.0\n2,0\n", "good.csv"), "id").equal
    with pytest.raises(prepwork.PrepworkError, match="no job 99"):
        workspace.compare("job:99", new)


def test_the_command_exits_0_only_if_they_are_equal(file, tmp_path, home):
    def command(*words):
        words = [sys.executable, "-c", "import prepwork; prepwork.main()", "diff", *words]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8")

    file("id,x\n1,a\n", "a.csv"), file("id,x\n1,a\u00a0\n", "b.csv")
    different = command("a.csv", "b.csv", "--key", "id")
    assert (different.returncode, different.stdout.split()[-4:]) == (1, ['"1"', "x", '"a"', r'"a\xa0"'])
    assert (command("a.csv", "a.csv").returncode, command("a.csv").returncode) == (0, 2)
    assert not (home / "catalog.sqlite").exists()
