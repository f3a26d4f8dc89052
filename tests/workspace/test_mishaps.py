"""Whatever goes wrong around a job, a generated dataset is wholly old or wholly new. Kills: benchmarks/crashes.py."""

import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from prepwork import ConflictError, Output, PrepworkError, Workspace
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.jobs import queue, running, tasks
from prepwork.core.jobs.home import Home
from tests.servers import both_catalogs, empty_catalog, on, postgresql
from tests.waiting import wait_for


def week(number, rows=3):
    return "week,n\n" + "".join(f"{number},{n}\n" for n in range(rows))


def weeks(workspace):
    return (
        workspace.datasets.sample(workspace.branches.targets()[0].id).view.to_frame()["week"].unique().sort().to_list()
    )


@pytest.fixture
def published(workspace, wrangled, work):
    editor = wrangled(week(1), "branchout to: 'Out' mode: Replace")
    workspace.branches.publish(editor.id)
    work(workspace)
    return editor


def during(monkeypatch, doing, act):
    """Once, when a job says that it is doing this."""
    pending = [act]
    monkeypatch.setattr(
        tasks.Performance, "_progress", lambda _, share, now: doing in now and pending and pending.pop()()
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_disk_that_takes_no_more_publishes_nothing(workspace, published, file, work, home):
    file(week(2, 300_000))
    (job,) = workspace.branches.refresh(1)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))"
    program = f"{limit}\nimport prepwork; jobs = prepwork.Workspace().jobs; jobs.wait([jobs.get({job.id})])"
    subprocess.run([sys.executable, "-c", program], stderr=subprocess.DEVNULL, timeout=60)
    assert "File too large" in workspace.jobs.get(job.id).message
    assert (weeks(workspace), list(home.rglob("*.part")), list(home.glob("jobs/*/*"))) == (["1"], [], [])
    workspace.jobs.retry(job.id)
    work(workspace)
    assert weeks(workspace) == ["2"]


@pytest.mark.parametrize("fate", ["changes", "vanishes"])
def test_a_source_that_goes_while_it_is_read_fails_the_job(workspace, wrangled, file, work, monkeypatch, fate):
    editor, source = wrangled(week(1)), file(week(2))
    during(monkeypatch, "Reading input.csv: ", source.unlink if fate == "vanishes" else lambda: file(week(3)))
    workspace.jobs.submit_flow(workspace.datasets.get(editor.id).flow_id)
    (job,) = work(workspace)
    assert job.status == "failed"
    assert ("is missing" if fate == "vanishes" else "changed while it was being read") in job.message


def test_a_source_that_changes_once_it_is_read_is_published_as_it_was(workspace, published, file, work, monkeypatch):
    file(week(2))
    during(monkeypatch, "Applying the recipe", lambda: file(week(3)))
    for expected in ("2", "3"):
        workspace.branches.refresh(1)
        work(workspace)
        assert weeks(workspace) == [expected]


@pytest.mark.parametrize("damage", ["deleted", "cut short", "garbage", "one digit"])
def test_a_damaged_cache_changes_no_result(workspace, wrangled, work, home, damage):
    wrangled(week(77777, 1500), "keep row: n < 1400", name="other.csv")
    editor = wrangled(week(77777, 1500), "lookup with: other col: current_dataset.n key: other.n", flow=1)

    def results(workspace):
        workspace.jobs.submit(editor.id)
        (job,) = work(workspace)
        return workspace.jobs.head(job.id, 2000).to_frame().rows(), workspace.edit(
            editor.id
        ).sample().view.to_frame().rows()

    expected = results(workspace)
    for path in filter(lambda path: path.is_file(), (home / "cache").rglob("*")):
        content = path.read_bytes()
        spoilt = {"cut short": content[: len(content) // 2], "one digit": content.replace(b"77777", b"77177")}
        path.write_bytes(spoilt.get(damage, b"garbage"))
    if damage == "deleted":
        shutil.rmtree(home / "cache")
    assert results(workspace) == results(Workspace(home)) == expected


def test_a_job_outlasts_a_restart_of_the_database(file, tmp_path, monkeypatch):
    with postgresql() as server, empty_catalog(server) as url:
        monkeypatch.setenv("PREPWORK_CATALOG", url)
        workspace = Workspace(tmp_path / "server")
        editor = workspace.edit(workspace.datasets.wrangle(workspace.sources.add(file(week(1))).id, "Flow").id)
        editor.add("branchout to: 'Out' mode: Combine")
        (job,) = workspace.branches.publish(editor.id)
        with workspace.jobs.worker():
            wait_for(lambda: workspace.jobs.get(job.id).status != "queued")
            with server.stopped(), pytest.raises(PrepworkError, match="The catalog cannot be used"):
                editor.add("drop col: n")
            editor.add("drop col: week")
            wait_for(lambda: not workspace.jobs.get(job.id).active)
            assert (
                workspace.jobs.get(job.id).status == "done" or workspace.jobs.get(job.id).message == queue.INTERRUPTED
            )
            workspace.jobs.wait([workspace.jobs.retry(job.id)])
        assert [batch.rows for batch in workspace.branches.batches(workspace.branches.targets()[0].id)] == [3]
        assert len(editor.state().recipe.entries) == 2


@both_catalogs
def test_several_workers_do_each_job_once_and_publish_to_one_dataset_in_turn(workspace, wrangled):
    editors = [wrangled(week(n), "branchout to: 'Out' mode: Combine", name=f"{n}.csv") for n in (1, 2)]
    command = [sys.executable, "-c", "import prepwork; prepwork.main()", "worker"]
    workers = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    try:
        assert all("Taking jobs" in worker.stderr.readline() for worker in workers)
        for editor in editors:
            workspace.jobs.submit(editor.id)
        wait_for(lambda: not any(job.active for job, _ in workspace.jobs.recent()[0]))
    finally:
        for worker in workers:
            worker.send_signal(signal.SIGTERM)
    logs = [worker.communicate()[1] for worker in workers]
    assert [worker.returncode for worker in workers] == [0, 0]
    assert (
        [job.status for job, _ in workspace.jobs.recent()[0]]
        == ["done"] * "".join(logs).count("started")
        == ["done"] * 4
    )
    assert workspace.datasets.sample(workspace.branches.targets()[0].id).view.to_frame()["week"].to_list() == [
        *"111222"
    ]


def test_a_job_reads_a_generated_dataset_as_it_was_while_another_replaces_it(
    workspace, published, file, work, monkeypatch
):
    def replace():
        file(week(2, 4))
        workspace.branches.refresh(1)
        work(workspace)

    reader = workspace.datasets.wrangle(workspace.branches.targets()[0].id, "Reader")
    job = workspace.jobs.submit(reader.id)
    during(monkeypatch, "Applying the recipe", replace)
    work(workspace)
    assert (workspace.jobs.head(job.id).to_frame()["week"].to_list(), weeks(workspace)) == ([*"111"], ["2"])


@on("sqlite")
def test_rows_that_an_interrupted_job_may_have_appended_are_not_appended_again(
    workspace, wrangled, database, work, home, monkeypatch
):
    editor = wrangled(week(1))
    workspace.outputs.add(editor.id, Output(connection="db", table="t", mode="append"))
    job = workspace.jobs.submit(editor.id)
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(running.Running, "_published", lambda *_: sys.exit())
        work(workspace)
    with Catalog(Home.at(home).catalog).writing() as session:
        queue.end(queue.running(session, job.id), "failed", queue.INTERRUPTED)
    workspace.jobs.retry(job.id)
    assert [(job.status, "check whether the table has them" in job.message) for job in work(workspace)] == [
        ("held", True)
    ]
    assert database("SELECT count(*) FROM t") == [(3,)]


@both_catalogs
def test_people_editing_at_once_never_overwrite_each_other(workspace, wrangled):
    def edit(person):
        editor = workspace.edit(dataset_id)
        all_open.wait()
        for number in range(4):
            while True:
                try:
                    editor.add(f"derive value: 1 as: 'c{person}{number}'")
                    break
                except ConflictError:
                    conflicts.append(person)

    dataset_id, conflicts, all_open = wrangled(week(1)).id, [], Barrier(4)
    with ThreadPoolExecutor(4) as people:
        list(people.map(edit, range(4)))
    assert sorted(workspace.edit(dataset_id).sample().names) == [
        *(f"c{p}{n}" for p in range(4) for n in range(4)),
        "n",
        "week",
    ]
    assert conflicts
