from dataclasses import replace

import pytest

import prepwork

RESULT = "name,team,n\nAlice,red,2\nFrank,,3\n"


@pytest.fixture
def flow(workspace, wrangled, work):
    """With a lookup into another flow, a renamed dataset, and two Branch Outs into one dataset."""
    teams = wrangled("name;team\nAlice;red\n", name="teams.csv", flow="Reference")
    flow = workspace.flows.create("Scores")
    second = wrangled("name,n\nFrank,3\n", name="second.csv", flow=flow.id)
    lookup = "lookup with: teams col: current_dataset.name key: teams.name"
    first = wrangled(
        "name,n\nAlice,1\n", lookup, "set col: n value: n * 2", "branchout to: 'All'", name="first.csv", flow=flow.id
    )
    second.add("branchout to: 'All'")
    workspace.datasets.update(teams.id, name="The teams")
    workspace.flows.schedule(flow.id, webhook="https://example.com/secret-token")
    for editor in (first, second):
        workspace.branches.publish(editor.id)
    work(workspace)
    return flow


def generated(workspace, flow):
    (dataset,) = (dataset for dataset in workspace.flows.datasets(flow.id) if dataset.kind == "generated")
    return workspace.datasets.sample(dataset.id).view.to_frame()


def test_an_exported_flow_runs_with_no_catalog_and_holds_no_secret_or_path(workspace, flow, file, tmp_path):
    text = workspace.export_flow(flow.id)
    assert "secret" not in text
    assert str(tmp_path) not in text
    assert "\nset col: n value: n * 2\n" in text
    prepwork.run_flow_file(file(text, "scores.flow.toml"), tmp_path, tmp_path / "out")
    assert [(path.name, path.read_text()) for path in (tmp_path / "out").iterdir()] == [("All.csv", RESULT)]


def test_an_exported_flow_imports_into_another_workspace(workspace, flow, tmp_path, work):
    other = prepwork.Workspace(tmp_path / "other")
    imported = other.import_flow(workspace.export_flow(flow.id), tmp_path)
    other.jobs.submit_flow(imported.id)
    assert {job.status for job in work(other)} == {"done"}
    assert generated(other, imported).write_csv() == RESULT


def test_a_faulty_flow_file_imports_nothing(workspace):
    with pytest.raises(prepwork.PrepworkError, match="does not have"):
        workspace.import_flow('[datasets.a]\nsource = "nowhere"', ".")
    assert workspace.flows.all() == []


def test_a_copy_writes_its_own_datasets(workspace, flow, work):
    copy = workspace.copy_flow(flow.id)
    workspace.jobs.submit_flow(copy.id)
    work(workspace)
    assert (copy.name, generated(workspace, copy).write_csv(), generated(workspace, flow).write_csv()) == (
        "Scores copy",
        RESULT,
        RESULT,
    )


def test_the_graph_has_every_link_and_marks_what_needs_attention(workspace, flow, tmp_path):
    ids = {dataset.name: dataset.id for dataset in workspace.flows.datasets(flow.id)}
    workspace.edit(ids["first"]).add("drop col: n", at=2)
    (tmp_path / "second.csv").unlink()
    nodes, edges = workspace.graph(flow.id)
    names = {node.id: node.name for node in nodes}
    assert sorted((names[edge.start], edge.label, names[edge.end]) for edge in edges) == [
        ("The teams", "lookup", "first"),
        ("first", "branchout", "All"),
        ("first.csv", "", "first"),
        ("second", "branchout", "All"),
        ("second.csv", "", "second"),
    ]
    assert {node.name: node.is_broken for node in nodes if node.problem} == {
        "first": False,
        "second": True,
        "second.csv": True,
    }
    assert len({(node.column, node.row) for node in nodes}) == len(nodes)
    second = next(node for node in nodes if node.name == "second")
    assert second.named_problem.startswith("second: The source")
    assert replace(second, problem='"second" is built on it.').named_problem == '"second" is built on it.'


def test_deleting_a_flow_says_what_depends_on_it_and_keeps_imported_datasets(workspace, flow, home):
    with pytest.raises(prepwork.PrepworkError, match='"first"'):
        workspace.flows.delete(1)
    workspace.flows.delete(flow.id)
    assert {row.name for row in workspace.datasets.search()[0]} == {"first.csv", "second.csv", "teams.csv", "The teams"}
    workspace.trash.empty()
    assert not list(home.glob("batches/*"))
