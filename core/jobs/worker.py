"""The worker takes jobs from the queue and gives each a process of its own.

That keeps a job's memory and crashes away from the app, and lets Cancel stop it at once.
"""

import logging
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
from ..catalog.tables import Branch, Dataset, Flow, Job, Status, now
from ..table.spilling import clear_spills
from . import queue
from .home import Home
from .notifying import notify
from .watching import Watcher

_POLL_SECONDS = 0.1
_HEARTBEAT_SECONDS = 3
_CRASHED = "The job's process was ended, most likely because this machine ran out of memory."

log = logging.getLogger(__name__)


class Worker:
    """Works in the background while its `with` block lasts: on some jobs, or on all, starting those that are due."""

    def __init__(self, home: Home, catalog: Catalog, only: Collection[int] = ()) -> None:
        self._home, self._catalog, self._only = home, catalog, only
        self._watcher = None if only else Watcher(home, catalog)
        self._stopping = Event()
        self._thread = Thread(target=self._work, name="prepwork-worker", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self._do_one_job()
            except Exception:  # such as a full disk: the next job may fare better
                log.exception("The worker could not reach its queue")
                self._stopping.wait(_HEARTBEAT_SECONDS)

    def _do_one_job(self) -> None:
        """The process is started ahead, so that a job does not wait for Python's imports."""
        command = [sys.executable, "-P", "-m", "core.jobs.tasks", str(self._home.root)]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, bufsize=0) as process:
            try:
                if job := self._next_job():
                    self._watch(job, process)
            finally:
                process.kill()
                process.wait()
                clear_spills(self._home.spill, process.pid)
            if job:
                self._settle(job.id, queue.INTERRUPTED if self._stopping.is_set() else _CRASHED)

    def _next_job(self) -> Job | None:
        while not self._stopping.is_set():
            with self._catalog.reading() as session:
                abandoned = queue.abandoned(session)
            for job in abandoned:
                self._settle(job.id, queue.INTERRUPTED)
            if self._watcher:
                self._watcher.look()
            if claimed := queue.claim(self._catalog, self._only):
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
            with self._catalog.writing() if due else self._catalog.reading() as session:
                if not (current := queue.running(session, job.id)):
                    break
                if due:
                    current.heartbeat_at, beat = now(), time.monotonic()
        with suppress(subprocess.TimeoutExpired):  # one that has just finished may still be clearing up
            process.wait(_POLL_SECONDS)

    def _settle(self, job_id: int, message: str) -> None:
        """Once its process is gone, a job that has not ended has failed. A finished or held one keeps its files."""
        with self._catalog.writing() as session:
            if job := session.get(Job, job_id):
                queue.end(job, Status.FAILED, message)
                if job.message == queue.INTERRUPTED and job.branch_id:
                    fetch(session, Branch, job.branch_id).seen = ""  # so that it is tried again
        if not job or not (job.has_result or job.status == Status.HELD or job.active):
            shutil.rmtree(self._home.job(job_id), ignore_errors=True)
        if job and job.trigger and job.status in (Status.FAILED, Status.HELD) and job.message != queue.INTERRUPTED:
            self._notify(job)

    def _notify(self, job: Job) -> None:
        with self._catalog.reading() as session:
            dataset = fetch(session, Dataset, job.dataset_id)
            flow = fetch(session, Flow, dataset.flow_id)
        if problems := notify(flow, dataset, job):
            with self._catalog.writing() as session:
                fetch(session, Job, job.id).warnings = problems
