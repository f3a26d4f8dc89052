import pytest

import prepwork
from prepwork import PrepworkError
from prepwork.core.insight.suggestions.rules import suggested_rules

DATA = (
    "id,n,code,day\n1,5,AB-1,2026-01-05\n2,,AB-22,2026-02-05\n2,-1,x AB-3,\n"
    + "".join(f"{n},1,AB-1,\n" for n in range(4, 14))
    + "14,many,,\n"
)


@pytest.mark.parametrize(
    ("rule", "broken"),
    [
        ("col: n filled: true", "n is missing in 1 row"),
        ("col: id unique: true", "id repeats an earlier row in 1 row"),
        ("col: n valid: true", "n is not Number in 1 row"),
        ("col: n min: 0", "n is not at least 0 in 2 rows"),
        ("col: day max: 2026-01-31", "day is not at most 2026-01-31 in 1 row"),
        ("col: n oneOf: 1, 5", "n is not 1 or 5 in 2 rows"),
        ("col: code matches: `AB-{digit}+`", "is not like `AB-{digit}+` in 1 row"),
        ("col: code with: codes key: 'known'", "code is not in codes in 2 rows"),
        ("row: id < 14", "id < 14 does not hold in 1 row"),
        ("minRows: 20", "the row count is 14, and must be at least 20"),
    ],
)
def test_each_test_warns_and_leaves_the_rows(run, rule, broken):
    result = run(DATA, f"rule {rule}", others={"codes": "known\nAB-1\nAB-1\n"})
    assert (len(result.rows), [broken in warning for warning in result.warnings]) == (14, [True])


def test_rows_are_set_aside_beside_the_output_with_their_reason(file, tmp_path):
    recipe, out = "rule col: n filled: true min: 0 onFail: reject", tmp_path / "out.csv"
    report = prepwork.apply(file(DATA), recipe, out)
    assert report.rows_out == 11
    assert "n is missing in 1 row. It is set aside." in " ".join(report.warnings)
    assert (tmp_path / "out.rejects.csv").read_text().splitlines()[:3] == [
        "id,n,code,day,source_file,source_row,rejected_because",
        "2,,AB-22,2026-02-05,input.csv,3,n is missing",
        "2,-1,x AB-3,,input.csv,4,n is not at least 0",
    ]
    prepwork.apply(file("id,n\n1,1\n"), recipe, out)
    assert (tmp_path / "out.rejects.csv").read_text().count("\n") == 1


def test_rejects_never_overwrite_a_source(file, tmp_path):
    with pytest.raises(PrepworkError, match="it is a source"):
        prepwork.apply(file(DATA, "out.rejects.csv"), "rule col: n filled: true onFail: reject", tmp_path / "out.csv")


@pytest.mark.parametrize("rule", ["col: id unique: true onFail: stop", "maxRows: 3 onFail: reject"])
def test_a_job_stops_before_anything_is_written(file, tmp_path, rule):
    with pytest.raises(PrepworkError, match=r"Step 1 \(rule\)"):
        prepwork.apply(file(DATA), f"rule {rule}", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_sample_shows_a_broken_rule_and_meets_those_that_it_suggests(wrangled):
    editor = wrangled({"kind": ["a", "b"] * 10, "code": [f"AB-{n:02}" for n in range(20)]})
    rules = suggested_rules(editor.state().end.view)
    assert "Rule: kind must be 'a' or 'b'" in [rule.summary() for rule in rules]
    editor.add_all(rules, 0)
    editor.add("rule col: id max: 19 onFail: stop")
    *met, broken = editor.state().end.facts.warnings
    assert (any(met), broken) == (False, ["id is not at most 19 in 1 row. This stops a job."])
