"""The worker takes jobs from the queue and gives each a process of its own.

That keeps a job's memory and crashes away from the app, and lets Cancel stop it at once.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Self

from ..catalog.catalog import Catalog, fetch
from ..catalog.rights import ALL_AND_TRASH, Sight, seeing
from ..catalog.tables import Branch, Dataset, Flow, Job, Status, now
from ..engine.samples import Samples
from ..errors import CatalogError, PrepworkError, explain
from ..logs import log
from ..table.spilling import clear_spills
from . import presence, purging, queue
from .home import Home
from .leftovers import clear_leftovers
from .notifying import notify
from .watching import Watcher

_POLL_SECONDS = 0.1
_HEARTBEAT_SECONDS = 3
_TIDY_SECONDS = 600


class Worker:
    """Works in the background while its `with` block lasts: on some jobs, or on all, starting those that are due."""

    def __init__(self, home: Home, catalog: Catalog, samples: Samples, only: Collection[int] = ()) -> None:
        self._home, self._catalog, self._samples, self._only = home, catalog.seen_by(None), samples, only
        self._watcher = None if only else Watcher(home, self._catalog)
        self._unsettled: dict[int, tuple[str, str]] = {}  # jobs whose process is gone: their worker, and the cause
        self._tidy_at = 0.0
        self._stopping = Event()
        self._thread = Thread(target=self._work, name="prepwork-worker", daemon=True)

    def __enter__(self) -> Self:
        self._presence = presence.Presence(self._home.workers)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        self._presence.end()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self._do_one_job()
            except Exception as error:  # such as a full disk: the next job may fare better
                log.error("The worker must wait. %s", explain(error), exc_info=not isinstance(error, PrepworkError))
                self._stopping.wait(_HEARTBEAT_SECONDS)

    def _do_one_job(self) -> None:
        """The process is started ahead, so that a job does not wait for Python's imports."""
        command = [sys.executable, "-P", "-m", "prepwork.core.jobs.tasks", str(self._home.root)]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, bufsize=0) as process:
            try:
                if job := self._next_job():
                    log.info(
                        "Job %s started: %s of dataset %s, for %s.", job.id, job.task, job.dataset_id, job.created_by
                    )
                    self._unsettled[job.id] = job.worker, queue.INTERRUPTED
                    self._watch(job, process)
                    if process.poll() and not self._stopping.is_set():
                        self._unsettled[job.id] = job.worker, queue.CRASHED
            finally:
                process.kill()
                process.wait()
                clear_spills(self._home.spill, process.pid)
        self._settle()

    def _next_job(self) -> Job | None:
        while not self._stopping.is_set():
            with self._catalog.reading() as session:
                abandoned = queue.abandoned(session, lambda worker: presence.is_gone(self._home.workers, worker))
            self._unsettled |= {job.id: (job.worker, queue.INTERRUPTED) for job in abandoned}
            self._settle()
            if self._watcher:
                self._watcher.look()
                if abandoned or time.monotonic() >= self._tidy_at:
                    self._tidy()
            if claimed := queue.claim(self._catalog, self._only, self._presence.name):
                return claimed
            self._stopping.wait(_POLL_SECONDS)
        return None

    def _watch(self, job: Job, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        with suppress(OSError):  # it died while it waited
            process.stdin.write(f"{job.id}\n".encode())
        beat = time.monotonic()
        while process.poll() is None and not self._stopping.wait(_POLL_SECONDS):
            due = time.monotonic() > beat + _HEARTBEAT_SECONDS
            # A job may well outlast a restart of the database.
            with suppress(CatalogError), self._catalog.writing() if due else self._catalog.reading() as session:
                if not (current := queue.running(session, job.id)):
                    break
                if due:
                    current.heartbeat_at, beat = now(), time.monotonic()
        with suppress(subprocess.TimeoutExpired):  # one that has just finished may still be clearing up
            process.wait(_POLL_SECONDS)

    def _settle(self) -> None:
        """Once its process is gone, a job that has not ended has failed. A finished or held one keeps its files."""
        for job_id, (worker, cause) in list(self._unsettled.items()):
            with self._catalog.writing() as session, seeing(session, ALL_AND_TRASH):
                if (job := session.get(Job, job_id)) and (job.status, job.worker) == (Status.RUNNING, worker):
                    queue.end(job, Status.FAILED, cause)
                    if cause == queue.INTERRUPTED and job.branch_id:
                        fetch(session, Branch, job.branch_id).seen = ""  # so that it is tried again
            del self._unsettled[job_id]
            if not job or not (job.has_result or job.status == Status.HELD or job.active):
                shutil.rmtree(self._home.job(job_id), ignore_errors=True)
            if job:  # its message is left out, since it may quote the data
                log.info("Job %s is %s after %.1f s.", job.id, job.status, job.seconds or 0)
            if job and job.trigger and job.status in (Status.FAILED, Status.HELD) and job.message != queue.INTERRUPTED:
                self._notify(job)

    def _tidy(self) -> None:
        self._tidy_at = time.monotonic() + _TIDY_SECONDS
        with self._catalog.writing() as session:
            clear_leftovers(session, self._home)
            expired = purging.expired(session)
        if expired:
            purging.purge(self._home, self._catalog, self._samples, expired)

    def _notify(self, job: Job) -> None:
        with self._catalog.reading() as session:
            dataset = fetch(session, Dataset, job.dataset_id)
            flow = fetch(session, Flow, dataset.flow_id)
            with seeing(session, Sight(self._home.member(flow.scheduled_by))):
                cause = job.message if session.get(Job, job.id) else ""  # whoever asked to be told may not see it
        if problems := notify(flow, dataset, job, cause, self._home.team):
            with self._catalog.writing() as session:
                fetch(session, Job, job.id).warnings = [*job.warnings, *problems]
