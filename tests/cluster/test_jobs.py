"""What a job keeps on a cluster: its accounts, rules, outputs, progress and Cancel, whatever happens to a worker."""

import subprocess
import sys

import polars as pl
import pytest

import prepwork
from prepwork import Output, PrepworkError, ReadOptions
from prepwork.core.engine.cluster import workers
from tests.cluster.test_same_rows import LEFT
from tests.clusters import cluster_of
from tests.servers import free_port, on
from tests.waiting import wait_for

RECIPE = "total col: n", "rule col: k, n unique: true onFail: reject", "delete row: id > 60", "sort order: -n"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_job_has_the_accounts_outputs_and_batches_of_a_local_one(workspace, wrangled, work, cluster, tmp_path):
    def outcome(flow):
        editor, folder = (
            wrangled(LEFT, *RECIPE, f"crosstab to: '{flow}' col: k value: SUM(n)", flow=flow),
            tmp_path / flow,
        )
        folder.mkdir()
        for name in ("out.csv", "out.jsonl"):
            workspace.outputs.add(editor.id, Output(path=str(folder / name)))
        workspace.jobs.submit(editor.id)
        *_, published, job = work(workspace)
        assert (published.status, job.status) == ("done", "done"), (published.message, job.message)
        audit = workspace.proofs.report(job.id).audit
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        figures = [(step.figures, step.totals) for step in audit.accounts[-1].steps]
        signs = [read.signs.rows for read in audit.reads.values()], audit.result
        return job.orders.get("cluster"), (files, figures, signs, job.warnings, published.rows_out)

    _, here = outcome("Here")
    workspace.cluster.use(cluster.address)
    assert outcome("There") == (cluster.address, here)
    assert sorted(here[0]) == ["out.csv", "out.jsonl", "out.rejects.csv"]


def test_a_step_that_gathers_says_so_first_and_a_broken_rule_publishes_nothing(cluster, file, tmp_path):
    (folder := tmp_path / "out").mkdir()
    recipe = file("derive value: n / SUM(n)\nrule col: id max: 68 onFail: stop", "recipe.txt")
    arguments = ["apply", file(LEFT), "--recipe", recipe, "-o", folder / "a.csv", "--cluster", cluster.address]
    done = subprocess.run(
        [sys.executable, "-c", "import prepwork; prepwork.main()", *arguments], capture_output=True, text=True
    )
    assert done.stderr.splitlines() == [
        "Step 1 (derive) gathers all rows on one worker, which must have the memory for them.",
        "Error: Step 2 (rule): id is not at most 68 in 1 row. This stops a job.",
    ]
    assert (done.returncode, names_in(folder)) == (1, [])


def test_killing_a_worker_changes_nothing(cluster, file, tmp_path):
    source, recipe, doomed = file(LEFT), "derive value: SUM(n) group: k\nsort order: -n", cluster.workers.pop()
    seen = []

    def progress(share, doing):
        seen.append(share)
        if doing.startswith("Applying the recipe to"):  # it holds parts of the source and of both shuffles
            doomed.kill()
            cluster.workers.append(cluster.add_worker())

    prepwork.apply(source, recipe, tmp_path / "there.parquet", cluster=cluster.address, progress=progress)
    assert doomed.wait() and len(set(seen)) > 5
    assert pl.read_parquet(tmp_path / "there.parquet").equals(prepwork.apply(source, recipe).frame)


def test_cancel_ends_the_work_on_the_cluster(workspace, wrangled, cluster, tmp_path):
    editor = wrangled("id,n\n" + "".join(f"{i},{i % 7}\n" for i in range(9000)), "deduplicate")
    workspace.outputs.add(editor.id, Output(path=str(tmp_path / "out.csv")))
    job = workspace.jobs.submit(editor.id, cluster=cluster.address)
    with workspace.jobs.worker(), cluster.client() as client:
        wait_for(lambda: workspace.jobs.get(job.id).progress > 0.02)
        workspace.jobs.cancel(job.id)
        wait_for(lambda: not client.who_has() and not any(client.processing().values()))
    assert (workspace.jobs.get(job.id).status, (tmp_path / "out.csv").exists()) == ("cancelled", False)


def test_a_store_is_read_in_ranges_and_written_in_parts(cluster, bucket):
    bucket.put_object(Key="in.csv", Body=LEFT.encode())
    output = Output(connection="lake", path=f"s3://{bucket.name}/out.csv")
    prepwork.apply(
        f"s3://{bucket.name}/in.csv", "", output, options=ReadOptions(connection="lake"), cluster=cluster.address
    )
    assert {own.key: own.get()["Body"].read().decode() for own in bucket.objects.all()} == {
        "in.csv": LEFT,
        "out.csv": LEFT,
    }


@on("sqlite")
def test_a_database_is_read_and_written(cluster, database):
    database("CREATE TABLE t (k TEXT, n INTEGER)", "INSERT INTO t VALUES ('a', 1), ('b', 2), ('a', 3)")
    source, target = ReadOptions(connection="db", table="t"), Output(connection="db", table="sums")
    prepwork.apply((), "aggregate value: SUM(n) group: k", target, options=source, cluster=cluster.address)
    assert database("SELECT * FROM sums") == [("a", 4), ("b", 2)]


def test_a_cluster_that_cannot_serve_is_named(workspace, cluster, file, monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_TO_ANSWER", 1)
    with pytest.raises(PrepworkError, match=r"Cannot reach the cluster at tcp://127.0.0.1:\d+: nothing answers there"):
        workspace.cluster.use(f"tcp://127.0.0.1:{free_port()}")
    assert workspace.cluster.address is None
    monkeypatch.setattr(workers, "_SECONDS_TO_ANSWER", 30)
    monkeypatch.setattr(workers, "version", lambda _: "0.0.1")
    with pytest.raises(PrepworkError, match=r"The worker .* has Prepwork .*, and this machine has Prepwork 0\.0\.1"):
        prepwork.apply(file(LEFT), cluster=cluster.address)


def test_a_source_that_changes_meanwhile_is_refused(cluster, file):
    source = file('id,note\n1,"' + "line\n" * 100 + '"\n')  # whose later stretches are read twice

    with pytest.raises(PrepworkError, match="changed while it was being read"):
        prepwork.apply(source, cluster=cluster.address, progress=lambda *_: file(LEFT))


@pytest.mark.exhaustive
def test_a_lost_scheduler_is_named(file):
    with cluster_of(1) as own, pytest.raises(PrepworkError, match="was lost during the job"):
        prepwork.apply(file(LEFT), cluster=own.address, progress=lambda *_: own.scheduler.kill())
