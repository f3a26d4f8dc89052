import shutil
import zipfile

import pytest

from prepwork import ConflictError, PrepworkError, Workspace
from prepwork.core.workspace import backups
from tests.servers import both_catalogs, empty_catalog


def week(workspace, number):
    return workspace.sources.receive("in.csv", f"week,b\n{number},2\n")


@pytest.fixture
def editor(workspace, work):
    editor = workspace.edit(workspace.datasets.wrangle(workspace.sources.add(week(workspace, 1)).id, "Flow").id)
    editor.add("branchout to: 'Out' mode: Replace")
    workspace.jobs.submit(editor.id)
    work(workspace)
    return editor


def contents(workspace):
    rows = {
        row.name: workspace.datasets.sample(row.id).view.to_frame().rows() for row in workspace.datasets.search()[0]
    }
    results = [workspace.jobs.head(job.id).to_frame().rows() for job, _ in workspace.jobs.recent()[0] if job.has_result]
    return rows, results


def test_a_backup_goes_to_postgresql_and_back(workspace, editor, postgresql_server, tmp_path, monkeypatch, work):
    expected = contents(workspace)
    workspace.flows.delete(last := workspace.flows.create("Gone").id)
    workspace.trash.empty()
    assert workspace.backup(tmp_path / "a.zip") == []
    with empty_catalog(postgresql_server) as url:
        monkeypatch.setenv("PREPWORK_CATALOG", url)
        server = Workspace(tmp_path / "server")
        assert server.restore(tmp_path / "a.zip") is None
        assert contents(server) == expected
        assert server.flows.create("New").id > last
        server.jobs.submit(editor.id)
        assert [job.rows_out for job in work(server)] == [None, 1]
        server.backup(tmp_path / "a.zip")
    monkeypatch.delenv("PREPWORK_CATALOG")
    (laptop := Workspace(tmp_path / "laptop")).restore(tmp_path / "a.zip")
    assert contents(laptop) == (expected[0], expected[1] * 2)


@both_catalogs
def test_restoring_over_a_running_workspace_loses_nothing(workspace, editor, tmp_path, work, home):
    old = contents(workspace)
    workspace.backup(tmp_path / "a.zip")
    workspace.sources.relocate(1, week(workspace, 2))
    workspace.sources.add(week(workspace, 3), name="later")
    work(workspace)
    new = contents(workspace)
    with workspace.jobs.worker():
        earlier = workspace.restore(tmp_path / "a.zip")
        assert contents(workspace) == old != new
    assert len(list(home.glob("uploads/*"))) == len(list(home.glob("batches/*/*"))) == 1
    with pytest.raises(ConflictError):
        editor.delete(0)
    workspace.restore(earlier)
    assert contents(workspace) == new


@both_catalogs
def test_a_batch_that_is_replaced_during_the_backup_is_not_missed(workspace, editor, tmp_path, work, monkeypatch):
    snapshot, pending = backups._snapshot, [2]

    def snapshot_then_publish(*arguments):
        files = snapshot(*arguments)
        if pending:
            workspace.sources.relocate(1, week(workspace, pending.pop()))
            work(workspace)
        return files

    monkeypatch.setattr(backups, "_snapshot", snapshot_then_publish)
    assert workspace.backup(tmp_path / "a.zip") == []
    monkeypatch.delenv("PREPWORK_CATALOG", raising=False)
    (other := Workspace(tmp_path / "other")).restore(tmp_path / "a.zip")
    assert contents(other)[0]["Out"] == [("2", "2")]


def test_a_damaged_backup_changes_nothing_and_another_file_is_not_overwritten(workspace, editor, tmp_path, file):
    expected = contents(workspace)
    workspace.backup(tmp_path / "a.zip")
    whole = (tmp_path / "a.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("orders.csv", "a\n1\n")
    flipped = whole[:-3000] + bytes(500) + whole[-2500:]
    for bad in (file(whole[:-100], "cut.zip"), file(flipped, "flipped.zip"), tmp_path / "data.zip"):
        with pytest.raises(PrepworkError, match="Nothing was changed"):
            workspace.restore(bad)
    assert contents(workspace) == expected
    with pytest.raises(PrepworkError, match="is no backup"):
        workspace.backup(tmp_path / "data.zip")


def test_a_moved_workspace_goes_on_where_it_was(workspace, editor, home, tmp_path, work):
    expected = contents(workspace)
    moved = Workspace(shutil.copytree(home, tmp_path / "moved"))
    shutil.rmtree(home)
    assert contents(moved) == expected
    moved.jobs.submit(editor.id)
    assert [job.message for job in work(moved)] == ["The data has not changed, so nothing was added.", "Done"]
