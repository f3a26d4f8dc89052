"""What each release saved, kept in tests/saved, still opens and runs."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import prepwork

RELEASES = pytest.mark.parametrize("saved", sorted(Path(__file__).with_name("saved").iterdir()), ids=lambda p: p.name)
TOTALS = "region,sum_total\nnorth,3\nsouth,2.25\n"


@RELEASES
def test_a_workspace_opens_whole(saved, home, tmp_path):
    shutil.copytree(saved, home)
    with closing(sqlite3.connect(home / "catalog.sqlite")) as catalog:
        catalog.executescript((saved / "catalog.sql").read_text(encoding="utf-8"))
    workspace = prepwork.Workspace(home)
    ids = {row.name: row.id for row in workspace.datasets.search()[0]}
    assert sorted(ids) == ["Sold", "orders", "orders.csv", "shops", "shops.csv"]
    assert workspace.datasets.sample(ids["Sold"]).view.to_frame()["total"].to_list() == ["3", "2.25"]
    assert workspace.flows.all()[0].cron == "30 7 * * 1"
    old = next(job for job, _ in workspace.jobs.recent()[0] if job.has_result)
    for job in (old, workspace.jobs.run(ids["orders"])):
        assert workspace.jobs.export(job.id, tmp_path / "out.csv").read_text() == TOTALS
        assert workspace.jobs.profile(job.id)
    assert len(workspace.branches.batches(ids["Sold"])) == 1
    assert workspace.flows.create("New").id > max(flow.id for flow in workspace.flows.all() if flow.name != "New")
    if saved.name != "0.1.0":
        assert [trashed.name for trashed in workspace.trash.all()] == ["Old"]
        assert [shared.role for shared in workspace.sharing.shares(workspace.flows.named("Weekly"))] == ["viewer"]
    with closing(sqlite3.connect(home / "catalog.sqlite")) as catalog:
        assert catalog.execute("PRAGMA foreign_key_check").fetchall() == []


@RELEASES
def test_a_flow_file_runs(saved, tmp_path):
    for upload in saved.glob("uploads/*/*"):
        shutil.copy(upload, tmp_path)
    prepwork.run_flow_file(saved / "weekly.flow.toml", tmp_path, tmp_path / "out")
    assert (tmp_path / "out/Sold.csv").read_text().count("\n") == 3
