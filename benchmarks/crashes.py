"""Kills the app and a second worker at random moments of their work, and checks after each that nothing was lost.

uv run python -m benchmarks.crashes --kills 200 --seed 1

The app is the real server. In place of a browser, a thread in it makes the calls that its pages make, and prints each
that has returned. Set PREPWORK_CATALOG to an empty database to try PostgreSQL. Exits 0 if nothing was lost.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from random import Random
from threading import Thread

import polars as pl
from sqlmodel import select

import prepwork
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.catalog.tables import Batch, Dataset, Job
from prepwork.core.jobs import queue
from prepwork.core.jobs.home import Home
from prepwork.core.storage.writers import read_table
from tests.servers import free_port
from tests.waiting import wait_for

ROWS = 30_000
SOURCE, WEEKLY, LATEST, HISTORY = 1, 2, 3, 4  # the ids that `prepare` gives them
ROOT = Path(__file__).parents[1]


def week(number):
    return "week,n,note\n" + "".join(f"{number},{n},note {n * 7919 % 1000}\n" for n in range(ROWS))


def week_in(frame):
    """Which it must hold whole, and alone."""
    assert frame["n"].cast(pl.Int64).to_list() == list(range(ROWS)), "rows are missing or doubled"
    return int(frame["week"].unique().item())


def prepare(workspace, out):
    source = workspace.sources.add(workspace.sources.receive("week.csv", week(0)))
    editor = workspace.edit(workspace.datasets.wrangle(source.id, "Weekly").id)
    editor.add("branchout to: 'Latest' mode: Replace")
    editor.add("branchout to: 'History' mode: Combine")
    workspace.outputs.add(editor.id, out)
    workspace.jobs.run(editor.id)


def act(seed, first):
    """Inside the app. Every action has a number of its own."""
    workspace, random, editor = prepwork.Workspace(), Random(seed), None
    for number in count(first):
        what = random.choice(["edit", "import", *["week", "job"] * (workspace.jobs.waiting() < 3)])
        print("begun", what, number, flush=True)
        if what == "edit":
            editor = editor or workspace.edit(workspace.datasets.wrangle(SOURCE, f"Edits {first}").id)
            editor.add(f"derive value: n + {number} as: 'e{number}'")
        elif what == "import":
            workspace.sources.add(workspace.sources.receive("in.csv", week(number)), name=f"import {number}")
        elif what == "week":
            workspace.sources.relocate(SOURCE, workspace.sources.receive("week.csv", week(number)))
        done = editor.id if what == "edit" else workspace.jobs.submit(WEEKLY).id if what == "job" else 0
        print("done", what, number, done, flush=True)
        time.sleep(random.uniform(0, 0.15))


class Trial:
    def __init__(self, folder, seed):
        self.home, self.out, self.random = Home.at(folder / "home"), folder / "out.csv", Random(seed)
        self.workspace, self.catalog = prepwork.Workspace(self.home.root), Catalog(self.home.catalog)
        self.done, self.doing, self.caught = [], None, Counter()
        self.whole, self.history, self.retried, self.starts = {}, [], set(), count(1)
        prepare(self.workspace, self.out)

    def start(self, role):
        inside = ["-m", "benchmarks.crashes", "--seed", str(self.random.randrange(2**31)), "--inside"]
        command = (
            [*inside, str(next(self.starts) * 10**6)]
            if role == "app"
            else ["-c", "import prepwork; prepwork.main()", "worker"]
        )
        environment = os.environ | {"PREPWORK_HOME": str(self.home.root)}
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        process = subprocess.Popen([sys.executable, *command], cwd=ROOT, env=environment, **how)
        process.is_up, process.listener = False, Thread(target=self._listen, args=(process,))
        process.listener.start()
        wait_for(lambda: process.is_up or process.poll() is not None)
        return process

    def _listen(self, process):
        for line in process.stdout:
            match line.split():
                case ["begun", what, _]:
                    self.doing, process.is_up = what, True
                case ["done", what, number, id] if line.endswith("\n"):
                    self.doing = None
                    self.done.append((what, int(number), int(id)))
                case _ if "Traceback" in line or "Error" in line or "ERROR" in line:
                    self.caught["errors"] += 1
                    print(line, end="")
            process.is_up |= "Taking jobs" in line

    def kill(self, role, process):
        assert process.poll() is None, f"the {role} ended by itself"
        process.kill()
        process.wait()
        process.listener.join()
        self.caught[role] += 1
        if role == "app" and self.doing:
            self.caught[f"app, within: {self.doing}"] += 1

    def _week_of(self, path, read):
        """A file under a name of its own is read once."""
        if path not in self.whole:
            self.whole[path] = week_in(read(path))
        assert path.exists(), f"{path} is gone"
        return self.whole[path]

    def check(self):
        """As a writer, so that nothing is committed meanwhile."""
        with self.catalog.writing() as session:
            done, datasets = list(self.done), {d.name: d for d in session.exec(select(Dataset))}
            jobs, weeks = {job.id: job for job in session.exec(select(Job))}, {LATEST: [], HISTORY: []}
            for batch in session.exec(select(Batch).order_by(Batch.id)):
                weeks[batch.dataset_id].append(self._week_of(self.home.batches(batch.dataset_id) / batch.file, stored))
            current = week_in(pl.read_csv(self.home.root / datasets["week.csv"].files[0]))
        assert len(weeks[LATEST]) == 1 and weeks[LATEST][0] <= current, "Latest is not one week"
        assert weeks[HISTORY] == sorted(set(weeks[HISTORY])), "a batch is doubled"
        assert weeks[HISTORY][: len(self.history)] == self.history, "a batch is lost"
        assert current >= max((number for what, number, _ in done if what == "week"), default=0), "an upload is lost"
        self.history = weeks[HISTORY]
        week_in(pl.read_csv(self.out))
        for name, dataset in datasets.items():
            if name.startswith("import "):
                assert f"import {self._week_of(self.home.root / dataset.files[0], pl.read_csv)}" == name
        recipes = {id: self.workspace.edit(id).wrangle() for id in {id for what, _, id in done[-60:] if what == "edit"}}
        for what, number, id in done:
            assert what != "import" or f"import {number}" in datasets, "an import is lost"
            assert what != "job" or id in jobs, "a job is lost"
            assert what != "edit" or id not in recipes or recipes[id].count(f"'e{number}'") == 1, "an edit is lost"
        for job in jobs.values():
            if job.has_result:
                self._week_of(self.home.job(job.id) / "rows.parquet", lambda _, id=job.id: self._result(id))
            elif not job.active and job.status != "done" and job.id not in self.retried:
                assert job.message == queue.INTERRUPTED or "changed while" in job.message, job.message
                self.caught[f"interrupted: {job.task}"] += job.message == queue.INTERRUPTED
                self.retried.add(job.id)
                self.workspace.jobs.retry(job.id)
        return current, weeks

    def _result(self, job_id):
        return self.workspace.jobs.head(job_id, ROWS + 1).to_frame()

    def leftovers(self):
        with self.catalog.writing() as session:
            jobs = session.exec(select(Job)).all()
            named = {self.home.job(job.id) for job in jobs if job.has_result or job.active}
            named |= {self.home.batches(batch.dataset_id) / batch.file for batch in session.exec(select(Batch))}
            named |= {(self.home.root / file).parent for files in session.exec(select(Dataset.files)) for file in files}
            found = (path for kind in ("jobs/*", "batches/*/*", "uploads/[!.]*") for path in self.home.root.glob(kind))
            return set(found) - named

    def finish(self, worker):
        """Undisturbed, all must come to rest on the last week. Drafts are cleared once they are an hour old."""
        drafts = [*self.home.uploads.glob(".*.part"), *self.out.parent.glob(".*.part")]
        for draft in drafts:
            os.utime(draft, (0, 0))
        self.kill("worker", worker)
        with self.workspace.jobs.worker():
            for _ in range(2):
                self.workspace.jobs.submit(WEEKLY)
                wait_for(lambda: not any(job.active for job, _ in self.workspace.jobs.recent(limit=500)[0]), 300)
                current, weeks = self.check()
        assert weeks[LATEST][0] == weeks[HISTORY][-1] == week_in(pl.read_csv(self.out)) == current
        assert not self.leftovers() and not any(draft.exists() for draft in drafts)
        for what, number, id in self.done:
            assert what != "edit" or f"'e{number}'" in self.workspace.edit(id).wrangle(), "an edit is lost"


def stored(path):
    return read_table(path).texts().collect()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inside", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        port = free_port()
        Thread(target=lambda: (wait_for(lambda: answers(port)), act(options.seed, options.inside)), daemon=True).start()
        sys.argv = ["prepwork", "serve", "--no-browser", f"--port={port}"]
        prepwork.main()
    with tempfile.TemporaryDirectory() as folder:
        trial, running = Trial(Path(folder), options.seed), {}
        try:
            running.update({role: trial.start(role) for role in ("worker", "app")})
            for _ in range(options.kills - 2):
                time.sleep(trial.random.uniform(0, 2.5))
                trial.kill(role := trial.random.choice(["app", "worker"]), running[role])
                running[role] = trial.start(role)
                trial.check()
                wait_for(lambda: not trial.leftovers(), 20)
            trial.kill("app", running["app"])
            trial.finish(running["worker"])
        finally:
            for process in running.values():
                process.kill()
    print("Kills:", dict(sorted(trial.caught.items())))
    print("Acknowledged:", dict(Counter(what for what, *_ in trial.done)), f"Batches kept: {len(trial.history)}")
    assert not trial.caught["errors"]
    print("Nothing was lost.")


def answers(port):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200


if __name__ == "__main__":
    main()
