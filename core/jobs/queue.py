"""The queue of jobs, which is a table in the catalog."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from ..catalog.catalog import Catalog
from ..catalog.tables import ACTIVE, Job, Status, Task, now

SILENT_FOR = timedelta(seconds=30)
INTERRUPTED = "Prepwork stopped while this job was running. Run it again."


def claim(catalog: Catalog, only: Collection[int] = ()) -> Job | None:
    """Take the oldest waiting job, those that a person is waiting for first. None passes an earlier Branch Out."""
    earlier = aliased(Job)
    publishing = select(earlier).where(
        earlier.task == Task.PUBLISH, col(earlier.status).in_(ACTIVE), earlier.id < Job.id
    )
    waiting = select(Job).where(Job.status == Status.QUEUED, ~publishing.exists())
    if only:
        waiting = waiting.where(col(Job.id).in_(only) | ((col(Job.task) == Task.PUBLISH) & (col(Job.id) < max(only))))
    waiting = waiting.order_by(col(Job.task) == Task.READ, col(Job.id)).limit(1)
    with catalog.reading() as session:  # an idle worker should not take the write lock
        if not session.exec(waiting).first():
            return None
    with catalog.writing() as session:
        if job := session.exec(waiting).first():
            job.status, job.message = Status.RUNNING, "Starting"
            job.started_at = job.heartbeat_at = now()
        return job


def running(session: Session, job_id: int) -> Job | None:
    """The job, unless it has ended, been cancelled or been deleted."""
    job = session.get(Job, job_id)
    return job if job and job.status == Status.RUNNING else None


def end(job: Job, status: Status, message: str) -> None:
    if job.status in ACTIVE:
        job.status, job.message, job.finished_at = status, message, now()
        job.progress = 1 if status == Status.DONE else job.progress


def abandoned(session: Session) -> list[Job]:
    """Running jobs whose worker has stopped giving signs of life."""
    return list(
        session.exec(select(Job).where(Job.status == Status.RUNNING, col(Job.heartbeat_at) < now() - SILENT_FOR))
    )
