import os
import subprocess
import sys
from datetime import timedelta

import pytest

import prepwork
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.jobs import queue
from prepwork.core.jobs.home import Home
from tests.servers import both_catalogs
from tests.waiting import wait_for

pytestmark = both_catalogs

# Quick on the sample, then minutes on the rest.
SLOW = {"s": ["b"] * 10_000 + [f"{'a' * 19}!{n}" for n in range(30_000)]}, r"keep row: MATCHES(s, /^(?=.)(a|aa)+\1$/)"


def running(workspace, job):
    return wait_for(lambda: workspace.jobs.get(job.id).progress >= 0.4)


def test_a_job_reports_rows_warnings_and_a_profile(workspace, wrangled):
    editor = wrangled({"x": [*range(30), "n/a", None]}, "derive value: x * 2 as: 'y'", "delete row: x == 0")
    job = workspace.jobs.run(editor.id)
    assert (job.status, job.rows_in, job.rows_out, job.progress) == ("done", 32, 31, 1)
    assert job.warnings == ['Step 1 (derive): "x" is not a number in 1 row, and counts as missing there.']
    quality, spread = workspace.jobs.profile(job.id)[1]
    assert (quality.valid, quality.mismatched, quality.missing) == (29, 1, 1)
    assert (sum(spread.counts), spread.lowest, spread.highest) == (29, "1", "29")


def test_a_job_runs_the_recipe_as_it_was_when_submitted(workspace, wrangled):
    editor = wrangled({"x": [1, 2]})
    job = workspace.jobs.submit(editor.id)
    editor.add("keep row: x == 1")
    with workspace.jobs.worker():
        wait_for(lambda: not workspace.jobs.get(job.id).active)
    assert workspace.jobs.get(job.id).rows_out == 2


def test_cancel_stops_a_job_leaves_nothing_and_frees_the_worker(workspace, wrangled, home):
    slow = workspace.jobs.submit(wrangled(*SLOW).id)
    quick = workspace.jobs.submit(wrangled({"x": [1]}, name="quick.csv").id)
    with workspace.jobs.worker():
        running(workspace, slow)
        workspace.jobs.cancel(slow.id)
        wait_for(lambda: workspace.jobs.get(quick.id).status == "done", seconds=20)
    assert workspace.jobs.get(slow.id).status == "cancelled"
    assert not (home / "jobs" / str(slow.id)).exists()
    with pytest.raises(prepwork.PrepworkError, match="no result"):
        workspace.jobs.download(slow.id, "csv")


def test_a_failure_is_told_without_a_traceback(workspace, wrangled, tmp_path):
    job = workspace.jobs.submit(wrangled({"x": [1]}).id)
    (tmp_path / "input.csv").unlink()
    with workspace.jobs.worker():
        wait_for(lambda: not workspace.jobs.get(job.id).active)
    job = workspace.jobs.get(job.id)
    assert (job.status, job.message) == (
        "failed",
        f"The source {tmp_path / 'input.csv'} is missing: it was moved, renamed or deleted.",
    )


def test_a_job_whose_worker_was_killed_is_marked_as_interrupted(workspace, wrangled, home):
    job = workspace.jobs.submit(wrangled(*SLOW).id)
    program = "import prepwork, time\nwith prepwork.Workspace().jobs.worker(): time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", program], env=os.environ) as app:
        running(workspace, job)
        app.kill()
    with workspace.jobs.worker():
        wait_for(lambda: not workspace.jobs.get(job.id).active, seconds=15)  # sooner than its heartbeat is missed
    assert workspace.jobs.get(job.id).message == queue.INTERRUPTED
    assert not (home / "jobs" / str(job.id)).exists()


def test_a_job_on_a_machine_that_has_gone_silent_is_marked_as_interrupted(workspace, wrangled, home, monkeypatch):
    job = workspace.jobs.submit(wrangled({"x": [1]}).id)
    queue.claim(Catalog(Home.at(home).catalog), worker="another-machine 1")
    monkeypatch.setattr(queue, "SILENT_FOR", timedelta(0))
    with pytest.raises(prepwork.PrepworkError, match="stopped while this job was running"):
        workspace.jobs.wait([job])


def test_a_large_workbook_is_made_by_the_worker(workspace, wrangled):
    job = workspace.jobs.run(wrangled({"x": range(101_000)}).id)
    assert not workspace.jobs.excel_is_ready(job.id)
    workspace.jobs.prepare_excel(job.id)
    with workspace.jobs.worker():
        wait_for(lambda: not workspace.jobs.excel_preparation(job.id).active)
    assert workspace.jobs.excel_is_ready(job.id)
    assert workspace.jobs.recent()[1] == 1


def test_an_export_never_overwrites_a_source(workspace, wrangled, tmp_path):
    job = workspace.jobs.run(wrangled({"x": [1]}).id)
    with pytest.raises(prepwork.PrepworkError, match="it is a source"):
        workspace.jobs.export_into(job.id, tmp_path)
