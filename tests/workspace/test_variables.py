import pytest

import prepwork
from prepwork import PrepworkError


@pytest.fixture
def editor(workspace, file, tmp_path):
    file("n\n1\n5\n", "sales_01.csv"), file("n\n7\n8\n9\n", "sales_02.csv"), file("n\n0\n", "sales_00.csv")
    dataset = workspace.datasets.wrangle(workspace.sources.add(tmp_path / "sales_${month=00}.csv").id, "Flow")
    workspace.flows.set_variables(dataset.flow_id, {"Month": "01", "least": 2})
    editor = workspace.edit(dataset.id)
    editor.add("keep row: n >= $least")
    editor.add("derive value: $MONTH as: 'month'")
    return editor


def test_the_sample_follows_the_flows_values(workspace, editor):
    assert editor.sample().view.to_frame().rows() == [("5", "01")]
    workspace.flows.set_variables(1, {"month": "02", "least": 9})
    assert editor.sample().view.to_frame().rows() == [("9", "02")]
    workspace.flows.set_variables(1, {"month": "02"})
    assert "no $least" in str(editor.state().broken)


def test_a_job_sets_them_for_its_sources_branches_and_outputs(workspace, editor, work, tmp_path):
    editor.add("branchout to: 'All' mode: Combine")
    workspace.outputs.add(editor.id, tmp_path / "clean_${month}.csv")
    for variables in (None, {"month": "02", "least": 8}):
        workspace.jobs.submit(editor.id, variables)
        assert [job.status for job in work(workspace)] == ["done", "done"]
    assert (tmp_path / "clean_01.csv").read_text() == "n,month\n5,01\n"
    assert (tmp_path / "clean_02.csv").read_text() == "n,month\n8,02\n9,02\n"
    assert [batch.rows for batch in workspace.branches.batches(workspace.branches.targets()[0].id)] == [1, 2]
    assert editor.sample().view.rows == 1
    with pytest.raises(PrepworkError, match=r'no variable "moth" to set. Did you mean "month"'):
        workspace.jobs.submit(editor.id, {"moth": "02"})


def test_they_travel_in_a_flow_file(workspace, editor, file, tmp_path):
    text = workspace.export_flow(1)
    reports = prepwork.run_flow_file(file(text, "a.flow.toml"), out=tmp_path / "out", variables={"month": "02"})
    assert [report.rows_out for report in reports.values()] == [3]
    assert workspace.import_flow(text, tmp_path).variables == {"month": "01", "least": "2"}


def test_a_value_is_never_read_as_a_formula(file):
    recipe = "derive value: ROUND(x / 3, $places) as: 'a'\nderive value: $text as: 'b'"
    result = prepwork.apply(file({"x": [1]}), recipe, variables={"places": 2, "text": "x') + 1"})
    assert result.frame.select(a=result.frame["a"].cast(str), b="b").rows() == [("0.33", "x') + 1")]
