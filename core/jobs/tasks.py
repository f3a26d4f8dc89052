"""What a job does. This is the program of the process that a worker starts for each job."""

import os
import signal
import sys
import time
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from threading import Lock, Thread

from ..catalog.catalog import Catalog, fetch
from ..catalog.tables import Dataset, Job, Status, Task
from ..engine.lineage import Sampling
from ..engine.machine import Machine, machine_at
from ..engine.samples import Samples
from ..engine.staging import Staging
from ..errors import CatalogError, explain
from ..wording import counted
from . import queue
from .behalf import reading_for
from .home import Home
from .lineages import source_of
from .publishing import Publication
from .results import Results
from .running import Running

_PROGRESS_SECONDS = 0.2


class Performance:
    def __init__(self, home: Home, catalog: Catalog, job_id: int) -> None:
        self._home, self._catalog = home, catalog
        self._staging = Staging(home.staged)
        self._reported, self._reporting = (0.0, 0.0), Lock()
        with catalog.reading() as session:
            self._job = fetch(session, Job, job_id)

    def perform(self) -> None:
        try:
            tasks = {
                Task.RUN: self._run,
                Task.PUBLISH: self._publish,
                Task.READ: self._read,
                Task.EXPORT: self._export,
                Task.SAMPLE: self._sample,
            }
            status, message = Status.DONE, tasks[self._job.task]() or "Done"
        except CatalogError:
            raise
        except Exception as error:
            status, message = Status.FAILED, explain(error)
        with self._catalog.writing() as session:
            if job := queue.running(session, self._job.id):
                queue.end(job, status, message)

    def _run(self) -> None:
        with self._machine() as machine:
            Running(self._home, self._catalog, self._staging, machine, self._job, self._progress).run()

    def _publish(self) -> str:
        with self._machine() as machine:
            return Publication(self._home, self._catalog, self._staging, machine, self._job, self._progress).publish()

    def _machine(self) -> AbstractContextManager[Machine]:
        if cluster := self._job.orders.get("cluster") or self._home.cluster:
            with self._catalog.writing() as session:
                job = fetch(session, Job, self._job.id)
                job.orders, job.message = job.orders | {"cluster": cluster}, "Reaching the cluster"
        return machine_at(cluster)

    def _read(self) -> None:
        with self._catalog.reading() as session:
            source = source_of(
                self._home, fetch(session, Dataset, self._job.dataset_id), self._job.orders.get("variables")
            )
        self._staging.survey(source)

    def _sample(self) -> None:
        with self._catalog.writing() as session, reading_for(session, self._home, self._job, afresh=False) as lineages:
            lineage = lineages.of(self._job.dataset_id)
        samples = Samples(self._home.samples, self._home.wholes, self._staging, self._job.created_by)
        samples.draw(replace(lineage, sampling=Sampling(**self._job.orders)), self._progress)
        with self._catalog.writing() as session:
            if job := queue.running(session, self._job.id):
                fetch(session, Dataset, job.dataset_id).sampling = job.orders
                queue.end(job, Status.DONE, "Done")

    def _export(self) -> None:
        with self._catalog.reading() as session:
            rows = fetch(session, Job, self._job.orders["job"]).rows_out or 1
        Results(self._home.job(self._job.orders["job"])).download(
            self._job.orders["format"], lambda done: self._progress(done / rows, f"{counted(done, 'row')} written")
        )

    def _progress(self, share: float, doing: str) -> None:
        """Polars calls this from its own threads, and far more often than anyone can read."""
        with self._reporting:
            when, shown = self._reported
            if time.monotonic() < when + _PROGRESS_SECONDS and share < shown + 0.05:
                return
            self._reported = time.monotonic(), share
            with suppress(CatalogError), self._catalog.writing() as session:
                if job := queue.running(session, self._job.id):
                    job.progress, job.message = max(share, job.progress), doing


def main() -> None:
    """Gets ready, waits for a job's id on standard input, and performs it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the worker, which then ends this process
    home = Home.at(sys.argv[1])
    catalog = Catalog(home.catalog)
    if job_id := sys.stdin.readline().strip():
        Thread(target=_end_with_the_worker, daemon=True).start()
        with suppress(CatalogError):  # the worker will say that the job was interrupted
            Performance(home, catalog, int(job_id)).perform()
    os._exit(0)


def _end_with_the_worker() -> None:
    sys.stdin.read()
    os._exit(1)


if __name__ == "__main__":
    main()
