"""The worker takes jobs from the queue and gives each a process of its own.

That keeps a job's memory and crashes away from the app, and lets Cancel stop it at once.
"""

import logging
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Self

from ..catalog.catalog import Catalog
from ..catalog.tables import Job, Status, now
from . import queue
from .home import Home

_POLL_SECONDS = 0.1
_HEARTBEAT_SECONDS = 3
_CRASHED = "The job's process was ended, most likely because this machine ran out of memory. Nothing was changed."

log = logging.getLogger(__name__)


class Worker:
    """Works in the background while its `with` block lasts: on every job, or on one."""

    def __init__(self, home: Home, catalog: Catalog, only: int | None = None) -> None:
        self._home, self._catalog, self._only = home, catalog, only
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
            if self._only is not None:
                return

    def _do_one_job(self) -> None:
        """The process is started ahead, so that a job does not wait for Python's imports."""
        command = [sys.executable, "-m", "core.jobs.tasks", str(self._home.root)]
        with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdin=subprocess.PIPE, bufsize=0) as process:
            try:
                if job := self._next_job():
                    self._watch(job, process)
            finally:
                process.kill()
                process.wait()
            if job:
                self._settle(job.id, queue.INTERRUPTED if self._stopping.is_set() else _CRASHED)

    def _next_job(self) -> Job | None:
        while not self._stopping.is_set():
            with self._catalog.reading() as session:
                abandoned = queue.abandoned(session)
            for job in abandoned:
                self._settle(job.id, queue.INTERRUPTED)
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
                    return
                if due:
                    current.heartbeat_at, beat = now(), time.monotonic()

    def _settle(self, job_id: int, message: str) -> None:
        """Once its process is gone, a job that has not ended has failed, and only one that is done keeps its files."""
        with self._catalog.writing() as session:
            if job := session.get(Job, job_id):
                queue.end(job, Status.FAILED, message)
        if not job or job.status != Status.DONE:
            shutil.rmtree(self._home.job(job_id), ignore_errors=True)
